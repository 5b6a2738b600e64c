"""Where a speaker's files live: on disk, for their owner only, or in memory for a guest."""

import contextlib
import shutil
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from lipwise.core.errors import InputError
from lipwise.core.files import write_file, writing_to

LOCK = ".lock"
_LOCK_SECONDS = 60
_STAGED, _COMMITTED = ".staged", ".committed"


class Folder(Protocol):
    def names(self) -> list[str]: ...
    def read(self, name: str) -> bytes | None: ...
    def locked(self) -> contextlib.AbstractContextManager[object]: ...
    def write(self, files: Mapping[str, bytes]) -> None:
        """All of them or none. A file with no bytes is deleted."""


@contextlib.contextmanager
def locked(parent: Path) -> Iterator[None]:
    """One lock guards all the folders in `parent`. A thread that holds it may take it again."""
    with writing_to(parent):
        lock = FileLock(parent / LOCK, _LOCK_SECONDS, mode=0o600, is_singleton=True)
        try:
            held = lock.acquire()
        except Timeout:
            raise InputError(f"{parent}: another Lipwise is busy there. Try again.") from None
        with held:
            yield


class DiskFolder:
    """New files are staged, and one rename commits them. Whoever comes next moves them in."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def names(self) -> list[str]:
        self._settle()
        return sorted(path.name for path in self.path.glob("[!.]*"))

    def read(self, name: str) -> bytes | None:
        self._settle()
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"{self.path / name}: {error.strerror}. Check who owns it.") from None

    def write(self, files: Mapping[str, bytes]) -> None:
        staged = self.path / _STAGED
        with self.locked():
            self._settle()
            shutil.rmtree(staged, ignore_errors=True)
            try:
                staged.mkdir(0o700)
                for name, data in files.items():
                    write_file(staged / name, data, private=True)
                staged.rename(self.path / _COMMITTED)
            finally:
                shutil.rmtree(staged, ignore_errors=True)
            self._settle()

    def locked(self) -> contextlib.AbstractContextManager[object]:
        return locked(self.path.parent)

    def _settle(self) -> None:
        committed = self.path / _COMMITTED
        if committed.exists():
            with self.locked():
                for file in sorted(committed.glob("*")):
                    if file.stat().st_size:
                        file.replace(self.path / file.name)
                    else:
                        (self.path / file.name).unlink(missing_ok=True)
                shutil.rmtree(committed, ignore_errors=True)


class MemoryFolder:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._lock = threading.RLock()

    def names(self) -> list[str]:
        return sorted(self._files)

    def read(self, name: str) -> bytes | None:
        return self._files.get(name)

    def write(self, files: Mapping[str, bytes]) -> None:
        with self._lock:
            self._files = {name: data for name, data in {**self._files, **files}.items() if data}

    def locked(self) -> contextlib.AbstractContextManager[object]:
        return self._lock
