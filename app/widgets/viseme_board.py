"""A map as tiles: each viseme in its colour, with the speaker's own mouth and its phonemes."""

import math
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from lipwise.app.figures.palette import viseme_colour
from lipwise.app.widgets.notation import listed, paint_sound
from lipwise.app.widgets.painting import (
    Painted,
    draw_picture,
    fill,
    ink_on,
    largest_grid,
    to_image,
    write,
)
from lipwise.app.widgets.theme import colours
from lipwise.core.face.clip import RATE, Clip
from lipwise.core.face.film import Film
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap
from lipwise.core.vocabulary.phonemes import FRONT_TO_BACK

UNSEEN = "unseen"
LEGEND = "Sounds on one tile look alike. Solid tiles are firm, and dashed ones may yet change."
ARROWS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
}
_TITLES = {GARBAGE: "Left over", UNSEEN: "Not yet seen", "": "New viseme"}
_SLOW_FRAME_MS = 80


@dataclass(frozen=True)
class Tile:
    label: str
    phonemes: tuple[str, ...]
    clip: Clip | Film | None = None  # whose middle frame is the height of the movement
    is_tentative: bool = False

    @cached_property
    def mouth(self) -> QImage | None:
        return self.frame(0)

    def frame(self, step: int) -> QImage | None:
        """So many frames after the height, round and round."""
        if self.clip is None:
            return None
        duration = self.clip.duration
        return to_image(self.clip.at((duration / 2 + step / RATE) % (duration + 1 / RATE)))


def tiles_of(viseme_map: VisemeMap, model: Model, phonemes: tuple[str, ...]) -> list[Tile]:
    """The classes that hold any of `phonemes`, the garbage last."""
    tiles, firm = [], model.personal.firm if viseme_map.name == MINE else viseme_map.visemes
    for label in (*viseme_map.visemes, GARBAGE):
        members = (p for p in FRONT_TO_BACK if p in phonemes and viseme_map.viseme_of(p) == label)
        if found := tuple(members):
            clip = None if label == GARBAGE else model.clip_of(found)
            tiles.append(Tile(label, found, clip, clip is not None and label not in firm))
    return tiles


class VisemeBoard(Painted):
    """The tile that is pointed at, or reached with the arrow keys, plays its clip."""

    def __init__(self) -> None:
        super().__init__(least_height=140)
        self.tiles: list[Tile] = []
        self.playing: int | None = None
        self.step = 0
        self._timer = QTimer(self, interval=_SLOW_FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_tiles(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self.setAccessibleName("; ".join(listed(tile.phonemes) for tile in tiles))
        self.play(None)

    def show_map(self, viseme_map: VisemeMap, model: Model) -> None:
        unseen = model.personal.unseen
        tiles = tiles_of(viseme_map, model, model.personal.phonemes)
        self.show_tiles(tiles + [Tile(UNSEEN, unseen)] * bool(unseen))

    def play(self, index: int | None) -> None:
        self.playing, self.step = index if self.tiles else None, 0
        self._timer.stop() if self.playing is None else self._timer.start()
        self.setToolTip("" if self.playing is None else listed(self.tiles[self.playing].phonemes))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (i for i, box in enumerate(self.boxes()) if box.contains(event.position()))
        if (index := next(under, None)) != self.playing:
            self.play(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.tiles and (step := ARROWS.get(event.key())):
            self.play(((self.playing or 0) + step) % len(self.tiles))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.play(None)
        elif event.type() == QEvent.Type.FocusIn and self.playing is None:
            self.play(0)
        return super().event(event)

    def boxes(self) -> list[QRectF]:
        """Many sounds that were not seen get two tiles' room, where the row has it."""
        is_wide = bool(self.tiles) and self.tiles[-1].label == UNSEEN
        cells = largest_grid(len(self.tiles) + is_wide, QRectF(self.rect()), 1.1)
        if is_wide:
            first, second = cells[-2:]
            cells[-2:] = [first.united(second) if first.top() == second.top() else first]
        return [cell.adjusted(4, 4, -4, -4) for cell in cells]

    def chips(self, tile: Tile, box: QRectF) -> list[QRectF]:
        """Where each phoneme goes. Many of them climb over the picture."""
        count = len(tile.phonemes)
        wide = round(box.width() / box.height())
        columns = min(max(count, 1), max(1, wide) * (3 if count <= 15 else 5))
        rows = max(1, math.ceil(count / columns))
        down = box.height() * min(0.27 if rows == 1 else 0.18, 0.78 / rows)
        top = box.bottom() - 2 - rows * down
        chips = []
        for line in range(rows):
            here = min(columns, count - line * columns)
            across = (box.width() - 6) / max(here, 1)
            chips += [
                QRectF(box.left() + 3 + i * across, top + line * down, across, down)
                for i in range(here)
            ]
        return chips

    def paint(self, painter: QPainter, area: QRectF) -> None:
        for index, (tile, box) in enumerate(zip(self.tiles, self.boxes(), strict=True)):
            colour, chips = viseme_colour(tile.label), self.chips(tile, box)
            is_solid = not tile.is_tentative and tile.label not in (UNSEEN, "")
            ink = ink_on(colour) if is_solid else colours().text if tile.clip else colours().quiet
            fill(painter, box, colour if is_solid else colours().raised)
            edge = max(2.0, box.height() / 45)
            if tile.is_tentative:
                painter.setPen(QPen(QColor(colour), edge, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 8, 8)
            picture = QRectF(box.adjusted(1.6 * edge, 1.6 * edge, -1.6 * edge, 0))
            picture.setBottom(chips[0].top() if chips else box.bottom())
            if mouth := tile.frame(self.step) if index == self.playing else tile.mouth:
                draw_picture(painter, picture, mouth, 6)
            else:
                title = _TITLES.get(tile.label, _TITLES[UNSEEN])
                write(painter, picture, title, ink, box.height() / 7.5)
            for phoneme, chip in zip(tile.phonemes, chips, strict=True):
                paint_sound(painter, chip, phoneme, ink, 0.68 * chip.height())

    def _tick(self) -> None:
        self.step += 1
        if self.playing is not None:
            self.update(self.boxes()[self.playing].toAlignedRect())
