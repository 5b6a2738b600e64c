"""Plain functions, run off the UI thread."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from lipwise.app.window.log import log_path
from lipwise.core.errors import InputError
from lipwise.core.progress import Cancelled, Progress, Report, ignore

T = TypeVar("T")


def message_for(error: BaseException) -> str:
    """Bad input speaks for itself. Anything else is a fault of ours, and goes in the log."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("lipwise").error("Unexpected error", exc_info=error)
    return (
        f"Something went wrong ({type(error).__name__}: {error}). The details are in {log_path()}"
    )


class Worker(QObject):
    """Runs one job at a time: starting another cancels the last, whose results are dropped."""

    failed = Signal(str)
    _posted = Signal(object, object, object)

    def __init__(self, parent: QObject, on_failure: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._job: threading.Event | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.failed.connect(on_failure)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        work: Callable[[Report], T],
        on_done: Callable[[T], object] = lambda result: None,
        on_progress: Report = ignore,
        *,
        background: bool = False,
    ) -> None:
        """`work` is cancelled at its next report. A `background` job gives way to the camera."""
        self.cancel()
        cancelled = self._job = threading.Event()

        def report(progress: Progress) -> None:
            if cancelled.is_set():
                raise Cancelled
            self._posted.emit(cancelled, on_progress, [progress])

        def finish(callback: Callable[[Any], object], value: object) -> None:
            self._job = None
            callback(value)

        def run() -> None:
            # Only Linux lowers one thread, and those that it starts, rather than the process.
            if background and sys.platform == "linux":
                os.nice(10)
            try:
                outcome: list[object] = [on_done, work(report)]
            except Cancelled:
                return
            except Exception as error:
                outcome = [self.failed.emit, message_for(error)]
            if not cancelled.is_set():
                self._posted.emit(cancelled, finish, outcome)

        threading.Thread(target=run, name="work", daemon=True).start()

    def cancel(self) -> None:
        if self._job:
            self._job.set()
        self._job = None

    def _deliver(
        self, job: threading.Event, callback: Callable[..., object], values: list[object]
    ) -> None:
        if not job.is_set():
            callback(*values)
