"""Training in the background."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from lipwise.app.window.work import Worker, give_way
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.speakers.updating import retraining

# Corrections come in runs, so training waits for a lull.
_LULL_MS = 45_000


class Training(Worker):
    progressed = Signal(object)
    trained = Signal(object, object)  # the latest model, and the best recogniser so far

    def __init__(self, parent: QObject, tell: Callable[[str], None]) -> None:
        super().__init__(parent, tell)
        self.lull = QTimer(self, singleShot=True, interval=_LULL_MS)

    def begin(
        self, speaker: Speaker, *, is_awaited: bool = False, in_use: Model | None = None
    ) -> None:
        def work(report: Report) -> None:
            for latest, best in retraining(speaker, report, in_use=in_use):
                report(Progress("Ready", 1.0, (latest, Recogniser(best))))
                if is_awaited:
                    give_way()

        self.start(work, on_progress=self._on_progress, background=not is_awaited)

    def cancel(self) -> None:
        self.lull.stop()
        super().cancel()

    def _on_progress(self, progress: Progress) -> None:
        self.progressed.emit(progress)
        if isinstance(progress.result, tuple):
            self.trained.emit(*progress.result)
