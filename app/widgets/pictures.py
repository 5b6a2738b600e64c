"""A phrase's picture: an emoji, or a file of the user's."""

import os
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from lipwise.app.widgets.painting import fitted, write

_GLYPH = 256


def paint_picture(painter: QPainter, area: QRectF, picture: str) -> None:
    ratio = painter.device().devicePixelRatioF()
    image = _scaled(picture, max(1, round(ratio * min(area.width(), area.height()))))
    painter.drawImage(fitted(image.width(), image.height(), area), image)


@lru_cache(32)
def _scaled(picture: str, side: int) -> QImage:
    keeping, smoothly = (
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
    return _whole(picture).scaled(side, side, keeping, smoothly)


@lru_cache(32)
def _whole(picture: str) -> QImage:
    if os.path.isabs(picture) and not (image := QImage(picture)).isNull():  # noqa: PTH117
        return image.scaledToHeight(min(image.height(), 4 * _GLYPH))
    image = QImage(_GLYPH, _GLYPH, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        shown = "?" if len(picture) > 16 else picture
        write(painter, QRectF(image.rect()), shown, "#8d939c", 0.76 * _GLYPH, bold=True)
    return image
