"""The How it was made tab: Bear & Harvey's clustering, a decision at a time."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox

from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.clustering_view import ClusteringView
from lipwise.app.widgets.controls import Bar, button, card, column, label, row
from lipwise.app.widgets.notation import reworded
from lipwise.app.widgets.words import Words
from lipwise.app.window.session import Session
from lipwise.core.recognition.model import Model
from lipwise.core.visemes.bear import Step, clustering_steps

_PLAY_MS = 1400
_OPENING = (
    "Each row is a sound that was said, and each column what it was taken for. "
    "Marks off the diagonal are confusions."
)


class MakingTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.steps: list[Step] = []
        self._shown = 0
        self._matrix = ClusteringView()
        self.reason = Words(share=0.09, bold=False)
        self.phase = label(role="heading")
        self._bar = Bar()
        self.split = QCheckBox("Keep vowels and consonants apart")
        self.split.setChecked(True)
        self.split.toggled.connect(self._on_change)
        self._timer = QTimer(self, interval=_PLAY_MS)
        self._timer.timeout.connect(lambda: self.go(self._shown + 1))
        self._play = button("Play", self._toggle)
        moves = row(
            button("Back", lambda: self.go(self._shown - 1)),
            self._play,
            button("Next", lambda: self.go(self._shown + 1), "main"),
        )
        side = card(
            self.phase, (self.reason, 1), self._bar, moves, self.split, margin=18, spacing=12
        )
        self.setLayout(row((card((self._matrix, 1)), 2), (column((side, 1)), 1)))

    def refresh(self, model: Model) -> None:
        self.steps = clustering_steps(model.confusions, split=self.split.isChecked(), relaxed=True)
        self._matrix.show_confusions(model.confusions)
        self.go(0)

    def go(self, count: int) -> None:
        """Show the first `count` decisions."""
        self._shown = min(max(count, 0), len(self.steps))
        step = self.steps[self._shown - 1] if self._shown else None
        strict, relaxed = ("B2", "B4") if self.split.isChecked() else ("B1", "B3")
        stage = (
            f"Relaxed pass, making {relaxed}"
            if step and step.relaxed
            else f"Strict pass, making {strict}"
        )
        self.phase.setText(
            f"{stage}: step {self._shown} of {len(self.steps)}" if step else "The confusion matrix"
        )
        self.reason.say(reworded(step.reason) if step else _OPENING)
        self._bar.show_share(self._shown / max(len(self.steps), 1))
        self._matrix.show_step(step)
        if self._timer.isActive() and self._shown == len(self.steps):
            self._toggle()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        else:
            self.go(self._shown % max(len(self.steps), 1) + 1)
            self._timer.start()
        self._play.setText("Pause" if self._timer.isActive() else "Play")
