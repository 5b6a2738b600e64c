"""Work in progress that holds mouth pictures, and clearing away what a killed program left."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from lipwise.core.files import write_file
from lipwise.core.speakers.folder import LOCK, locked

_OUTSIDE = "outside"


@contextlib.contextmanager
def scratch(speakers: Path) -> Iterator[Path]:
    """A hidden folder. Its lock is held while it is in use, and so dies with its program."""
    path = speakers / f".new-{uuid.uuid4().hex}"
    try:
        with contextlib.ExitStack() as stack:
            with locked(speakers):
                path.mkdir(0o700)
                stack.enter_context(locked(path))
            yield path
    finally:
        sweep(speakers)


def part_in(folder: Path, work: Path) -> Path:
    """A name for a half-written file in any `folder`, which is cleared away with `work`."""
    write_file(work / _OUTSIDE, os.fsencode(folder), private=True)
    return folder / work.name


def sweep(speakers: Path) -> None:
    with locked(speakers):
        for path in (*speakers.glob(".new-*/"), *speakers.glob(".old-*/")):
            with contextlib.suppress(Timeout):
                with FileLock(path / LOCK, timeout=0, mode=0o600), contextlib.suppress(OSError):
                    (Path(os.fsdecode((path / _OUTSIDE).read_bytes())) / path.name).unlink()
                shutil.rmtree(path)
        for path in speakers.glob("*/.staged"):
            shutil.rmtree(path)
