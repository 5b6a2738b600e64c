"""The mirrored camera with the lips outlined or, in a replay, the recorded mouth."""

import time
from collections import deque

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from lipwise.app.figures.palette import palette
from lipwise.app.widgets.painting import Painted, draw_picture, fill, fitted, font, to_image, write
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.words import paint_words, toned
from lipwise.app.window.live import Live
from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.face.clip import enlarged
from lipwise.core.face.landmarks import INNER_LIP, OUTER_LIP
from lipwise.core.reading.feed import Sight
from lipwise.core.video.played import PAUSED

# A hint must hold this long before it shows, or it would flicker.
_STEADY: Seconds = 0.5
_LEAST_BADGED = 100
_ON_PICTURE = palette(dark=True)


def paint_mirror(
    painter: QPainter, area: QRectF, image: Pixels, sight: Sight, *, colour: str, glow: float = 0.0
) -> QRectF:
    """With the lips outlined. Glowing ones are for a crowd, and the picture then fills `area`."""
    height, width = image.shape[:2]
    shown = area if glow else fitted(width, height, area)
    source = fitted(shown.width(), shown.height(), QRectF(0, 0, width, height))
    if glow and source.height() < 0.75 * height:
        # A wide area would cut off the chin or the brow.
        source = QRectF(0, 0.125 * height, width, 0.75 * height)
        shown = fitted(source.width(), source.height(), area)
    ratio, cut = painter.device().devicePixelRatioF(), source.toRect()
    # OpenCV scales several times faster than Qt does.
    size = max(1, round(shown.width() * ratio)), max(1, round(shown.height() * ratio))
    part = image[cut.top() : cut.bottom() + 1, cut.left() : cut.right() + 1]
    scaled = to_image(np.asarray(cv2.flip(cv2.resize(part, size), 1), np.uint8))
    scaled.setDevicePixelRatio(ratio)
    painter.drawImage(shown.topLeft().toPoint(), scaled)
    if sight.mouth:
        scale = shown.width() / cut.width()
        inside = sight.mouth.landmarks[:, :2] + 0.5 - (cut.left(), cut.top())
        points = inside * (-scale, scale) + (shown.right(), shown.top())
        line, halo = max(1.5, shown.height() / 240), QColor(colour)
        halo.setAlphaF(0.45 * glow)
        strokes = [(halo, 6 * line), (halo, 3 * line), (QColor("white"), line)]
        painter.save()
        painter.setClipRect(shown)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ink, thickness in strokes if glow else [(QColor(colour), line)]:
            painter.setPen(QPen(ink, thickness, j=Qt.PenJoinStyle.RoundJoin))
            for ring in (OUTER_LIP, INNER_LIP):
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points[ring].tolist()]))
        painter.restore()
    return shown


class CameraView(Painted):
    def __init__(self, live: Live) -> None:
        super().__init__(least_height=90)
        self.delays: deque[Seconds] = deque(maxlen=300)  # from a frame's arrival to its painting
        self.hint, self.fault = "", live.fault
        self._feed = live.feed
        self._drawn: QImage | None = None
        self._replaying = False
        self._pending, self._since, self._painted = "", 0.0, 0.0
        live.sighted.connect(self._on_sight)

    def _on_sight(self, sight: Sight) -> None:
        if sight.guidance.hint != self._pending:
            self._pending, self._since = sight.guidance.hint, sight.time
        if not self._pending or sight.time - self._since > _STEADY:
            self.hint = self._pending
        self.fault, self._replaying = sight.fault, sight.truth is not None
        if self.isVisible():
            if sight.patch is not None:
                self._drawn = to_image(enlarged(sight.patch))
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        fill(painter, area, colours().card, 12)
        picture = self._feed.picture
        if self._replaying and self._drawn:
            shown = fitted(self._drawn.width(), self._drawn.height(), area)
            draw_picture(painter, shown, self._drawn, 12)
            self._badge(painter, shown, "Replay", top=True)
        elif picture and self.fault in ("", PAUSED):
            self._badge(
                painter,
                self._paint_picture(painter, area, *picture),
                self.fault or self.hint,
                top=False,
            )
        else:
            words = toned(self.fault or "Starting…", "quiet")
            paint_words(
                painter,
                area.adjusted(30, 20, -30, -20),
                words,
                max(18, area.height() / 16),
                bold=False,
            )

    def _paint_picture(
        self, painter: QPainter, area: QRectF, image: Pixels, sight: Sight
    ) -> QRectF:
        shown = paint_mirror(painter, area, image, sight, colour=_ON_PICTURE.accent)
        if sight.time != self._painted:
            self._painted = sight.time
            self.delays.append(time.perf_counter() - sight.time)
        return shown

    def _badge(self, painter: QPainter, area: QRectF, text: str, *, top: bool) -> None:
        if text and area.height() > _LEAST_BADGED:
            size = max(13, area.height() / (24 if top else 14))
            width = QFontMetricsF(font(size, bold=True)).horizontalAdvance(text) + 1.6 * size
            box = QRectF(0, 0, min(width, area.width() - 12), 1.8 * size)
            box.moveCenter(
                QPointF(
                    area.center().x(),
                    area.top() + 1.4 * size if top else area.bottom() - 1.4 * size,
                )
            )
            fill(painter, box, QColor(10, 14, 20, 200), box.height() / 2)
            ink = _ON_PICTURE.text if top else _ON_PICTURE.doubt
            write(painter, box.adjusted(6, 0, -6, 0), text, ink, size, bold=True)
