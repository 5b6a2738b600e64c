"""Step 3: live advice on the picture. It never stands in the way."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import button, card, column, label, row
from lipwise.app.widgets.words import Words
from lipwise.app.window.live import Live
from lipwise.core.reading.feed import Sight


class CameraCheck(QWidget):
    passed = Signal()
    backed = Signal()

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.lines = [Words("Waiting for the camera", "quiet", share=0.32) for _ in range(4)]
        self.next = button("Next: two practice prompts", self.passed.emit, "main")
        advice = label(
            "Sit as you will when being read. Each take starts when your lips move, and ends when "
            "they are still. If you prefer, hold the space bar while you speak."
        )
        checks = card(*((line, 1) for line in self.lines), advice, margin=18)
        self.setLayout(
            column(
                label("Can it see you?", "title"),
                (row((CameraView(live), 3), (checks, 2)), 1),
                row(button("Back", self.backed.emit), None, self.next),
            )
        )
        live.sighted.connect(self._on_sight)

    def showEvent(self, event: QShowEvent) -> None:
        self.next.setFocus()

    def _on_sight(self, sight: Sight) -> None:
        if not self.isVisible() or sight.fault:
            return
        found = sight.guidance
        fine = (
            "Good distance",
            "Facing the camera",
            "Enough light",
            f"{sight.frame_rate:.0f} frames a second",
        )
        for line, advice, good in zip(
            self.lines, (found.distance, found.pose, found.light, found.rate), fine, strict=True
        ):
            line.say(f"✗ {advice}" if advice else f"✓ {good}", "text" if advice else "good")
