"""One phrase's takes, to watch, relabel or delete."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.controls import button, column, confirmed, label, picker, refill, row
from lipwise.app.widgets.mouth_view import MouthView
from lipwise.app.window.session import Session
from lipwise.core.face.clip import RATE, enlarged
from lipwise.core.face.take import Take
from lipwise.core.speakers.phrases import relabel
from lipwise.core.training.recording import made_at


class Takes(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._began = session, 0.0
        self.playing: Take | None = None
        self._mouth = MouthView()
        self.chosen = picker("Take", self._play, 20)
        self.says = picker("What it really says", self._relabel, 20)
        self.setLayout(
            column(
                row((self.chosen, 1), button("Delete", self.delete)),
                (self._mouth, 1),
                row(label("It really says", "quiet", wrap=False), (self.says, 1)),
            )
        )
        timer = QTimer(self, interval=1000 // RATE)
        timer.timeout.connect(self._tick)
        timer.start()

    def show_takes(self, take_ids: Sequence[str], line: str) -> None:
        vocabulary = self._session.speakers.current.profile.vocabulary
        titles = [
            (f"Take {number}, {time.strftime('%d %b %H:%M', time.localtime(made_at(each)))}", each)
            for number, each in enumerate(take_ids, 1)
        ]
        refill(self.chosen, titles, self.chosen.currentData())
        lines = (each for each in vocabulary.lines if "(" not in each)
        refill(self.says, ((vocabulary.phrase(each).written, each) for each in lines), line)
        self._line = line
        self.setEnabled(bool(take_ids))
        self._play()

    def delete(self) -> None:
        if confirmed(self, "Delete this take? That cannot be undone.", "Delete"):
            self._session.speakers.current.update(discard=[self.chosen.currentData()])
            self._on_change()

    def _relabel(self) -> None:
        if self.says.currentData() != self._line:
            relabel(
                self._session.speakers.current, self.chosen.currentData(), self.says.currentData()
            )
            self._on_change()

    def _on_change(self) -> None:
        self._session.training.lull.start()
        self.changed.emit()

    def _play(self) -> None:
        take_id = self.chosen.currentData()
        recording = self._session.speakers.current.recording(take_id) if take_id else None
        self.playing, self._began = recording.take if recording else None, time.perf_counter()
        self._mouth.show_picture(None)

    def _tick(self) -> None:
        if (take := self.playing) and self.isVisible():
            moment = take.times[0] + (time.perf_counter() - self._began) % (take.duration + 0.1)
            index = min(int(take.times.searchsorted(moment)), len(take) - 1)
            self._mouth.show_picture(enlarged(take.patches[index])[:, ::-1])
