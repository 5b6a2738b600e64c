"""The lips' height and width as they scroll by, above the visemes that were read."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QFrame

# It holds 25 MB, and the Read page does without it.
lazy import pyqtgraph

from lipwise.app.figures.palette import series_colour, viseme_colour
from lipwise.app.widgets.controls import column
from lipwise.app.widgets.notation import symbol
from lipwise.app.widgets.painting import LEFT, Painted, fill, ink_on, write
from lipwise.app.widgets.theme import colours
from lipwise.app.window.live import Live
from lipwise.core.aliases import Seconds
from lipwise.core.face.landmarks import LIPS, in_head_frame
from lipwise.core.face.patch import PIXELS_PER_FACE
from lipwise.core.lips.measures import height_and_width
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.utterance import ReadViseme

_SPAN: Seconds = 4.0
_NAMES = ("Lip height", "Lip width")
# Where each trace rests, and how far one face width moves it.
_LEVELS, _GAINS = np.array([0.6, 0.22]), np.array([2.2, 1.8])


def paint_visemes(
    painter: QPainter, area: QRectF, visemes: Iterable[ReadViseme], start: Seconds, end: Seconds
) -> None:
    """Each in its colour, under the phoneme that it stands for where there is room."""
    scale = area.width() / max(end - start, 1e-3)
    for viseme in visemes:
        left = area.left() + (viseme.start - start) * scale
        width = (viseme.end - viseme.start) * scale
        box = QRectF(left, area.top(), max(1, width - 1), area.height())
        colour = viseme_colour(viseme.label)
        fill(painter, box, colour, 3)
        if width > 8 * len(name := symbol(viseme.phoneme)):
            write(painter, box, name, ink_on(colour), 0.55 * area.height())


def still_plot() -> tuple[pyqtgraph.GraphicsView, pyqtgraph.ViewBox]:
    """A plot that takes neither the mouse nor the keys, and the view that its items go in."""
    plot = pyqtgraph.GraphicsView(background=None)
    plot.setStyleSheet("background: transparent")
    plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    plot.setMinimumHeight(50)
    plot.setCentralItem(view := pyqtgraph.ViewBox(enableMouse=False, enableMenu=False))
    return plot, view


class _Timeline(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=24)
        self.settled: list[ReadViseme] = []
        self.partial: tuple[ReadViseme, ...] = ()
        self.now = 0.0

    def paint(self, painter: QPainter, area: QRectF) -> None:
        fill(painter, area, colours().raised, 4)
        if not (self.settled or self.partial):
            write(
                painter,
                area.adjusted(8, 0, 0, 0),
                "Lip shapes (visemes)",
                colours().quiet,
                13,
                LEFT,
            )
        paint_visemes(painter, area, self.settled, self.now - _SPAN, self.now)
        painter.setOpacity(0.55)
        paint_visemes(painter, area, self.partial, self.now - _SPAN, self.now)


class _Curves(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=50)
        # A time and each trace's level, from 0 to 1. Levels are NaN where no lips were seen.
        self.samples: deque[tuple[Seconds, float, float]] = deque()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        times, *traces = np.reshape(self.samples, (-1, 3)).T
        across = area.right() + (times - times[-1:]) * area.width() / _SPAN
        for index, (name, levels) in enumerate(zip(_NAMES, traces, strict=True)):
            colour = series_colour(index)
            foot = area.bottom() - _LEVELS[index] * area.height() - 4
            write(painter, QRectF(4, foot - 16, area.width(), 16), name, colour, 13, LEFT)
            points = np.column_stack([across, area.bottom() - levels * area.height()])
            steps = np.hstack([points[:-1], points[1:]])
            painter.setPen(QPen(QColor(colour), 2, c=Qt.PenCapStyle.RoundCap))
            # Qt smooths short lines far quicker than one long one.
            painter.drawLines([QLineF(*step) for step in steps[np.isfinite(steps).all(1)].tolist()])


class Traces(QFrame):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._feed = live.feed
        self._rest: np.ndarray[tuple[int], np.dtype[np.float64]] | None = None
        self._timeline = _Timeline()
        self._timeline.setFixedHeight(26)
        self._curves = _Curves()
        self.setLayout(column((self._curves, 1), self._timeline, margin=10, spacing=4))
        live.sighted.connect(self._on_sight)

    def clear(self) -> None:
        self._curves.samples.clear()
        self._rest, self._timeline.settled = None, []

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible():
            return
        samples = self._curves.samples
        samples.append((sight.time, *self._levels(sight)))
        while sight.time - samples[0][0] > _SPAN:
            samples.popleft()
        self._curves.update()
        timeline, ended = self._timeline, sight.utterance
        timeline.settled = [each for each in timeline.settled if each.end > sight.time - _SPAN]
        timeline.settled += ended.visemes if ended and ended.accepted else ()
        timeline.now, timeline.partial = sight.time, sight.partial.visemes
        timeline.update()

    def _levels(self, sight: Sight) -> tuple[float, float]:
        reader = self._feed.reader
        if sight.mouth:
            lips = in_head_frame(sight.mouth.landmarks)[LIPS, :2]
        elif sight.parameters is not None and reader:
            lips = reader.recogniser.model.portrait.lips(sight.parameters) / PIXELS_PER_FACE
        else:
            return np.nan, np.nan
        sizes = np.array(height_and_width(lips))
        self._rest = sizes if self._rest is None else self._rest + 0.004 * (sizes - self._rest)
        height, width = np.clip(_LEVELS + _GAINS * (sizes - self._rest), 0.01, 0.99)
        return height, width
