"""Figures 3 to 12 of Bear & Harvey."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lipwise.app.figures.chart import Chart
from lipwise.app.figures.palette import Palette
from lipwise.core.aliases import Floats
from lipwise.core.studies.map_study import (
    PAPER_MAPS,
    MapStudy,
    combined,
    critical_difference,
    standard_error,
)
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.published import PublishedMap, consonant_maps, vowel_maps

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CORRECT = "Words correct (%)"
METHOD = (
    "Cross-validation of plain viseme HMMs. Each fold has its own flat start, transform "
    "and own maps, made from its training takes alone, and every map shares the fold's phoneme "
    "alignment. Error bars are one standard error over the folds."
)


def charts(studies: Sequence[MapStudy]) -> list[Chart]:
    study = combined(studies)
    return [
        Chart(
            "pairings",
            "Every pairing",
            "Words correct for each consonant map with each vowel map, the best at the top left "
            "(the paper's Figure 3).",
            partial(_heat_map, study),
        ),
        Chart(
            "means",
            "Means by map",
            "Each map's mean over all its partners (Figure 4).",
            partial(_means, study),
        ),
        Chart(
            "critical-differences",
            "Critical differences",
            "Mean ranks over the folds. Maps joined by a bar cannot be told apart at p = 0.05 by "
            "Nemenyi's test (Figure 5).",
            partial(_critical_differences, study),
        ),
        Chart(
            "compression",
            "Compression",
            "Words correct against visemes per phoneme: maps to the left merge more (Figure 6).",
            partial(_compression, study),
        ),
        Chart(
            "bear-maps",
            "Bear maps",
            "The speaker's own maps against the best published pairing, which was picked on these "
            "same folds and so is flattered (Figures 7 and 8).",
            partial(_bear_maps, studies),
        ),
        *(
            Chart(
                f"visemes-{number}",
                "Viseme by viseme" + (f": {each.speaker}" if len(studies) > 1 else ""),
                "Pr{v|v̂}: how often a viseme was being said when it was recognised, with no "
                "grammar to help (Figures 9 to 12).",
                partial(_precisions, each),
            )
            for number, each in enumerate(studies, 1)
        ),
    ]


def headline(study: MapStudy) -> str:
    rates = dict(zip(study.names, study.overall(), strict=True))
    published, own = study.names[study.best_published()], max(BEAR_NAMES, key=rates.__getitem__)
    return (
        f"Words correct: {rates[MINE]:.1%} with the personal map, "
        f"{rates[published]:.1%} with the best published map ({published}), "
        f"{rates[own]:.1%} with the best Bear map ({own}), {rates['phonemes']:.1%} with phonemes."
    )


def _by_kind(study: MapStudy) -> list[tuple[str, list[PublishedMap], Floats]]:
    """For consonants and then vowels: the maps, and their (folds, maps) means over partners."""
    grid = 100 * study.grid()
    return [
        ("Consonant maps", list(consonant_maps().values()), grid.mean(2)),
        ("Vowel maps", list(vowel_maps().values()), grid.mean(1)),
    ]


def _heat_map(study: MapStudy, figure: Figure, colours: Palette) -> None:
    axes, kinds = figure.subplots(), _by_kind(study)
    across, down = (np.argsort(-scores.mean(0), kind="stable") for _, _, scores in kinds)
    grid = study.overall()[: len(across) * len(down)].reshape(len(across), len(down))
    shown = 100 * grid[np.ix_(across, down)].T
    figure.colorbar(axes.imshow(shown, cmap="cividis", aspect="auto"), label=_CORRECT, pad=0.01)
    for (row, column), value in np.ndenumerate(shown):
        ink = "black" if value > shown.min() + 0.55 * np.ptp(shown) else "white"
        axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=ink)
    axes.set_xticks(
        range(len(across)), [kinds[0][1][i].title for i in across], rotation=30, ha="right"
    )
    axes.set_yticks(range(len(down)), [kinds[1][1][i].title for i in down])
    axes.set(xlabel=kinds[0][0], ylabel=kinds[1][0])


def _means(study: MapStudy, figure: Figure, colours: Palette) -> None:
    panels = figure.subplots(1, 2, sharey=True, width_ratios=[15, 8])
    for axes, (title, maps, scores) in zip(panels, _by_kind(study), strict=True):
        order = np.argsort(-scores.mean(0), kind="stable")
        axes.errorbar(
            range(len(maps)),
            scores.mean(0)[order],
            standard_error(scores)[order],
            fmt="o",
            capsize=3,
        )
        axes.set_xticks(range(len(maps)), [maps[i].title for i in order], rotation=40, ha="right")
        axes.set_title(title)
        axes.grid(axis="y")
    panels[0].set_ylabel(_CORRECT)


def _critical_differences(study: MapStudy, figure: Figure, colours: Palette) -> None:
    for axes, (title, maps, scores) in zip(figure.subplots(1, 2), _by_kind(study), strict=True):
        ranks, gap = critical_difference(scores)
        order = np.argsort(ranks, kind="stable")
        ranks = ranks[order]
        axes.plot(ranks, range(len(maps)), "o")
        lasts, firsts = np.unique(ranks.searchsorted(ranks + gap) - 1, return_index=True)
        for place, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
            x = -0.025 * len(maps) * place
            axes.plot([x, x], [first, last], lw=3, color=colours.quiet, solid_capstyle="round")
        axes.set_yticks(range(len(maps)), [maps[i].title for i in order])
        axes.set_xticks(range(1, len(maps) + 1, 2))
        axes.set(title=f"{title}: critical difference {gap:.1f}", xlabel="Mean rank (1 is best)")
        axes.invert_yaxis()
        axes.grid(axis="y")


def _compression(study: MapStudy, figure: Figure, colours: Palette) -> None:
    panels = figure.subplots(1, 2, width_ratios=[3, 2])
    for axes, (title, maps, scores) in zip(panels, _by_kind(study), strict=True):
        factors, means = [each.compression_factor for each in maps], scores.mean(0)
        axes.plot(factors, means, "o")
        # Neighbours' names go on opposite sides.
        for rank, index in enumerate(np.argsort(means)):
            offset, side = ((6, -3), "left") if rank % 2 else ((-6, -3), "right")
            place = factors[index], means[index]
            axes.annotate(
                maps[index].title, place, offset, textcoords="offset points", ha=side, size=9
            )
        axes.set(title=title, xlabel="Compression factor (visemes per phoneme)", ylabel=_CORRECT)
        axes.margins(0.17, 0.06)


def _bear_maps(studies: Sequence[MapStudy], figure: Figure, colours: Palette) -> None:
    labels = [MINE, *BEAR_NAMES, "Best\npublished", "Phonemes"]
    width = 0.8 / len(studies)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, insertions in zip(panels, (False, True), strict=True):
        for number, study in enumerate(studies):
            maps = [
                *map(study.names.index, (MINE, *BEAR_NAMES)),
                study.best_published(),
                study.names.index("phonemes"),
            ]
            heights = 100 * study.overall(insertions=insertions)[maps]
            spread = 100 * standard_error(study.rates(insertions=insertions))[maps]
            places = np.arange(len(maps)) + width * (number + 0.5) - 0.4
            name = f"{study.speaker} (best published: {study.names[maps[-2]]})"
            bars = axes.bar(
                places, heights, width, yerr=spread, ecolor=colours.quiet, label=f" {name}"
            )
            if len(studies) < 3:
                axes.bar_label(bars, fmt="%.0f")
        axes.set_xticks(range(len(labels)), labels, size=9)
        axes.set_title("Accuracy: insertions count too" if insertions else "Correctness")
    panels[0].set_ylabel("Words (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _precisions(study: MapStudy, figure: Figure, colours: Palette) -> None:
    for axes, name in zip(figure.subplots(2, 2, sharey=True).flat, PAPER_MAPS, strict=True):
        own = sorted(
            (p for p in study.precisions if p.map_name == name),
            key=lambda p: -p.right / p.recognised,
        )
        axes.bar(range(len(own)), [p.right / p.recognised for p in own])
        names = (" ".join(p.phonemes[:4]) + " …" * (len(p.phonemes) > 4) for p in own)
        axes.set_xticks(range(len(own)), list(names), size=9, rotation=45, ha="right")
        axes.set(title=name, ylim=(0, 1), ylabel="Pr{v|v̂}")
