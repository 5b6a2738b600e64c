"""A map as tiles: each viseme in its colour, with the speaker's own mouth and its phonemes."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lipwise.app.figures.palette import viseme_colour
from lipwise.app.widgets.painting import Painted, draw_picture, fill, ink_on, to_image, write
from lipwise.app.widgets.theme import colours
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap


@dataclass(frozen=True)
class Tile:
    label: str
    phonemes: tuple[str, ...]
    mouth: QImage | None = None


def tiles_of(viseme_map: VisemeMap, model: Model, phonemes: tuple[str, ...]) -> list[Tile]:
    """The classes that hold any of `phonemes`, the garbage last."""
    tiles = []
    for label in (*viseme_map.visemes, GARBAGE):
        if members := tuple(p for p in phonemes if viseme_map.viseme_of(p) == label):
            pose = model.pose_of(members)
            tiles.append(
                Tile(label, members, None if pose is None else to_image(model.portrait.draw(pose)))
            )
    return tiles


class VisemeBoard(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=140)
        self.tiles: list[Tile] = []

    def show_tiles(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self.setAccessibleName("; ".join(" ".join(tile.phonemes) for tile in tiles))
        self.update()

    def show_map(self, viseme_map: VisemeMap, model: Model) -> None:
        tiles = tiles_of(viseme_map, model, model.gaussians.recorded_phonemes())
        self.show_tiles(
            sorted(tiles, key=lambda tile: (tile.label == GARBAGE, -len(tile.phonemes)))
        )

    def boxes(self) -> list[QRectF]:
        """The grid in which the tiles come out largest."""
        count, width, height = len(self.tiles), self.width(), self.height()

        def side(columns: int) -> float:
            return min(width / columns, height / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=side, default=1)
        rows = max(1, math.ceil(count / columns))
        across = min(width / columns, 1.2 * height / rows)
        down = min(height / rows, 1.15 * width / columns)
        left, top = (width - across * columns) / 2, (height - down * rows) / 2
        corners = ((left + i % columns * across, top + i // columns * down) for i in range(count))
        return [QRectF(x + 4, y + 4, across - 8, down - 8) for x, y in corners]

    def chips(self, tile: Tile, box: QRectF) -> list[QRectF]:
        """Where each phoneme goes. Many of them climb over the picture."""
        count = len(tile.phonemes)
        columns = min(max(count, 1), 4 if count <= 16 else 6)
        rows = max(1, math.ceil(count / columns))
        across = box.width() / columns
        down = box.height() * min(0.26 if rows == 1 else 0.2, 0.8 / rows)
        top = box.bottom() - rows * down
        return [
            QRectF(box.left() + i % columns * across, top + i // columns * down, across, down)
            for i in range(count)
        ]

    def paint(self, painter: QPainter, area: QRectF) -> None:
        for tile, box in zip(self.tiles, self.boxes(), strict=True):
            colour, chips = viseme_colour(tile.label), self.chips(tile, box)
            fill(painter, box, colour if chips else colours().raised)
            picture = QRectF(box.adjusted(3, 3, -3, 0))
            picture.setBottom(chips[0].top() if chips else box.bottom())
            if tile.label == GARBAGE or not chips:
                name = "Left over" if tile.label == GARBAGE else "New viseme"
                write(
                    painter,
                    picture,
                    name,
                    ink_on(colour) if chips else colours().quiet,
                    box.width() / 7,
                )
            elif tile.mouth:
                draw_picture(painter, picture, tile.mouth, 6)
            for phoneme, chip in zip(tile.phonemes, chips, strict=True):
                size = min(0.64 * chip.height(), 0.52 * chip.width())
                write(painter, chip, phoneme, ink_on(colour), size, bold=True)
