"""The phrase book: each phrase, how well it is read, and its takes."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from lipwise.app.pages.talk.takes import Takes
from lipwise.app.widgets.controls import button, card, column, label, listing, retitle, row
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.phrases import GOOD_TAKES, Standing, revise, standing, undone
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.vocabulary import phrase_book
from lipwise.core.vocabulary.phrase import CUE
from lipwise.core.vocabulary.vocabulary import Vocabulary

_EXAMPLE = f"A phrase, or a cue for a longer one: tea {CUE} A cup of tea, please."

Change = Callable[[Vocabulary], Vocabulary]
Sequel = Callable[[], object]


class Book(QWidget):
    closed = Signal()
    takes_wanted = Signal(str, int)  # of a line

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # As listed, since the speaker's own change on another thread.
        self._lines: tuple[str, ...] = ()
        self._takes: dict[str, list[str]] | None = None  # by line, once they are counted
        self._said: dict[str, str] = {}  # by take
        self._waiting: deque[tuple[Speaker, Change, Sequel]] = deque()
        self._lister, self._reviser = Worker(self, session.tell), Worker(self, self._on_refusal)
        self.phrases, self.takes = listing("Phrases"), Takes(session)
        self.text = QLineEdit(placeholderText=_EXAMPLE)
        self.text.setAccessibleName("A phrase")
        self.text.returnPressed.connect(self.add)
        self.standing, self.advice, self.fault = label(role="lead"), label(), label(role="fault")
        self.wake = button("", self._set_wake)
        self.undo = button("Undo", self._undo)
        self.more = button("Record more", lambda: self.takes_wanted.emit(self.line, 3))
        self._changes = card(
            row((self.text, 1), button("Add", self.add), button("Reword", self.reword)),
            self.fault,
            (self.phrases, 1),
            row(
                button("Up", lambda: self.move_by(-1)),
                button("Down", lambda: self.move_by(1)),
                button("Remove", self.remove),
                self.undo,
                None,
            ),
        )
        self._detail = card(
            self.standing, self.advice, row(self.more, self.wake, None), (self.takes, 1)
        )
        top = row(
            label("Phrase book", "title"), None, button("Back to talking", self.closed.emit, "main")
        )
        self.setLayout(column(top, (row((self._changes, 3), (self._detail, 2)), 1)))
        self.phrases.currentRowChanged.connect(self._on_chosen)
        self.phrases.itemActivated.connect(self._edit)
        self.takes.changed.connect(self._count_takes)
        session.speakers.chosen.connect(self._on_speaker)
        session.speakers.model_changed.connect(self._count_takes)

    @property
    def line(self) -> str:
        lines = self._lines or self._vocabulary.lines
        return lines[min(max(self.phrases.currentRow(), 0), len(lines) - 1)]

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._session.speakers.current.profile.vocabulary

    def showEvent(self, event: QShowEvent) -> None:
        self._count_takes()
        self.text.setFocus()

    def add(self, in_place_of: str | None = None) -> None:
        speaker, text, before = self._session.speakers.current, self.text.text(), self._lines
        place = self.phrases.currentRow() if in_place_of else None

        def then() -> None:
            self._list(len(self._vocabulary.lines) if place is None else place)
            if self.text.text() == text:
                self.text.clear()
            if speaker.profile.wake == in_place_of:
                speaker.update(wake=self.line)
            missing = GOOD_TAKES - len(self._takes_of(self.line))
            if (
                self.isVisible()
                and self.line not in before
                and "(" not in self.line
                and missing > 0
            ):
                self.takes_wanted.emit(self.line, missing)

        self._revise(lambda old: phrase_book.added(old, text, in_place_of), then)

    def reword(self) -> None:
        self.add(self.line) if self.text.text().strip() else self._edit()

    def remove(self) -> None:
        line = self.line
        self._revise(lambda old: phrase_book.removed(old, line), self._list)

    def move_by(self, step: int) -> None:
        line = self.line

        def moved(old: Vocabulary) -> Vocabulary:
            return phrase_book.moved(old, line, phrase_book.place_of(old, line) + step)

        self._revise(moved, lambda: self._list(phrase_book.place_of(self._vocabulary, line)))

    def _undo(self) -> None:
        speaker = self._session.speakers.current
        self._revise(lambda _: undone(speaker), self._list)

    def _edit(self) -> None:
        self.text.setText(self._vocabulary.phrase(self.line).typed)
        self.text.setFocus()

    def _revise(self, change: Change, then: Sequel) -> None:
        """Storing the model again is slow, so changes are made in turn, off the UI thread."""
        self._waiting.append((self._session.speakers.current, change, then))
        self._revise_next()

    def _revise_next(self) -> None:
        if self._waiting and not self._reviser.is_busy:
            speaker, change, then = self._waiting.popleft()
            on_done = partial(self._on_revised, speaker, then)
            self._reviser.start(lambda _: revise(speaker, change), on_done)

    def _on_revised(self, speaker: Speaker, then: Sequel, model: Model | None) -> None:
        self.fault.clear()
        if speaker is self._session.speakers.current:
            self._session.use_model(model)
            then()
        self._revise_next()

    def _on_refusal(self, message: str) -> None:
        self.fault.setText(message)
        self._revise_next()

    def _set_wake(self) -> None:
        speaker = self._session.speakers.current
        speaker.update(wake="" if speaker.profile.wake == self.line else self.line)
        self._list()

    def _on_speaker(self) -> None:
        self._lister.cancel()
        self._lines, self._takes, self._said = (), None, {}

    def _count_takes(self) -> None:
        speaker, said = self._session.speakers.current, self._said

        def count(report: Report) -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            for take_id in speaker.take_ids():
                # A take never changes, so it is opened only once.
                if take_id not in said and (take := speaker.recording(take_id)):
                    said[take_id] = " ".join(spellings(take.transcript))
                    report(Progress("Counting", 0.0))
                found.setdefault(said.get(take_id, ""), []).append(take_id)
            return found

        def show(found: dict[str, list[str]]) -> None:
            if found != self._takes:
                self._takes = found
                self._list()

        if self.isVisible():
            self._list()
            self._lister.start(count, show)

    def _takes_of(self, line: str) -> list[str]:
        return (self._takes or {}).get(line, [])

    def _standing(self, line: str) -> Standing:
        if self._takes is None:
            return Standing("Counting its takes")
        return standing(line, len(self._takes_of(line)), self._session.speakers.model)

    def _list(self, place: int | None = None) -> None:
        speakers, vocabulary = self._session.speakers, self._vocabulary
        place = self.phrases.currentRow() if place is None else place
        self._lines = vocabulary.lines
        self.phrases.clear()
        for line in self._lines:
            found = self._standing(line)
            wake = "  (wake phrase)" * (line == speakers.current.profile.wake)
            mark = "⚠ " * found.is_weak
            self.phrases.addItem(f"{vocabulary.phrase(line).typed}{wake}\n{mark}{found.summary}")
        self.phrases.setCurrentRow(min(max(place, 0), len(self._lines) - 1))
        self.undo.setEnabled(speakers.current.profile.previous is not None)
        for part in (self._changes, self._detail):
            part.setEnabled(not speakers.current.read_only)

    def _on_chosen(self) -> None:
        found = self._standing(self.line)
        self.standing.setText(f"{found.summary}.")
        self.advice.setText(found.advice)
        is_wake = self._session.speakers.current.profile.wake == self.line
        retitle(self.wake, "Not my wake phrase" if is_wake else "Make it my wake phrase")
        for each in (self.more, self.wake):
            each.setEnabled("(" not in self.line)
        self.takes.show_takes(self._takes_of(self.line), self.line)
