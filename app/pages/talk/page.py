"""Talking, the phrase book behind it, and recording a phrase there and then."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget

from lipwise.app.pages.talk.board import Board
from lipwise.app.pages.talk.book import Book
from lipwise.app.widgets.controls import button, column, holder, row
from lipwise.app.widgets.recorder import Recorder
from lipwise.app.window.session import Session
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers.sitting import Sitting
from lipwise.core.training.recording import NO_SITTING


class TalkPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.board, self.book, self.recorder = Board(session), Book(session), Recorder(session.live)
        enough = row(None, button("That is enough", self._on_recorded))
        self._recording = holder(column((self.recorder, 1), enough))
        for part in (self.board, self.book, self._recording):
            self.addWidget(part)
        self.board.book_wanted.connect(lambda: self.setCurrentWidget(self.book))
        self.book.closed.connect(lambda: self.setCurrentWidget(self.board))
        self.book.takes_wanted.connect(self._record)
        self.recorder.finished.connect(self._on_recorded)
        session.speakers.chosen.connect(self._on_recorded)

    def hideEvent(self, event: QHideEvent) -> None:
        self._on_recorded()

    def _record(self, line: str, count: int) -> None:
        speaker = self._session.speakers.current
        prompt = transcript_of(line.split(), speaker.profile.vocabulary)
        self._session.sources.need_camera()
        self._session.pause_reading(True)
        self.setCurrentWidget(self._recording)
        # One phrase says nothing of how the seat has changed, so it is no tune-up.
        self.recorder.begin(Sitting(speaker, [prompt] * count, sitting=NO_SITTING))

    def _on_recorded(self) -> None:
        if sitting := self.recorder.sitting:
            self.recorder.begin(None)
            self.setCurrentWidget(self.book)
            if sitting.passed and sitting.speaker is self._session.speakers.current:
                self._session.train(sitting.speaker)
            self._session.pause_reading(False)
