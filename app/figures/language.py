"""Figures 2 and 3 of the language paper, and the evidence over time."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lipwise.app.figures.chart import Chart
from lipwise.app.figures.palette import Palette
from lipwise.app.figures.report import Table
from lipwise.core.aliases import Floats, Ints
from lipwise.core.studies.language.back_end import DURATIONS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def error_table(first_column: str, names: Sequence[str], errors: Ints) -> Table:
    """`errors` is (names, DURATIONS, misjudged and all)."""
    rows = [
        [
            name,
            *(f"{wrong / count:.1%} of {count}" if count else "too little" for wrong, count in row),
        ]
        for name, row in zip(names, errors, strict=True)
    ]
    return Table(
        "Segments misjudged", [first_column, *(f"{length} s" for length in DURATIONS)], rows
    )


def error_chart(names: Sequence[str], errors: Ints, caption: str, claim: str = "") -> Chart:
    def draw(figure: Figure, colours: Palette) -> None:
        axes = figure.subplots()
        for name, (wrong, count) in zip(names, errors.swapaxes(1, 2), strict=True):
            axes.plot(
                np.array(DURATIONS)[count > 0],
                100 * wrong[count > 0] / count[count > 0],
                "o-",
                label=f" {name}",
            )
        if claim:
            axes.plot([60], [0], "*", ms=18, color=colours.text, label=claim, zorder=1)
        axes.set(xscale="log", xlabel="Seconds of speech", ylabel="Wrong language (%)")
        axes.set_xticks(DURATIONS, list(map(str, DURATIONS)))
        axes.minorticks_off()
        axes.grid()
        axes.legend()

    return Chart("errors", "Error against length of speech", caption, draw)


def evidence_chart(languages: Sequence[str], times: Floats, evidence: Floats) -> Chart:
    def draw(figure: Figure, colours: Palette) -> None:
        axes = figure.subplots()
        axes.plot(times, evidence, label=[f" {language}" for language in languages], lw=2)
        axes.set(xlabel="Seconds of video", ylabel="Evidence (SVM margin)")
        axes.grid()
        axes.legend()

    caption = "Each point judges all the speech up to that moment. The highest line wins."
    return Chart("evidence", "Evidence over time", caption, draw)
