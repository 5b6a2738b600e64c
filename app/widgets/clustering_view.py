"""A confusion matrix whose phonemes gather into visemes."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPen

from lipwise.app.figures.palette import series_colour
from lipwise.app.widgets.notation import paint_sound, symbol
from lipwise.app.widgets.painting import Painted, fill, fitted, write
from lipwise.app.widgets.theme import colours
from lipwise.core.visemes.bear import Step
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.vocabulary.phonemes import SILENCE


class ClusteringView(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=200)
        self._labels: list[str] = []
        self._rates = np.zeros((0, 0))
        self._step: Step | None = None
        self._from = self._to = np.zeros(0)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=300)
        self._glide.valueChanged.connect(self.update)

    def show_confusions(self, confusions: Confusions | None) -> None:
        labels = confusions.labels if confusions else ()
        kept = [index for index, label in enumerate(labels) if label != SILENCE]
        self._labels, self._step = [labels[index] for index in kept], None
        if confusions:
            self._rates = (confusions.counts / confusions.counts.sum(1, keepdims=True))[
                np.ix_(kept, kept)
            ]
        self._from = self._to = np.arange(len(kept), dtype=float)
        self.update()

    def show_step(self, step: Step | None) -> None:
        """Placed phonemes move to the front, class by class."""
        placed = [phoneme for members in step.classes for phoneme in members] if step else []
        order = [*placed, *(label for label in self._labels if label not in placed)]
        self._from = self._places()
        self._to = np.array([order.index(p) for p in self._labels], float)
        self._step = step
        self._glide.stop()
        self._glide.start()

    def _places(self) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
        share = self._glide.currentValue() or 0.0
        return np.asarray(self._from + share * (self._to - self._from))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self._labels:
            return
        square = fitted(1.25, 1, area)
        down = square.height() / (len(self._labels) + 1.2)
        across = square.width() / (len(self._labels) + 2.5)
        left, top, places = square.left() + 2.5 * across, square.top() + 1.2 * down, self._places()
        whole = QRectF(left, top, across * len(places), down * len(places))
        fill(painter, whole, colours().raised, 2)
        ink = QColor(colours().text)
        for said, read in zip(*np.nonzero(self._rates), strict=True):
            ink.setAlphaF(0.16 + 0.84 * self._rates[said, read] ** 0.7)
            painter.fillRect(
                QRectF(
                    left + places[read] * across, top + places[said] * down, across - 1, down - 1
                ),
                ink,
            )
        for label, place in zip(self._labels, places, strict=True):
            now = self._step is not None and label in self._step.phonemes
            colour = colours().accent if now else colours().quiet
            beside = QRectF(square.left(), top + place * down, 2.5 * across, down)
            paint_sound(painter, beside, label, colour, 0.85 * down)
            write(
                painter,
                QRectF(left + place * across, square.top(), across, down),
                symbol(label),
                colour,
                0.75 * down,
                bold=now,
            )
        first = 0
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, members in enumerate(self._step.classes if self._step else ()):
            painter.setPen(QPen(QColor(series_colour(index)), 2.5))
            size = len(members)
            painter.drawRoundedRect(
                QRectF(
                    left + first * across - 0.5,
                    top + first * down - 0.5,
                    size * across,
                    size * down,
                ),
                3,
                3,
            )
            first += size
