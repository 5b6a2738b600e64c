"""The phrase book: each phrase, how well it is read, and its takes."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from lipwise.app.pages.talk.takes import Takes
from lipwise.app.widgets.controls import button, card, column, label, listing, retitle, row
from lipwise.app.window.session import Session
from lipwise.app.window.work import Worker
from lipwise.core.errors import InputError
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.phrases import GOOD_TAKES, revise, standing, undone
from lipwise.core.vocabulary import phrase_book
from lipwise.core.vocabulary.phrase import CUE
from lipwise.core.vocabulary.vocabulary import Vocabulary

_EXAMPLE = f"A phrase, or a cue for a longer one: tea {CUE} A cup of tea, please."


class Book(QWidget):
    closed = Signal()
    takes_wanted = Signal(str, int)  # of a line

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._takes = session, dict[str, list[str]]()
        self._lister = Worker(self, session.tell)
        self.phrases, self.takes = listing("Phrases"), Takes(session)
        self.text = QLineEdit(placeholderText=_EXAMPLE)
        self.text.setAccessibleName("A phrase")
        self.text.returnPressed.connect(self.add)
        self.standing, self.advice, self.fault = label(role="lead"), label(), label(role="fault")
        self.wake = button("", self._set_wake)
        self.undo = button("Undo", lambda: self._revise(lambda _: undone(session.speakers.current)))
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
        session.speakers.model_changed.connect(self._count_takes)

    @property
    def line(self) -> str:
        lines = self._vocabulary.lines
        return lines[min(max(self.phrases.currentRow(), 0), len(lines) - 1)]

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._session.speakers.current.profile.vocabulary

    def showEvent(self, event: QShowEvent) -> None:
        self._count_takes()
        self.text.setFocus()

    def add(self, in_place_of: str | None = None) -> None:
        text, before = self.text.text(), set(self._vocabulary.lines)
        place = self.phrases.currentRow() if in_place_of else len(self._vocabulary.lines)
        if not self._revise(lambda old: phrase_book.added(old, text, in_place_of), place):
            return
        self.text.clear()
        if (speaker := self._session.speakers.current).profile.wake == in_place_of:
            speaker.update(wake=self.line)
        missing = GOOD_TAKES - len(self._takes.get(self.line, ()))
        if self.line not in before and "(" not in self.line and missing > 0:
            self.takes_wanted.emit(self.line, missing)

    def reword(self) -> None:
        self.add(self.line) if self.text.text().strip() else self._edit()

    def remove(self) -> None:
        line = self.line
        self._revise(lambda old: phrase_book.removed(old, line))

    def move_by(self, step: int) -> None:
        line, place = self.line, max(0, self.phrases.currentRow() + step)
        self._revise(lambda old: phrase_book.moved(old, line, place), place)

    def _edit(self) -> None:
        self.text.setText(self._vocabulary.phrase(self.line).typed)
        self.text.setFocus()

    def _revise(self, change: Callable[[Vocabulary], Vocabulary], place: int | None = None) -> bool:
        try:
            self._session.use_model(revise(self._session.speakers.current, change))
        except InputError as error:
            self.fault.setText(str(error))
            return False
        self.fault.clear()
        self._list(place)
        return True

    def _set_wake(self) -> None:
        speaker = self._session.speakers.current
        speaker.update(wake="" if speaker.profile.wake == self.line else self.line)
        self._list()

    def _count_takes(self) -> None:
        speaker = self._session.speakers.current

        def count(report: object) -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            for each in speaker.recordings():
                found.setdefault(" ".join(spellings(each.transcript)), []).append(each.id)
            return found

        def show(found: dict[str, list[str]]) -> None:
            self._takes = found
            self._list()

        if self.isVisible():
            self._list()
            self._lister.start(count, show)

    def _list(self, place: int | None = None) -> None:
        speakers, vocabulary = self._session.speakers, self._vocabulary
        place = self.phrases.currentRow() if place is None else place
        self.phrases.clear()
        for line in vocabulary.lines:
            found = standing(line, len(self._takes.get(line, ())), speakers.model)
            wake = "  (wake phrase)" * (line == speakers.current.profile.wake)
            mark = "⚠ " * found.is_weak
            self.phrases.addItem(f"{vocabulary.phrase(line).typed}{wake}\n{mark}{found.summary}")
        self.phrases.setCurrentRow(min(max(place, 0), len(vocabulary.lines) - 1))
        self.undo.setEnabled(speakers.current.profile.previous is not None)
        for part in (self._changes, self._detail):
            part.setEnabled(not speakers.current.read_only)

    def _on_chosen(self) -> None:
        speakers, takes = self._session.speakers, self._takes.get(self.line, [])
        found = standing(self.line, len(takes), speakers.model)
        self.standing.setText(f"{found.summary}.")
        self.advice.setText(found.advice)
        is_wake = speakers.current.profile.wake == self.line
        retitle(self.wake, "Not my wake phrase" if is_wake else "Make it my wake phrase")
        for each in (self.more, self.wake):
            each.setEnabled("(" not in self.line)
        self.takes.show_takes(takes, self.line)
