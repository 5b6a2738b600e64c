"""The full screen of an open day. It knows the demo speaker and the visitor, and no one else."""

import contextlib
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QWidget

from lipwise.app.pages.open_day.attract import Day, attract, puzzles
from lipwise.app.pages.open_day.awake import awake
from lipwise.app.pages.open_day.settings import Settings
from lipwise.app.pages.open_day.slide import Script, Skipped
from lipwise.app.pages.open_day.stage import SKIP, Stage
from lipwise.app.pages.open_day.visit import Visit, apology
from lipwise.app.widgets.controls import column, shortcut
from lipwise.app.window.live import Live
from lipwise.app.window.voice import Voice
from lipwise.app.window.work import Worker
from lipwise.core.aliases import Seconds
from lipwise.core.face.gestures import Gestures
from lipwise.core.face.presence import Presence
from lipwise.core.reading.feed import Sight
from lipwise.core.speakers.speaker import DemoSpeaker
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.video.frames import Source

_FRAME_MS = 32
_RETRY_MS = 3000


class OpenDay(QWidget):
    left = Signal()
    set_up_wanted = Signal()

    def __init__(self, demo: DemoSpeaker, voice: Voice) -> None:
        super().__init__()
        self.setWindowTitle("Lipwise open day")
        self.live, self.presence, self.stage, self.day = Live(self), Presence(), Stage(), Day()
        self.live.feed.filming, self._voice = True, voice
        self.settings, self._ticked = Settings(), 0.0
        self.visit: Visit | None = None
        self._puzzles, self._gestures = puzzles(demo.stored_model()), Gestures()
        self._script = self._show()
        self._done: list[object] = []  # the result of the slide's work, once there is one
        self._running = contextlib.ExitStack()
        self._worker = Worker(self, lambda message: self._restart(self._apology()))
        self._backstage = Worker(self, lambda message: None)
        self.setLayout(column(self.stage))
        self.clock = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(lambda: self.tick(time.perf_counter() - self._ticked))

        # A presenter's clicker sends Page Down and Page Up, or the arrows, and B or a full stop.
        actions: dict[str, Callable[[], object]] = {
            "Return Enter Space PgDown Right Down": self.stage.go_on,
            "PgUp Left Up": self.stage.go_back,
            "S B .": partial(self.answer, SKIP),
            "N": self.next_visitor,
            "Ctrl+Shift+S": self.set_up_wanted.emit,
            "Ctrl+Shift+Q": self.leave,
            **{str(n + 1): partial(self.stage.pick, n) for n in range(7)},
        }
        for keys, action in actions.items():
            for key in keys.split():
                shortcut(self, key, action)
        self.stage.answered.connect(self.answer)
        self.live.sighted.connect(self._on_sight)
        self.live.failed.connect(self._on_failure)
        self.warming = Worker(self, self._on_failure)
        self.warming.start(warm_up_training, background=True)

    def begin(self, source: Source, settings: Settings) -> None:
        self._source, self.settings = source, settings
        self._running.close()
        self._running.enter_context(awake())
        named = (each for each in QGuiApplication.screens() if each.name() == settings.screen)
        self.setScreen(next(named, self.screen()))
        # With no window manager to do it, as on a kiosk, full screen needs its size set.
        self.setGeometry(self.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self.live.feed.play(source)
        self.clock.start()
        self.next_visitor()

    def next_visitor(self) -> None:
        self.presence.forget()
        self._restart(self._show())

    def answer(self, answer: object) -> None:
        """Go on to the script's next slide."""
        self._worker.cancel()
        self._done = []
        if answer == SKIP and self.visit:
            slide = self._script.throw(Skipped)
        else:
            slide = self._script.send(answer)
        self.stage.can_skip = self.visit is not None
        self.stage.show_slide(slide)
        # The time that it took to make a slide is not time for which it was seen.
        self._ticked = time.perf_counter()
        if slide.work:
            self._worker.start(slide.work, self._done.append)
        if slide.aloud and self.settings.sound:
            self._voice.stop()
            self._voice.say(slide.aloud)

    def tick(self, step: Seconds) -> None:
        """A slide with work shows for at least its patience, and any other for at most that."""
        self._ticked = time.perf_counter()
        stage = self.stage
        stage.age += step
        is_speaking = self.visit and stage.slide.until and self.visit.ear.is_recording
        if stage.age >= stage.slide.patience and not is_speaking:
            for answer in self._done if stage.slide.work else [None]:
                self.answer(answer)
        stage.update()

    def leave(self) -> None:
        self.next_visitor()
        self.clock.stop()
        self.live.feed.play(None)
        self._running.close()
        self.left.emit()
        self.hide()

    def shut_down(self) -> None:
        self.clock.stop()
        self._running.close()
        self.live.feed.close(patience=0.3)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only the chord leaves."""
        event.setAccepted(not event.spontaneous())

    def _show(self) -> Script:
        feed = self.live.feed
        while True:
            yield from attract(feed, self._puzzles, self.day, lambda: self.presence.is_present)
            self.visit = Visit(feed, self.settings, self.day, self._backstage)
            yield from self.visit.story()
            self._forget()
            if self.day.visitors:
                yield self.day.slide()

    def _apology(self) -> Script:
        yield from apology()
        yield from self._show()

    def _restart(self, script: Script) -> None:
        self._script.close()
        self._forget()
        self._script = script
        self.answer(None)

    def _forget(self) -> None:
        self._backstage.cancel()
        self.visit = None

    def _on_sight(self, sight: Sight) -> None:
        stage = self.stage
        stage.fault = sight.fault
        if self.presence.push(sight.time, sight.likeness, frontal=not sight.guidance.pose):
            self._restart(self._show())
        self.live.feed.holding = self.presence.is_present
        if gesture := self._gestures.push(sight.time, sight.mouth):
            stage.see(gesture)
        if stage.slide.until and (answer := stage.slide.until(sight)) is not None:
            self.answer(answer)

    def _on_failure(self, message: str) -> None:
        """No one is there to restart it."""
        self.next_visitor()
        self.stage.fault = message
        QTimer.singleShot(
            _RETRY_MS, self, lambda: self.live.feed.play(self._source if self.isVisible() else None)
        )
