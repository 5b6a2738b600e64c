"""A report's charts, one at a time, drawn off the UI thread at the size of their room."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from lipwise.app.figures.chart import Chart
from lipwise.app.widgets.controls import card, label, listing, row
from lipwise.app.widgets.painting import Painted, fitted
from lipwise.app.widgets.theme import colours
from lipwise.app.window.work import Worker

_SETTLE_MS = 120
_DESIGN_HEIGHT = 520


class _Picture(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=200)
        self.chart: Chart | None = None
        self.image: QImage | None = None
        self._drawn: object = None
        self._worker = Worker(self, self.setToolTip)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._draw)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._drawn != self._wanted() and not self._settle.isActive():
            self._settle.start()
        if self.image and self.chart:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(fitted(self.image.width(), self.image.height(), area), self.image)

    def _wanted(self) -> object:
        return self.chart, self.size(), colours()

    def _draw(self) -> None:
        """A drawing under way is left to finish, so that a running study still fills in."""
        if (chart := self.chart) and not self._worker.is_busy:
            self._drawn = self._wanted()
            ink = colours()
            zoom = max(1.0, self.height() / _DESIGN_HEIGHT)
            size = (round(self.width() / zoom), round(self.height() / zoom))
            scale = zoom * self.devicePixelRatioF()
            self._worker.start(
                lambda _: QImage.fromData(chart.picture(ink, size, scale)), self._show
            )

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()


class ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        self.titles = listing("Figures")
        self.picture = _Picture()
        self._caption = label(role="quiet")
        self.titles.setFixedWidth(205)
        self.titles.currentRowChanged.connect(self._choose)
        self.setLayout(row(self.titles, (card((self.picture, 1), self._caption), 1)))

    def show_charts(self, charts: Sequence[Chart]) -> None:
        chosen, self.charts = max(0, self.titles.currentRow()), ()
        self.titles.clear()
        self.titles.addItems([chart.title for chart in charts])
        self.charts = charts
        self._choose(-1)
        self.titles.setCurrentRow(chosen)

    def _choose(self, index: int) -> None:
        chart = self.picture.chart = self.charts[index] if 0 <= index < len(self.charts) else None
        self._caption.setText(chart.caption if chart else "")
        self.picture.update()
