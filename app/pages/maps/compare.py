"""The Compare tab: two maps, joined by a ribbon for each phoneme."""

from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen

from lipwise.app.figures.palette import viseme_colour
from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.controls import card, column, label, picker, refill, row
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.notation import named, paint_sound
from lipwise.app.widgets.painting import Painted, draw_picture, fill, ink_on, write
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.viseme_board import Tile, tiles_of
from lipwise.app.window.session import Session
from lipwise.core.errors import InputError
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.differences import Pair, differences
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import story_of
from lipwise.core.visemes.viseme_map import GARBAGE

_UNTANGLING_PASSES = 4
_PAIRS_SHOWN = 3


def _following(tiles: list[Tile], other: list[Tile]) -> list[Tile]:
    """Tiles, and the phonemes in each, in the order that crosses fewest ribbons to `other`."""
    place = {phoneme: i for i, phoneme in enumerate(p for tile in other for p in tile.phonemes)}
    ordered = (replace(t, phonemes=tuple(sorted(t.phonemes, key=place.__getitem__))) for t in tiles)
    return sorted(ordered, key=lambda tile: float(np.mean([place[p] for p in tile.phonemes])))


class Ribbons(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=240)
        self.rows: tuple[list[Tile], list[Tile]] = ([], [])
        self._pointed: tuple[str, ...] = ()
        self.setMouseTracking(True)

    def show_rows(self, top: list[Tile], bottom: list[Tile]) -> None:
        for _ in range(_UNTANGLING_PASSES):
            top = _following(top, bottom)
            bottom = _following(bottom, top)
        self.rows = top, bottom
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        tiles = self.rows[event.position().y() > self.height() / 2]
        boxes = zip(tiles, self._boxes(tiles, 0, self.height()), strict=True)
        self._pointed = next((t.phonemes for t, box in boxes if box.contains(event.position())), ())
        self.update()

    def leaveEvent(self, event: object) -> None:
        self._pointed = ()
        self.update()

    def _boxes(self, tiles: list[Tile], top: float, height: float) -> list[QRectF]:
        edges = np.cumsum([0, *(len(tile.phonemes) + 1.0 for tile in tiles)])
        edges *= self.width() / max(edges[-1], 1)
        return [QRectF(a + 2, top, b - a - 4, height) for a, b in pairwise(edges)]

    def paint(self, painter: QPainter, area: QRectF) -> None:
        band, ends = area.height() / 15, []
        for lower, tiles in enumerate(self.rows):
            places = {}
            top = area.bottom() - 4 * band if lower else 0
            for tile, box in zip(tiles, self._boxes(tiles, top, 4 * band), strict=True):
                colour, width = viseme_colour(tile.label), min(box.width(), 3.8 * band)
                names = QRectF(box.left(), top if lower else box.bottom() - band, box.width(), band)
                height = min(width, 2.85 * band)
                picture = QRectF(
                    box.center().x() - width / 2,
                    names.bottom() + 3 if lower else names.top() - height - 3,
                    width,
                    height,
                )
                if tile.label == GARBAGE:
                    write(painter, picture, "Left over", colours().quiet, 0.45 * band)
                elif tile.mouth:
                    draw_picture(painter, picture, tile.mouth, 6)
                fill(painter, names, colour, 5)
                step = box.width() / len(tile.phonemes)
                for index, phoneme in enumerate(tile.phonemes):
                    chip = QRectF(box.left() + index * step, names.top(), step, band)
                    paint_sound(painter, chip, phoneme, ink_on(colour), 0.56 * band)
                    places[phoneme] = (
                        QPointF(chip.center().x(), names.top() if lower else names.bottom()),
                        colour,
                    )
            ends.append(places)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for phoneme, (start, colour) in ends[0].items():
            end, middle, ink = ends[1][phoneme][0], area.center().y(), QColor(colour)
            ink.setAlphaF(0.95 if phoneme in self._pointed else 0.15 if self._pointed else 0.62)
            ribbon = QPainterPath(start)
            ribbon.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), end)
            painter.setPen(QPen(ink, area.width() / 110, c=Qt.PenCapStyle.FlatCap))
            painter.drawPath(ribbon)


class CompareTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ribbons = Ribbons()
        self._sides: list[tuple[Speaker, Model]] = []
        self.speakers = [picker("Speaker", partial(self._on_speaker, side)) for side in range(2)]
        self.maps = [picker("Map", self._draw, 18) for _ in range(2)]
        self._story = label(role="quiet")
        hint = "Each ribbon is a sound. Sounds on one tile are one lip shape (viseme) to that map."
        hints = label(hint, "quiet"), self._story
        self.separates, self.merges = label(), label()
        self._differences = card(
            label("How you differ, where both halves of the takes agree on it", "heading"),
            self.separates,
            self.merges,
            spacing=2,
        )
        top, bottom = (
            row(speaker, chosen, (hint, 1))
            for speaker, chosen, hint in zip(self.speakers, self.maps, hints, strict=True)
        )
        self.setLayout(column(top, (card((self.ribbons, 1)), 1), bottom, self._differences))

    def refresh(self, model: Model) -> None:
        speakers = self.session.speakers
        self._sides = [(speakers.current, model)] * 2
        for speaker, chosen, usual in zip(self.speakers, self.maps, (MINE, "lee+lee"), strict=True):
            refill(speaker, speakers.choices(), speakers.key)
            refill_maps(chosen, self.session.speakers.maps(), chosen.currentData() or usual)
        self._draw()

    def _on_speaker(self, side: int) -> None:
        speaker = self.session.speakers.named(self.speakers[side].currentData())
        if (model := speaker.stored_model()) is None:
            self.speakers[side].setCurrentText(self._sides[side][0].name)
            raise InputError(f"{speaker.name} has no model yet. Choose them, to train one.")
        self._sides[side] = speaker, model
        refill_maps(self.maps[side], speaker.maps(model), self.maps[side].currentData())
        self._draw()

    def _draw(self) -> None:
        models = [model for _, model in self._sides]
        shown = tuple({phoneme for model in models for phoneme in model.personal.phonemes})
        top, bottom = (
            find_map(chosen.currentData(), speaker.maps(model))
            for chosen, (speaker, model) in zip(self.maps, self._sides, strict=True)
        )
        self.ribbons.show_rows(tiles_of(top, models[0], shown), tiles_of(bottom, models[1], shown))
        self._story.setText(story_of(bottom.name))
        self._differences.setVisible(top.name == MINE)
        found = differences(
            models[0].personal, models[1].personal if bottom.name == MINE else bottom
        )
        self.separates.setText(f"Only you tell apart: {_in_words(found.separates)}")
        self.merges.setText(f"Alike only on you: {_in_words(found.merges)}")


def _in_words(pairs: tuple[Pair, ...]) -> str:
    varied: list[Pair] = []
    for pair in pairs:
        if len(varied) < _PAIRS_SHOWN and set(pair).isdisjoint(chain(*varied)):
            varied.append(pair)
    shown = "  ·  ".join(" and ".join(map(named, pair)) for pair in varied)
    more = f"  ·  {len(pairs) - len(varied)} more" * (len(pairs) > len(varied))
    return shown + more or "nothing that is beyond chance"
