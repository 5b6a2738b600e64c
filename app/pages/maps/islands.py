"""Phonemes on the landscape, joined into coloured islands by a map."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPen

from lipwise.app.figures.palette import viseme_colour
from lipwise.app.widgets.notation import paint_sound
from lipwise.app.widgets.painting import ink_on
from lipwise.app.widgets.theme import colours
from lipwise.core.aliases import Floats
from lipwise.core.studies.landscape import EXTENT
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap

_RADIUS = 0.47
# Sounds this near share their land. Further ones hang by a causeway.
_NEAR, _CAUSEWAY = 1.7, 0.13
_MORPH_MS = 900


@dataclass(frozen=True, eq=False)
class Coast:
    inks: Floats  # (phonemes, 3)
    widths: Floats  # (phonemes, phonemes): of the land between each two

    @classmethod
    def of(cls, labels: tuple[str, ...], places: Floats) -> Coast:
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        together = np.equal.outer(labels, labels) & np.not_equal(labels, GARBAGE)
        # A link is dropped where a third sound of the viseme is nearer to both ends.
        detours = np.where(together[:, None], np.maximum(gaps[:, None], gaps[None]), np.inf).min(2)
        linked = together & ((gaps <= detours) | (gaps < _NEAR))
        widths = np.interp(gaps, [_NEAR, 2 * _NEAR], [2 * _RADIUS, _CAUSEWAY]) * linked
        inks = [QColor(viseme_colour(label)) for label in labels]
        return cls(np.array([(ink.red(), ink.green(), ink.blue()) for ink in inks]), widths)

    def towards(self, other: Coast, share: float) -> Coast:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Coast(*(here + share * (there - here) for here, there in pairs))


class Islands(pyqtgraph.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.phonemes: tuple[str, ...] = ()
        self._places: Floats = np.zeros((0, 2))
        self._from = self._to = Coast(np.zeros((0, 3)), np.zeros((0, 0)))
        self.morph = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_MORPH_MS)
        self.morph.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.morph.valueChanged.connect(lambda: self.update())
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)

    @property
    def coast(self) -> Coast:
        return self._from.towards(self._to, self.morph.currentValue() or 0.0)

    def lay_out(self, phonemes: tuple[str, ...], places: Floats) -> None:
        self.phonemes, self._places = phonemes, places
        self._from = self._to = Coast.of((GARBAGE,) * len(phonemes), places)

    def show_map(self, viseme_map: VisemeMap) -> None:
        self._from = self.coast
        self._to = Coast.of(viseme_map.transcribe(self.phonemes), self._places)
        self.morph.stop()
        self.morph.start()

    def boundingRect(self) -> QRectF:
        across, down = EXTENT + 0.6
        return QRectF(-across, -down, 2 * across, 2 * down)

    def paint(self, painter: QPainter, *_: object) -> None:
        # In pixels, so that the names are upright and crisp.
        view, coast = painter.worldTransform(), self.coast
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scale = abs(view.m11())
        points = [view.map(QPointF(*place)) for place in self._places]
        inks = [QColor(*ink) for ink in coast.inks.round().astype(int).tolist()]
        links = sorted(np.argwhere(coast.widths > 0.01).tolist(), key=lambda p: coast.widths[*p])
        # Each link is drawn in halves, and each sound is a link to itself.
        for here, there in links:
            pen = QPen(inks[here], scale * coast.widths[here, there], c=Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawLine(points[here], (points[here] + points[there]) / 2)
        for index, (phoneme, point) in enumerate(zip(self.phonemes, points, strict=True)):
            disc = QRectF(0, 0, 2 * _RADIUS * scale, 2 * _RADIUS * scale)
            disc.moveCenter(point)
            is_land = coast.widths[index, index] > _RADIUS
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(inks[index] if is_land else QColor(colours().raised))
            painter.drawEllipse(disc)
            ink = ink_on(inks[index].name()) if is_land else colours().quiet
            paint_sound(painter, disc, phoneme, ink, 0.33 * scale)
