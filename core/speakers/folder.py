"""Where a speaker's files live: on disk, for their owner only, or in memory for a guest."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from filelock import FileLock

from lipwise.core.errors import InputError
from lipwise.core.files import write_file, writing_to

_LOCK_SECONDS = 10


class Folder(Protocol):
    def names(self) -> list[str]: ...
    def read(self, name: str) -> bytes | None: ...
    def write(self, name: str, data: bytes) -> None: ...
    def delete(self, name: str) -> None: ...
    def locked(self) -> contextlib.AbstractContextManager[None]: ...


class DiskFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def names(self) -> list[str]:
        return sorted(path.name for path in self.path.glob("[!.]*"))

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"{self.path / name}: {error.strerror}. Check who owns it.") from None

    def write(self, name: str, data: bytes) -> None:
        write_file(self.path / name, data, private=True)

    def delete(self, name: str) -> None:
        with writing_to(self.path):
            (self.path / name).unlink(missing_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with writing_to(self.path), FileLock(self.path / ".lock", _LOCK_SECONDS, mode=0o600):
            yield


class MemoryFolder:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def names(self) -> list[str]:
        return sorted(self._files)

    def read(self, name: str) -> bytes | None:
        return self._files.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def delete(self, name: str) -> None:
        self._files.pop(name, None)

    def locked(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()
