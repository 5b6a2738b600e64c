"""The one huge thing on each slide."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lipwise.app.figures.palette import series_colour
from lipwise.app.pages.open_day.slide import Scene
from lipwise.app.widgets.camera_view import paint_mirror
from lipwise.app.widgets.painting import (
    LEFT,
    draw_picture,
    fill,
    fitted,
    largest_grid,
    to_image,
    write,
)
from lipwise.app.widgets.pictures import paint_picture
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.viseme_board import Tile, VisemeBoard
from lipwise.app.widgets.words import paint_words, toned
from lipwise.core.aliases import Seconds
from lipwise.core.face.clip import Clip
from lipwise.core.face.film import Film
from lipwise.core.open_day.deck import Card
from lipwise.core.reading.feed import Feed

_DOWN = Qt.Orientation.Vertical
_HOLD: Seconds = 0.4  # between two playings
_FILLING: Seconds = 0.5
_TILE_TURN: Seconds = 1.1


def split(
    area: QRectF, *shares: float, way: Qt.Orientation = Qt.Orientation.Horizontal
) -> list[QRectF]:
    """Side by side, or one below another, with small gaps between."""
    if way == _DOWN:
        turned = split(QRectF(area.top(), area.left(), area.height(), area.width()), *shares)
        return [QRectF(box.top(), box.left(), box.height(), box.width()) for box in turned]
    gap, unit = 0.012 * area.width(), 1.012 * area.width() / sum(shares)
    edges = accumulate((unit * share for share in shares), initial=area.left())
    return [QRectF(a, area.top(), max(0, b - a - gap), area.height()) for a, b in pairwise(edges)]


def paint_card(
    painter: QPainter, box: QRectF, card: Card, *, is_lit: bool = False, filled: float = 0.0
) -> None:
    edge = 0.03 * min(box.width(), box.height())
    box = box.adjusted(edge, edge, -edge, -edge)
    fill(painter, box, colours().card, 3 * edge)
    if filled:
        level = box.adjusted(0, (1 - min(filled, 1)) * box.height(), 0, 0)
        fill(painter, level, "#1f9d78", 3 * edge)
    if is_lit:
        painter.setPen(QPen(QColor(colours().accent), 1.4 * edge))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3 * edge, 3 * edge)
    picture, name = split(box.adjusted(edge, edge, -edge, -edge), 4, 1, way=_DOWN)
    paint_picture(painter, picture, card.picture)
    paint_words(painter, name, toned(card.text), 0.72 * name.height())


def beside(*parts: tuple[Scene, float], way: Qt.Orientation = Qt.Orientation.Horizontal) -> Scene:
    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        boxes = split(area, *(share for _, share in parts), way=way)
        for (scene, _), box in zip(parts, boxes, strict=True):
            scene(painter, box, age)

    return paint


def mirror(feed: Feed, is_recording: Callable[[], bool] = bool) -> Scene:
    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        if shown := feed.picture:
            glow = 0.85 + 0.15 * math.sin(5 * age)
            colour = "#3fffb4" if is_recording() else "#ff5fd2"
            paint_mirror(painter, area, *shown, colour=colour, glow=glow)
        else:
            paint_picture(painter, area, "👄")

    return paint


def picture(name: str) -> Scene:
    return lambda painter, area, age: paint_picture(painter, area, name)


def cards(shown: Sequence[Card], levels: Mapping[Card, tuple[float, float]] | None = None) -> Scene:
    """Each fills from the first of its `levels` to the second."""

    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        for card, box in zip(shown, largest_grid(len(shown), area), strict=True):
            before, after = levels[card] if levels else (0, 0)
            paint_card(
                painter, box, card, filled=before + (after - before) * min(1, age / _FILLING)
            )

    return paint


def mouths(films: Sequence[Film | Clip], names: Sequence[str] = (), speed: float = 1.0) -> Scene:
    """They start together, again and again."""
    longest = max(film.duration for film in films) + _HOLD * speed

    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        boxes = largest_grid(len(films), area, 1.1 if names else 1.33)
        for index, (film, box) in enumerate(zip(films, boxes, strict=True)):
            room, below = split(box.adjusted(6, 6, -6, -6), 4, bool(names), way=_DOWN)
            image = to_image(film.at(age * speed % longest))
            draw_picture(painter, fitted(4, 3, room), image, room.height() / 14)
            if names:
                paint_words(painter, below, toned(names[index], "accent"), 0.85 * below.height())

    return paint


def lanes(names: Sequence[str], words: Callable[[], Sequence[tuple[str, float, str]]]) -> Scene:
    """`words` gives for each lane its words, how far along they are, and what waits at the end."""
    places = [0.0] * len(names)

    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        boxes = split(area, *[1] * len(names), way=_DOWN)
        for index, (name, box, (text, along, end)) in enumerate(
            zip(names, boxes, words(), strict=True)
        ):
            height = min(box.height(), area.width() / 8)
            fill(painter, box, colours().card, height / 6)
            title, track, goal = split(box.adjusted(20, 8, -10, -8), 3.2, 5.7, 1.1)
            write(painter, title, name, series_colour(index), 0.38 * height, LEFT, bold=True)
            places[index] += 0.3 * (along - places[index]) if age else along
            track.setWidth(track.width() * (0.06 + 0.94 * places[index]))
            fill(painter, track, colours().raised, height / 6)
            paint_words(painter, track, toned(text), 0.5 * height)
            paint_picture(painter, goal, end)

    return paint


def figures(*counts: tuple[str, str]) -> Scene:
    """Each is a number or a name, and what it is."""

    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        boxes = split(area, *[1] * len(counts))
        for (count, title), box in zip(counts, boxes, strict=True):
            fill(painter, box, colours().card, box.height() / 16)
            large, small = split(box.adjusted(16, 16, -16, -16), 5, 2, way=_DOWN)
            paint_words(painter, large, toned(count, "accent"), 0.75 * large.height())
            paint_words(painter, small, toned(title), 0.45 * small.height())

    return paint


def tiles(shown: list[Tile]) -> Scene:
    """They play in turn."""
    board = VisemeBoard()
    board.show_tiles(shown)

    def paint(painter: QPainter, area: QRectF, age: Seconds) -> None:
        turn, moment = divmod(age, _TILE_TURN)
        board.resize(area.size().toSize())
        board.playing, board.step = int(turn) % len(shown), int(12 * moment)
        painter.translate(area.topLeft())
        board.paint(painter, QRectF(board.rect()))
        painter.translate(-area.topLeft())

    return paint
