"""A board whose phonemes can be moved, by mouse or by keyboard."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from lipwise.app.widgets.notation import paint_sound
from lipwise.app.widgets.painting import fill
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.viseme_board import ARROWS, VisemeBoard


class EditableBoard(VisemeBoard):
    moved = Signal(str, str)  # a phoneme, and the label of its new tile

    def __init__(self) -> None:
        super().__init__()
        self._current = ""
        self._target: int | None = None  # while a phoneme is lifted, the tile under it
        self._pointer: QPointF | None = None

    def places(self) -> dict[str, QRectF]:
        pairs = zip(self.tiles, self.boxes(), strict=True)
        return {
            p: chip
            for tile, box in pairs
            for p, chip in zip(tile.phonemes, self.chips(tile, box), strict=True)
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = (p for p, chip in self.places().items() if chip.contains(event.position()))
        if phoneme := next(under, None):
            self._current, self._pointer = phoneme, event.position()
            self._lift()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._pointer is not None:
            self._pointer = event.position()
            under = (i for i, box in enumerate(self.boxes()) if box.contains(event.position()))
            self._target = next(under, self._target)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        phonemes, step = list(self.places()), ARROWS.get(event.key())
        if step and self._target is not None:
            self._target = (self._target + step) % len(self.tiles)
        elif step and phonemes:
            here = phonemes.index(self._current) if self._current in phonemes else -step
            self._current = phonemes[(here + step) % len(phonemes)]
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._lift() if self._target is None else self._drop()
        elif event.key() == Qt.Key.Key_Escape:
            self._target = None
        else:
            event.ignore()
        self.update()

    def _lift(self) -> None:
        self._target = next(
            (i for i, t in enumerate(self.tiles) if self._current in t.phonemes), None
        )
        self.update()

    def _drop(self) -> None:
        target, self._target, self._pointer = self._target, None, None
        if target is not None and self._current not in self.tiles[target].phonemes:
            self.moved.emit(self._current, self.tiles[target].label)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        super().paint(painter, area)
        chip = self.places().get(self._current)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colours().text), 3))
        if self._target is not None and chip:
            box = self.boxes()[self._target]
            painter.drawRoundedRect(box, 8, 8)
            lifted = QRectF(0, 0, 72, 34)
            lifted.moveCenter(self._pointer or box.center())
            fill(painter, lifted, colours().text)
            paint_sound(painter, lifted, self._current, colours().background, 20)
        elif self.hasFocus():
            painter.drawRoundedRect(chip or area.adjusted(2, 2, -2, -2), 6, 6)
