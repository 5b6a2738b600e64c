"""Training, each stage shown as it happens."""

import math

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.clustering_view import ClusteringView
from lipwise.app.widgets.controls import Bar, card, column, label, row
from lipwise.app.widgets.mouth_view import MouthView
from lipwise.app.widgets.words import Words
from lipwise.core.lips.lip_model import N_PARAMETERS
from lipwise.core.lips.portrait import Portrait
from lipwise.core.progress import Progress
from lipwise.core.visemes.bear import Step, clustering_steps
from lipwise.core.visemes.confusions import Confusions

_TICK_MS = 60
_MODES = 3


class TrainingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.stage, self._bar = Words(), Bar()
        self._mouths = [MouthView() for _ in range(_MODES)]
        self._matrix = ClusteringView()
        self._portrait: Portrait | None = None
        self._steps: list[Step] = []
        self._ticks = 0
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        modes = card(
            label("The main ways your lips move", "heading"),
            *((mouth, 1) for mouth in self._mouths),
        )
        matrix = card(
            label("Sounds that look alike on your lips, gathering into visemes", "heading"),
            (self._matrix, 1),
        )
        self.setLayout(column((self.stage, 1), self._bar, (row((modes, 1), (matrix, 3)), 9)))

    def clear(self) -> None:
        self._timer.stop()
        self._portrait, self._steps = None, []
        self._matrix.show_confusions(None)
        for mouth in self._mouths:
            mouth.show_picture(None)
        self.show_progress(Progress("Starting", 0.0))

    def show_progress(self, progress: Progress) -> None:
        self.stage.say(progress.stage + "…" * (progress.fraction < 1))
        self._bar.show_share(progress.fraction)
        if isinstance(progress.result, Portrait):
            self._portrait = progress.result
            self._timer.start()
        elif isinstance(progress.result, Confusions):
            self._matrix.show_confusions(progress.result)
            self._steps = clustering_steps(progress.result, split=True, relaxed=False)

    def _tick(self) -> None:
        self._ticks += 1
        if self._steps:
            self._matrix.show_step(self._steps.pop(0))
        for mode, mouth in enumerate(self._mouths):
            if self._portrait and self.isVisible():
                parameters = np.zeros(N_PARAMETERS, np.float32)
                parameters[mode] = 2.5 * math.sin(self._ticks / 3)
                mouth.show_picture(self._portrait.draw(parameters, zoom=3))
