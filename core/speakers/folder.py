"""Where a speaker's files live: on disk, for their owner only, or in memory for a guest."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from lipwise.core.errors import InputError

_LOCK_SECONDS = 10


class Folder(Protocol):
    def names(self) -> list[str]: ...
    def read(self, name: str) -> bytes | None: ...
    def write(self, name: str, data: bytes) -> None: ...
    def delete(self, name: str) -> None: ...
    def locked(self) -> contextlib.AbstractContextManager[None]: ...


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a message."""
    try:
        yield
    except Timeout:
        raise InputError(f"{path}: another Lipwise is changing it. Try again soon.") from None
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Free some space, or choose a folder that you may write to."
        ) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private file that takes `path`'s place once it is whole, and otherwise vanishes."""
    with writing_to(path):
        handle, name = tempfile.mkstemp(prefix=".part-", dir=path.parent)
        try:
            try:
                yield Path(name)
                os.fsync(handle)
            finally:
                os.close(handle)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)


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
        with replacing(self.path / name) as part:
            part.write_bytes(data)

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
