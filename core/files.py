"""Writing a file whole or not at all."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from lipwise.core.errors import InputError


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Free some space, or choose a folder that you may write to."
        ) from None


@contextlib.contextmanager
def replacing(path: Path, *, private: bool = False, part: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place once it is whole, and otherwise vanishes."""
    with writing_to(path):
        path = path.resolve()
        part = part or path.parent / f".part-{uuid.uuid4().hex}"
        mode = 0o600 if private else path.stat().st_mode & 0o777 if path.exists() else 0o666
        try:
            with open(part, "xb", opener=partial(os.open, mode=mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_file(path: Path | str, data: bytes | str, *, private: bool = False) -> None:
    with replacing(Path(path), private=private) as file:
        file.write(data.encode() if isinstance(data, str) else data)
