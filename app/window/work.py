"""Plain functions, run off the UI thread."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from lipwise.app.window.log import log_path
from lipwise.core.errors import InputError, without_secrets
from lipwise.core.parallel import give_back_memory
from lipwise.core.progress import Cancelled, Progress, Report, ignore


def message_for(error: BaseException) -> str:
    """Bad input speaks for itself. Anything else is a fault of ours, and goes in the log."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("lipwise").error("Unexpected error", exc_info=error)
    return without_secrets(
        f"Something went wrong ({type(error).__name__}: {error}). The details are in {log_path()}"
    )


def give_way() -> None:
    """To the camera. Only Linux lowers a thread, with those that it starts, and no more."""
    if sys.platform == "linux":
        os.nice(10)


class Worker(QObject):
    """Runs one job at a time, which ends as finished, failed or cancelled, and only as one.

    Starting another cancels the last, whose results are dropped.
    """

    finished = Signal()
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()  # in any of those ways
    _posted = Signal(object, object)

    def __init__(self, parent: QObject, on_failure: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._job: threading.Event | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.failed.connect(on_failure)
        for end in (self.finished, self.failed, self.cancelled):
            end.connect(self.ended)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start[T](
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
            self._posted.emit(cancelled, partial(on_progress, progress))

        def finish(result: T) -> None:
            self._job = None
            self.finished.emit()
            on_done(result)

        def fail(message: str) -> None:
            self._job = None
            self.failed.emit(message)

        def run() -> None:
            if background:
                give_way()
            try:
                end = partial(finish, work(report))
            except Cancelled:
                return
            except Exception as error:
                end = partial(fail, message_for(error))
            finally:
                give_back_memory()
            if not cancelled.is_set():
                self._posted.emit(cancelled, end)

        threading.Thread(target=run, name="work", daemon=True).start()

    def cancel(self) -> None:
        if job := self._job:
            job.set()
            self._job = None
            self.cancelled.emit()

    def _deliver(self, job: threading.Event, call: Callable[[], object]) -> None:
        if not job.is_set():
            call()
