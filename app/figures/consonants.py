"""Figures 3 to 5 of the consonant-confusion paper."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lipwise.app.figures.chart import Chart
from lipwise.app.figures.palette import Palette
from lipwise.app.figures.report import Table
from lipwise.core.parallel import IMPORTING
from lipwise.core.studies.consonants import LEAST_SAMPLES, MACHINES, UNITS, ConsonantStudy, paper

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHOD = (
    "Nine measures of the lips at the middle of each force-aligned consonant, classified by a "
    "Gaussian mixture for each. Machine A is tested on its training samples, and machine B on "
    "held-out takes. Depth is estimated from one camera, not measured."
)


def charts(study: ConsonantStudy) -> list[Chart]:
    return [
        Chart(
            "confusions",
            "Confusions",
            "What each consonant was taken for on held-out takes, and the tree of those "
            "confusions. The dashed line is the lowest cut at which every cluster is 75% correct.",
            partial(_confusions, study),
        ),
        Chart(
            "against-the-paper",
            "Beside the paper",
            "Means over the units, beside the paper's Tables 2 and 3. Its talker wore 3D markers, "
            "and had more consonants to confuse.",
            partial(_against_paper, study),
        ),
        *(
            Chart(
                unit.lower(),
                unit if unit == UNITS[0] else f"{unit} visemes",
                "The share identified correctly, and the identification entropy (equation 4).",
                partial(_by_unit, study, unit),
            )
            for unit in UNITS
        ),
    ]


def findings(study: ConsonantStudy) -> list[str]:
    clusters = " ".join(f"{{{' '.join(members)}}}" for members in study.clusters())
    few = ", ".join(f"{consonant} ({count})" for consonant, count in study.too_few.items())
    left_out = [f"Left out, with under {LEAST_SAMPLES} samples: {few}."] if few else []
    return [f"Clusters that are 75% correct: {clusters}.", *left_out]


def tables(study: ConsonantStudy) -> list[Table]:
    sizes = zip(study.consonants, study.counts[MACHINES[0]].sum(1), study.components, strict=True)
    return [
        Table("Correct scores and entropy", *study.table()),
        Table("Mixtures", ["Consonant", "Samples", "Components"], list(sizes)),
    ]


def _confusions(study: ConsonantStudy, figure: Figure, colours: Palette) -> None:
    with IMPORTING:
        from scipy.cluster.hierarchy import dendrogram

    matrix, branches = figure.subplots(1, 2)
    tree, count = study.tree(), len(study.consonants)
    heights = np.concatenate([[0], tree[:, 2], [1.05 * tree[-1, 2]]])
    cut = heights[count - len(study.clusters()) :][:2].mean()
    drawn = dendrogram(
        tree,
        labels=study.consonants,
        ax=branches,
        color_threshold=cut,
        above_threshold_color=colours.quiet,
    )
    branches.axhline(cut, ls="--", color=colours.text)
    branches.set(yticks=[], ylabel="Less alike →")
    rates = study.pooled(MACHINES[1], [[consonant] for consonant in drawn["ivl"]])
    figure.colorbar(matrix.imshow(100 * rates, cmap="cividis", aspect="auto"), label="%", pad=0.01)
    matrix.set_xticks(range(count), drawn["ivl"])
    matrix.set_yticks(range(count), drawn["ivl"])
    matrix.set(xlabel="Taken for", ylabel="Said")


def _against_paper(study: ConsonantStudy, figure: Figure, colours: Palette) -> None:
    panels = figure.subplots(1, 2)
    kinds = (
        ("correct", study.correct, 100, "Correct (%)"),
        ("entropy", study.entropy, 1, "Entropy (bits)"),
    )
    for axes, (key, measure, factor, title) in zip(panels, kinds, strict=True):
        series = {f"Here: {m}": [measure(m, unit).mean() for unit in UNITS] for m in MACHINES}
        series |= {f"Paper: {who}": values for who, values in paper()[key].items()}
        for number, (name, values) in enumerate(series.items()):
            places = np.arange(len(UNITS)) + 0.17 * (number - 2)
            bars = axes.bar(places, factor * np.array(values), 0.17, label=name)
            axes.bar_label(bars, fmt="%.0f" if factor > 1 else "%.1f", size=9)
        axes.set_xticks(range(len(UNITS)), UNITS)
        axes.set_title(title)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)


def _by_unit(study: ConsonantStudy, unit: str, figure: Figure, colours: Palette) -> None:
    correct, entropy = figure.subplots(2, 1, sharex=True)
    names = [" ".join(members) for members in study.classes(unit)]
    for shift, machine in zip((-0.2, 0.2), MACHINES, strict=True):
        places = np.arange(len(names)) + shift
        correct.bar(places, 100 * study.correct(machine, unit), 0.4, label=machine)
        entropy.bar(places, study.entropy(machine, unit), 0.4)
    entropy.set_xticks(range(len(names)), names)
    correct.set_ylabel("Correct (%)")
    entropy.set_ylabel("Entropy (bits)")
    figure.legend(loc="outside lower center", ncols=2)
