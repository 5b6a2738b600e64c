"""The Look-alikes tab."""

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit
from rapidfuzz.distance.Levenshtein import distance

from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.controls import column, label, row
from lipwise.app.widgets.painting import LEFT, Painted, fill, write
from lipwise.app.widgets.theme import colours
from lipwise.app.widgets.traces import paint_visemes
from lipwise.app.widgets.words import paint_words, toned
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.reading.utterance import ReadViseme
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.homophenes import look_alikes
from lipwise.core.visemes.stories import title_of
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.lexicon import common_words, pronunciations
from lipwise.core.vocabulary.vocabulary import MAX_WORD_LETTERS
from lipwise.core.vocabulary.words import tokenise

_PUBLISHED = ("phonemes", "hazen+hazen", "lee+lee", "woodward+disney")
_MOST_WORDS = 24
_TYPING_MS = 200


class _Rows(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.phonemes: tuple[str, ...] = ()
        self.found: list[tuple[VisemeMap, list[str]]] = []

    def paint(self, painter: QPainter, area: QRectF) -> None:
        pitch, width = (area.height() + 5) / max(len(self.found), 6), area.width()
        for index, (viseme_map, words) in enumerate(self.found):
            top, height = index * pitch, pitch - 5
            fill(painter, QRectF(0, top, width, height), colours().card, 10)
            write(
                painter,
                QRectF(14, top, 0.17 * width, height),
                title_of(viseme_map.name),
                colours().text,
                0.34 * height,
                LEFT,
                bold=True,
            )
            strip = [
                ReadViseme(viseme_map.viseme_of(p), p, i, i + 1)
                for i, p in enumerate(self.phonemes)
            ]
            paint_visemes(
                painter,
                QRectF(0.19 * width, top + 0.2 * height, 0.16 * width, 0.6 * height),
                strip,
                0,
                max(4, len(strip)),
            )
            more = (
                f"and {len(words) - _MOST_WORDS} more"
                if len(words) > _MOST_WORDS
                else ""
                if words
                else "no other word"
            )
            shown = [*toned("  ".join(words[:_MOST_WORDS])), *toned(more, "quiet")]
            paint_words(
                painter,
                QRectF(0.37 * width, top + 2, 0.62 * width, height - 4),
                shown,
                0.4 * height,
                bold=False,
                centred=False,
            )


class LookAlikesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.word = QLineEdit("pat", maxLength=MAX_WORD_LETTERS)
        self.word.setProperty("role", "lead")
        self.word.setAccessibleName("A word")
        self.rows, self._note = _Rows(), label(role="quiet")
        self._worker = Worker(self, self._note.setText)
        pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        pause.timeout.connect(self._on_change)
        self.word.textChanged.connect(lambda: pause.start())
        asked = row(
            label("Which words look just like", "lead", wrap=False), (self.word, 1), (self._note, 2)
        )
        self.setLayout(column(asked, (self.rows, 1)))

    def refresh(self, model: Model) -> None:
        maps = [
            *map(self.session.speakers.find_map, _PUBLISHED),
            *self.session.speakers.maps().values(),
        ][:12]
        words, lexicon = tokenise(self.word.text()), {**common_words(), **model.vocabulary.lexicon}

        def show(said: dict[str, tuple[str, ...]]) -> None:
            self.rows.phonemes = phonemes = tuple(p for word in words for p in said[word])
            nearest = dict(sorted(lexicon.items(), key=lambda entry: distance(entry[1], phonemes)))
            self.rows.found = [
                (m, [w for w in look_alikes(phonemes, nearest, m) if (w,) != words]) for m in maps
            ]
            self.rows.update()
            self._note.setText(
                f"Among {len(lexicon):,} common words. A map leaves out the grey sounds."
            )

        self._worker.start(lambda _: dict(pronunciations(words, lexicon)), show)
