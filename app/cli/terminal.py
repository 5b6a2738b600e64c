"""Messages and progress bars. They go to standard error, and results to standard output."""

import contextlib
import faulthandler
import os
import sys
from collections.abc import Iterator

import click

from lipwise.core.errors import without_secrets
from lipwise.core.progress import Progress, Report


def hide_native_logs() -> None:
    """MediaPipe, FFmpeg and Qt write their chatter to descriptor 2. Python keeps a copy of it."""
    if sys.stderr is None or os.environ.get("LIPWISE_DEBUG"):
        return
    # A Windows console takes Unicode only through its own handle, so that is left alone.
    if sys.platform == "win32" and sys.stderr.isatty():
        os.environ.update(GLOG_minloglevel="3", TF_CPP_MIN_LOG_LEVEL="3", OPENCV_LOG_LEVEL="OFF")
        return
    sys.stderr = os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace")
    faulthandler.enable(sys.stderr)
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)


def printable(text: object) -> str:
    """One line, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in str(text))


def complain(message: object) -> None:
    click.echo(f"lipwise: {without_secrets(printable(message))}", err=True)


def say(message: object) -> None:
    click.echo(printable(message), err=True)


@contextlib.contextmanager
def progress_bar() -> Iterator[Report]:
    """A bar that shows only on a terminal, and only once there is something to report."""
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    stage = TextColumn("{task.description}", markup=False)
    columns = stage, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Bar(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=1.0, visible=False)

        def report(progress: Progress) -> None:
            bar.update(task, description=progress.stage, completed=progress.fraction, visible=True)

        yield report
