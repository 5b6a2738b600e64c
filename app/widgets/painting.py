"""What the hand-painted widgets share."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lipwise.core.aliases import Pixels

CENTRED = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Painted(QWidget):
    """Takes whatever room it is given, and scales its drawing to that."""

    def __init__(self, least_height: int = 40) -> None:
        super().__init__()
        self.setMinimumHeight(least_height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(self.rect()))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError


def font(size: float, *, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(max(7, round(size)))
    made.setBold(bold)
    return made


def fill(painter: QPainter, area: QRectF, colour: str | QColor, radius: float = 8) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, radius, radius)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str,
    size: float,
    align: Qt.AlignmentFlag = CENTRED,
    *,
    bold: bool = False,
) -> None:
    """One line. It shrinks by up to a third to fit, and is then cut short."""
    needed = QFontMetricsF(font(size, bold=bold)).horizontalAdvance(text)
    painter.setFont(
        font(int(size * max(0.66, min(1, 0.97 * area.width() / max(needed, 1)))), bold=bold)
    )
    painter.setPen(QColor(colour))
    shown = QFontMetricsF(painter.font()).elidedText(
        text, Qt.TextElideMode.ElideRight, area.width() + 1
    )
    painter.drawText(area, int(align | Qt.TextFlag.TextDontClip), shown)


def ink_on(colour: str) -> str:
    red, green, blue = QColor(colour).red(), QColor(colour).green(), QColor(colour).blue()
    return "#10141a" if 0.3 * red + 0.59 * green + 0.11 * blue > 120 else "#ffffff"


def to_image(picture: Pixels) -> QImage:
    height, width = picture.shape[:2]
    image = QImage(picture.data, width, height, picture.strides[0], QImage.Format.Format_BGR888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def fitted(width: float, height: float, area: QRectF, *, cover: bool = False) -> QRectF:
    scale = (max if cover else min)(area.width() / width, area.height() / height)
    inner = QRectF(0, 0, scale * width, scale * height)
    inner.moveCenter(area.center())
    return inner


def draw_picture(painter: QPainter, area: QRectF, image: QImage, radius: float = 8) -> None:
    """Fills `area`, cutting off what does not fit."""
    outline = QPainterPath()
    outline.addRoundedRect(area, radius, radius)
    painter.save()
    painter.setClipPath(outline)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(fitted(image.width(), image.height(), area, cover=True), image)
    painter.restore()


def largest_grid(count: int, area: QRectF, aspect: float = 1.0) -> list[QRectF]:
    """The cells, about `aspect` times as wide as tall, of the grid that makes them largest."""

    def height(columns: int) -> float:
        return min(area.width() / columns / aspect, area.height() / math.ceil(count / columns))

    columns = max(range(1, count + 1), key=height, default=1)
    rows = max(1, math.ceil(count / columns))
    across = min(area.width() / columns, 1.25 * aspect * area.height() / rows)
    down = min(area.height() / rows, 1.15 * area.width() / columns / aspect)
    left, top = area.center().x() - across * columns / 2, area.center().y() - down * rows / 2
    return [
        QRectF(left + i % columns * across, top + i // columns * down, across, down)
        for i in range(count)
    ]
