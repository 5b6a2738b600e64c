"""A figure with its words, and its rendering."""

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lipwise.app.figures.palette import Palette, series_colour
from lipwise.core.parallel import IMPORTING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Matplotlib's settings are global.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Chart:
    name: str  # of its file
    title: str
    caption: str
    draw: Callable[[Figure, Palette], None]

    def picture(
        self,
        colours: Palette,
        size: tuple[int, int] = (1100, 520),
        scale: float = 1.5,
        kind: str = "png",
    ) -> bytes:
        with IMPORTING:
            import matplotlib
            from matplotlib.figure import Figure
            from matplotlib.rcsetup import cycler

        inked = ("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor")
        settings: dict[Any, Any] = {
            **dict.fromkeys(inked, colours.text),
            **dict.fromkeys(
                ("axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), colours.line
            ),
            **dict.fromkeys(("figure.facecolor", "axes.facecolor"), colours.card),
            **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
            "axes.prop_cycle": cycler(
                color=[colours.accent, *map(series_colour, (1, 2, 4, 6, 7, 10, 14))]
            ),
            "axes.axisbelow": True,
            "svg.fonttype": "none",
            "font.size": 10.5,
            # A speaker called $x$ is not a formula.
            "text.parse_math": False,
        }
        out = io.BytesIO()
        with _drawing, matplotlib.rc_context(settings), warnings.catch_warnings(action="ignore"):
            figure = Figure((size[0] / 100, size[1] / 100), 100 * scale, layout="constrained")
            self.draw(figure, colours)
            options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
            figure.savefig(out, format=kind, **options)
        return out.getvalue()
