"""The full screen of an open day. It knows the demo speaker and the visitor, and no one else."""

import contextlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from lipwise.app.pages.open_day.attract import Attract
from lipwise.app.pages.open_day.awake import awake
from lipwise.app.pages.open_day.game import Game
from lipwise.app.pages.open_day.scene import Scene
from lipwise.app.pages.open_day.visit import Card, Enrol, Hello, Learn, OwnRace
from lipwise.app.widgets.controls import column, row, shortcut
from lipwise.app.widgets.words import Words
from lipwise.app.window.live import Live
from lipwise.app.window.work import Worker
from lipwise.core.face.presence import Change, Presence
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.sitting import Sitting
from lipwise.core.speakers.speaker import DemoSpeaker
from lipwise.core.studies.game import CHOICES
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.video.camera import Source

LEAVE = "Ctrl+Shift+Q"
SORRY = "Your lips kept their secret this time! Here is how it goes."
_STAFF_KEYS = "N: next visitor · R: restart"
# A game with no one in the seat gives way to the attract loop.
_IDLE_MS = 45_000


class OpenDay(QWidget):
    def __init__(self, demo: DemoSpeaker, on_leaving: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "screen")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setWindowTitle("Lipwise open day")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self._on_leaving, self._running = on_leaving, contextlib.ExitStack()
        self.live, self.presence = Live(self), Presence()
        self.live.feed.comparing = True
        recogniser = Recogniser(demo.stored_model())
        self.attract, self.game = Attract(demo, recogniser), Game(demo, recogniser)
        self.hello, self.enrol, self.learn = Hello(self.live), Enrol(self.live), Learn()
        self.race, self.card = OwnRace(self.live), Card()
        self._scenes = (
            self.attract,
            self.game,
            self.hello,
            self.enrol,
            self.learn,
            self.race,
            self.card,
        )
        self._stack = QStackedWidget()
        for scene in self._scenes:
            self._stack.addWidget(scene)
        self.scene: Scene = self.attract
        self._before_game: Scene = self.attract
        self._keys = Words(share=0.55)
        self._staff = Words(_STAFF_KEYS, "quiet", share=0.4, bold=False)
        self.setLayout(
            column((self._stack, 14), (row((self._keys, 3), (self._staff, 2)), 1), margin=16)
        )
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(
            lambda: None if self.presence.is_present else self.next_visitor()
        )

        actions: dict[str, Callable[[], object]] = {
            "Return": self.go_on,
            "Enter": self.go_on,
            "B": self.play,
            "N": self.next_visitor,
            "R": lambda: self._go(self.scene),
            LEAVE: self.leave,
            **{str(n + 1): partial(self._answer, n) for n in range(CHOICES)},
        }
        for keys, action in actions.items():
            shortcut(self, keys, action)
        self.live.sighted.connect(self._on_sight)
        self.live.failed.connect(self._on_failure)
        self.enrol.recorded.connect(self._on_recorded)
        self.learn.learnt.connect(self._on_learnt)
        self.enrol.failed.connect(self._give_up)
        self.learn.failed.connect(self._give_up)
        Worker(self, self._staff.say).start(warm_up_training, background=True)

    def begin(self, source: Source) -> None:
        self._source = source
        self._running.enter_context(awake())
        # With no window manager to do it, as on a kiosk, full screen needs its size set.
        self.setGeometry(self.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self.live.feed.play(source)
        self.next_visitor()

    def next_visitor(self) -> None:
        self._go(self.attract)
        self._forget()
        self.presence.forget()

    def go_on(self) -> None:
        if self.scene is self.hello and not self.hello.has_asked:
            self.hello.ask()
            return
        after: dict[Scene, Scene] = {
            self.attract: self.hello if self.presence.is_present else self.attract,
            self.hello: self.enrol,
            self.race: self.card,
            self.card: self.race,
            self.game: self._before_game,
        }
        if after.get(self.scene, self.scene) is not self.scene:
            self._go(after[self.scene])

    def play(self) -> None:
        if self.scene not in (self.enrol, self.learn):
            self._before_game = self._before_game if self.scene is self.game else self.scene
            self._go(self.game)
            self._idle.start()

    def leave(self) -> None:
        self.next_visitor()
        self.scene.leave()
        self.live.feed.play(None)
        self._running.close()
        self._on_leaving()
        self.hide()

    def shut_down(self) -> None:
        self._running.close()
        for live in (self.live, self.attract.live):
            live.feed.close(patience=0.3)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only the chord leaves."""
        event.setAccepted(not event.spontaneous())

    def _go(self, scene: Scene) -> None:
        self._idle.stop()
        self.scene.leave()
        self.scene = scene
        self._stack.setCurrentWidget(scene)
        self._keys.say(scene.keys, "accent")
        scene.enter()

    def _forget(self) -> None:
        self._before_game = self.attract
        for scene in self._scenes:
            scene.forget()

    def _answer(self, choice: int) -> None:
        if self.scene is self.game:
            self.game.answer(choice)
            self._idle.start()

    def _on_sight(self, sight: Sight) -> None:
        self._staff.say(sight.fault or _STAFF_KEYS, "accent" if sight.fault else "quiet")
        change = self.presence.push(sight.time, sight.likeness, frontal=not sight.guidance.pose)
        self.live.feed.holding = self.presence.is_present
        if change is Change.LEFT:
            self.next_visitor()
        elif change is Change.ARRIVED and self.scene is self.attract:
            self._go(self.hello)

    def _on_failure(self, message: str) -> None:
        """No one is there to restart it."""
        self._staff.say(message, "accent")
        self.next_visitor()
        QTimer.singleShot(
            3000, self, lambda: self.live.feed.play(self._source if self.isVisible() else None)
        )

    def _on_recorded(self, sitting: Sitting) -> None:
        self.learn.guest = sitting.speaker
        self._go(self.learn)

    def _on_learnt(self, model: Model) -> None:
        self.race.model = model
        self.card.show_model(model)
        self._go(self.race)
        self.learn.forget()

    def _give_up(self) -> None:
        self._go(self.attract)
        self._forget()
        self.attract.headline.say(SORRY)
