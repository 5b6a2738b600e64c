"""Prompts in large type, and takes that start and end by themselves."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import Bar, button, card, column, holder, retitle, row
from lipwise.app.widgets.sayable import as_prompt
from lipwise.app.widgets.words import Words
from lipwise.app.window.live import Live
from lipwise.core.errors import InputError
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.sitting import Sitting
from lipwise.core.speakers.take_detector import Outcome, TakeDetector


class Recorder(QWidget):
    """The prompt is at the top, so that the eyes stay near the camera."""

    finished = Signal()
    prompted = Signal(object)

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.sitting: Sitting | None = None
        self._detector = TakeDetector()
        self._paused = False
        self._refusal = ""
        self.prompt = Words(share=0.55)
        self.status = Words(share=0.2)
        self._count = Words(share=0.5, bold=False)
        self._settling, self._progress = Bar(), Bar()
        self.pause_button = button("", lambda: self.pause(not self._paused))
        self.keep_button = button("Keep it anyway (K)", self._keep_anyway)
        self._keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_P: self.pause_button.click,
            Qt.Key.Key_R: self.redo,
            Qt.Key.Key_S: self.skip,
            Qt.Key.Key_K: self._keep_anyway,
        }
        buttons = [
            self.pause_button,
            button("Redo the last (R)", self.redo),
            button("Skip (S)", self.skip),
            self.keep_button,
        ]
        for each in buttons:
            # Space is for recording, so it must not press a button.
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        actions = holder(row(None, *buttons, None))
        side = card(
            (self.status, 3), (self._count, 1), self._progress, actions, margin=16, spacing=10
        )
        top = card((self.prompt, 1), self._settling)
        self.setLayout(column((top, 4), (row((CameraView(live), 4), (side, 5)), 6)))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        live.sighted.connect(self._on_sight)

    def begin(self, sitting: Sitting | None) -> None:
        self.sitting, self._detector, self._paused = sitting, TakeDetector(), False
        if sitting:
            self.setFocus()
            self._ask()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._ask()

    def redo(self) -> None:
        self._change(Sitting.redo)

    def skip(self) -> None:
        self._change(Sitting.skip)

    def _keep_anyway(self) -> None:
        self._change(Sitting.keep_anyway)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._on_key(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._on_key(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.sitting and self.sitting.prompt:
            self.pause(True)

    def _on_key(self, event: QKeyEvent) -> None:
        pressed = event.type() == QEvent.Type.KeyPress
        if event.isAutoRepeat():
            return
        if event.key() == Qt.Key.Key_Space:
            self._detector.hold() if pressed else self._judge(self._detector.release())
        elif pressed and event.key() in self._keys:
            self._keys[event.key()]()
        else:
            event.ignore()

    def _change(self, change: Callable[[Sitting], None], refusal: str = "") -> None:
        if self.sitting and self.sitting.prompt:
            try:
                change(self.sitting)
                self._paused = False
            except InputError as error:
                refusal, self._paused = str(error), True
            self._ask(refusal)

    def _ask(self, refusal: str = "") -> None:
        if not (sitting := self.sitting):
            return
        prompt, self._refusal = sitting.prompt, refusal
        self._detector.listen(None if self._paused else prompt)
        if prompt is None:
            self.finished.emit()
            return
        text = as_prompt(spellings(prompt), sitting.speaker.profile.vocabulary)
        self.prompt.say(text, "quiet" if self._paused else "text")
        self._count.say(
            "Practice: not kept"
            if sitting.is_practice
            else f"{sitting.passed + 1} of {sitting.total}",
            "quiet",
        )
        self._progress.show_share(sitting.passed / sitting.total)
        retitle(self.pause_button, "Carry on (P)" if self._paused else "Pause (P)")
        self.keep_button.setVisible(sitting.may_keep_anyway)
        self._show_status()
        if not self._paused:
            self.prompted.emit(prompt)

    def _on_sight(self, sight: Sight) -> None:
        if not (self.sitting and self.sitting.prompt) or self._paused:
            return
        if sight.fault:
            # The prompt waits for the camera, and half a take is not kept.
            self._detector.listen(self.sitting.prompt)
        else:
            self._judge(self._detector.push(sight.time, sight.mouth))
        self._show_status()

    def _judge(self, outcome: Outcome | None) -> None:
        if outcome:
            self._change(lambda sitting: sitting.judge(outcome), outcome.refusal)

    def _show_status(self) -> None:
        settling = self._detector.settling
        self._settling.show_share(settling)
        if self._paused:
            self.status.say(self._refusal or "Paused. Every take so far is kept.", "doubt")
        elif self._detector.is_recording:
            self.status.say("Keep still…" if settling > 0.2 else "● Recording", "accent")
        elif self._refusal:
            self.status.say(f"{self._refusal} Please say it again.", "doubt")
        elif self.sitting and self.sitting.is_practice:
            self.status.say("Say it as you will later, aloud or silently. Then keep still.")
        else:
            self.status.say("Say it, then keep still.")
