"""The lips' height and width as they scroll by, above the visemes that were read."""

from collections import deque
from collections.abc import Iterable

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame

from lipwise.app.figures.palette import series_colour, viseme_colour
from lipwise.app.widgets.controls import column
from lipwise.app.widgets.notation import symbol
from lipwise.app.widgets.painting import LEFT, Painted, fill, font, ink_on, write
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


class Traces(QFrame):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._feed = live.feed
        self._samples: deque[tuple[Seconds, float, float]] = deque()
        self._rest: np.ndarray[tuple[int], np.dtype[np.float64]] | None = None
        self._timeline = _Timeline()
        self._timeline.setFixedHeight(26)
        self._plot, view = still_plot()
        view.setRange(xRange=(-_SPAN, 0), yRange=(0, 1), padding=0)
        self._curves, width = [], 2 * self.devicePixelRatioF()
        for index, name in enumerate(_NAMES):
            pen = pyqtgraph.mkPen(series_colour(index), width=width)
            self._curves.append(pyqtgraph.PlotCurveItem(pen=pen, antialias=True, connect="finite"))
            title = pyqtgraph.TextItem(name, series_colour(index), anchor=(0, 1))
            title.setFont(font(13))
            title.setPos(-_SPAN, _LEVELS[index])
            view.addItem(self._curves[-1])
            view.addItem(title)
        self.setLayout(column((self._plot, 1), self._timeline, margin=10, spacing=4))
        live.sighted.connect(self._on_sight)

    def sizeHint(self) -> pyqtgraph.QtCore.QSize:
        return self.minimumSizeHint()

    def clear(self) -> None:
        self._samples.clear()
        self._rest, self._timeline.settled = None, []

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible():
            return
        self._samples.append((sight.time, *self._levels(sight)))
        while sight.time - self._samples[0][0] > _SPAN:
            self._samples.popleft()
        times, *values = np.array(self._samples).T
        for curve, value in zip(self._curves, values, strict=True):
            curve.setData(times - sight.time, value)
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
