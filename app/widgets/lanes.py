"""The race: one utterance as several maps read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QVariantAnimation
from PySide6.QtGui import QPainter

from lipwise.app.widgets.painting import LEFT, RIGHT, Painted, fill, write
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.traces import paint_visemes
from lipwise.app.widgets.words import Toned, marked, paint_words
from lipwise.app.window.work import Worker
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.visemes.homophenes import phrase_groups
from lipwise.core.visemes.stories import title_of
from lipwise.core.visemes.viseme_map import VisemeMap

_REVEAL_MS = 500


@dataclass
class Lane:
    viseme_map: VisemeMap
    reading: Utterance | None = None
    words: Sequence[Toned] = ()
    alike: str = ""
    tally: WordErrors = WordErrors()  # noqa: RUF009


def _read(utterance: Utterance, viseme_map: VisemeMap) -> tuple[Utterance, str]:
    """The reading, and what the map cannot tell it from."""
    reading, vocabulary = utterance.under(viseme_map), utterance.recogniser.model.vocabulary
    groups = [(word.word, *word.ties) for word in reading.words if word.ties]
    if not groups and not vocabulary.free_order and len(vocabulary.patterns) > 1:
        groups = [group for group in phrase_groups(vocabulary, viseme_map) if reading.text in group]
    return reading, "    ".join(" = ".join(group) for group in groups)


class Lanes(Painted):
    def __init__(self) -> None:
        super().__init__(least_height=200)
        self.lanes: list[Lane] = []
        self._worker = Worker(self, self.setToolTip)
        self._reveal = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_REVEAL_MS)
        self._reveal.valueChanged.connect(self.update)

    def set_maps(self, maps: Sequence[VisemeMap]) -> None:
        """Tallies start again, so that all the lanes have run the same race."""
        self._worker.cancel()
        self.lanes = [Lane(viseme_map) for viseme_map in maps]
        self.update()

    def race(self, utterance: Utterance, truth: Sequence[str] | None) -> None:
        lanes = self.lanes

        def show(readings: list[tuple[Utterance, str]]) -> None:
            for lane, (reading, alike) in zip(lanes, readings, strict=True):
                lane.reading, lane.alike = reading, alike
                lane.words = [
                    w if w.tone == "bad" else Toned(w.word) for w in marked(reading, truth)
                ]
                lane.tally += word_errors(truth, reading.spellings) if truth else WordErrors()
            self._reveal.start()

        self._worker.start(lambda _: [_read(utterance, lane.viseme_map) for lane in lanes], show)

    def wipe(self) -> None:
        for lane in self.lanes:
            lane.reading = None
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        pitch = min((area.height() + 6) / max(len(self.lanes), 1), area.width() / 6.5)
        top = area.center().y() - (pitch * len(self.lanes) - 6) / 2
        for index, lane in enumerate(self.lanes):
            self._paint_lane(painter, QRectF(0, top + index * pitch, area.width(), pitch - 6), lane)

    def _paint_lane(self, painter: QPainter, box: QRectF, lane: Lane) -> None:
        fill(painter, box, colours().card, 10)
        height, width = box.height(), box.width()

        def part(left: float, right: float, top: float, bottom: float) -> QRectF:
            return QRectF(
                left * width,
                box.top() + top * height,
                (right - left) * width,
                (bottom - top) * height,
            )

        large, small = min(0.27 * height, width / 48), min(0.2 * height, width / 62)
        write(
            painter,
            part(0.012, 0.2, 0.1, 0.55),
            title_of(lane.viseme_map.name),
            colours().text,
            large,
            LEFT,
            bold=True,
        )
        count = f"{len(lane.viseme_map.visemes)} lip shapes"
        write(painter, part(0.012, 0.2, 0.5, 0.9), count, colours().quiet, small, LEFT)
        if lane.tally.words:
            leads = lane.tally.correctness == max(other.tally.correctness for other in self.lanes)
            ink = colours().good if leads else colours().text
            write(
                painter,
                part(0.89, 0.988, 0.06, 0.62),
                f"{lane.tally.correctness:.0%}",
                ink,
                1.4 * large,
                RIGHT,
                bold=True,
            )
            right = round(lane.tally.correctness * lane.tally.words)
            write(
                painter,
                part(0.89, 0.988, 0.55, 0.92),
                f"{right} of {lane.tally.words}",
                colours().quiet,
                small,
                RIGHT,
            )
        if reading := lane.reading:
            painter.save()
            painter.setClipRect(part(0.2, 0.2 + 0.7 * (self._reveal.currentValue() or 0.0), 0, 1))
            times = reading.stretch.times[reading.stretch.speech]
            start, end = min(times[0], reading.start), max(times[-1], reading.end)
            paint_visemes(painter, part(0.21, 0.88, 0.08, 0.32), reading.visemes, start, end)
            paint_words(
                painter, part(0.21, 0.7, 0.42, 0.9), lane.words, 0.4 * height, centred=False
            )
            if lane.alike:
                write(
                    painter,
                    part(0.71, 0.88, 0.38, 0.64),
                    "cannot tell apart",
                    colours().quiet,
                    0.85 * small,
                    RIGHT,
                )
                write(
                    painter, part(0.71, 0.88, 0.62, 0.94), lane.alike, colours().doubt, small, RIGHT
                )
            painter.restore()
