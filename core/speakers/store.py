"""The folder of speakers. Each has a folder with a made-up name, so that theirs stays text."""

import contextlib
import os
import time
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from lipwise.core.errors import InputError
from lipwise.core.files import write_file, writing_to
from lipwise.core.speakers.folder import DiskFolder, locked
from lipwise.core.speakers.scratch import scratch, sweep
from lipwise.core.speakers.speaker import (
    DEMO,
    PROFILE,
    DemoSpeaker,
    Profile,
    Speaker,
    checked_name,
    parsed_json,
)


def home() -> Path:
    return Path(os.environ.get("LIPWISE_HOME") or platformdirs.user_data_path("lipwise", False))


@dataclass(frozen=True)
class Listed:
    """A speaker that may yet fail to open. One whose name is lost goes by its folder's."""

    name: str
    path: Path


class _DemoNotes(DiskFolder):
    """Made only when there is something to keep."""

    def write(self, files: Mapping[str, bytes]) -> None:
        _make(self.path)
        super().write(files)


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root or home()
        self._speakers = self.root / "speakers"

    def listed(self) -> list[Listed]:
        """By name, without the demo speaker."""
        # A replacement that was cut short leaves two of a name, and the newer stands.
        newest = {_key(entry.name): entry for entry in self._entries()}
        return [entry for _, entry in sorted(newest.items())]

    def names(self) -> list[str]:
        return [entry.name for entry in self.listed()]

    def has(self, name: str) -> bool:
        return _key(name) in map(_key, [DEMO, *self.names()])

    def demo(self) -> DemoSpeaker:
        return DemoSpeaker(_DemoNotes(self.root / DEMO))

    def open(self, name: str) -> Speaker:
        if _key(name) == DEMO:
            return self.demo()
        entry = self._find(name)
        return Speaker(DiskFolder(entry.path), f"The speaker {entry.name!r}")

    def check_writable(self) -> None:
        with self.scratch() as work:
            write_file(work / "probe", bytes(1_000_000))

    def scratch(self) -> contextlib.AbstractContextManager[Path]:
        _make(self._speakers)
        return scratch(self._speakers)

    def tidy(self) -> None:
        """Clear away what a killed program left, where the disk allows."""
        if any(self._speakers.glob(".*-*/")):
            with contextlib.suppress(InputError):
                sweep(self._speakers)

    def check_free(self, name: str, *, replace: bool = False, remedy: str = "") -> str:
        name = checked_name(name)
        if _key(name) == DEMO:
            raise InputError(f"{DEMO!r} is the bundled speaker. Choose another name.")
        if self.has(name) and not replace:
            raise InputError(f"The speaker {name!r} exists. Choose another name{remedy}.")
        return name

    @contextlib.contextmanager
    def creating(self, profile: Profile, *, replace: bool = False) -> Iterator[Speaker]:
        """A speaker who appears, and replaces any other, only once the block has ended well."""
        self.check_free(profile.name, replace=replace)
        with self.scratch() as work:
            _make((folder := DiskFolder(work / "speaker")).path)
            folder.write({PROFILE: profile.to_bytes()})
            yield Speaker(folder)
            with locked(self._speakers):
                self.check_free(profile.name, replace=replace)
                older = self._all_named(profile.name)
                # The clock may have been put back, and the newer must sort last.
                last = max((int(p.name[:20]) for p in older if p.name[:20].isdecimal()), default=0)
                number = f"{max(time.time_ns(), last + 1):020d}-{os.getpid()}"
                folder.path = folder.path.rename(self._speakers / number)
                self._erase(older)

    def create(self, profile: Profile, *, replace: bool = False) -> Speaker:
        with self.creating(profile, replace=replace) as speaker:
            return speaker

    def rename(self, old: str, new: str) -> None:
        _make(self._speakers)
        with locked(self._speakers):
            speaker, new = self.open(old), self.check_free(new, replace=_key(old) == _key(new))
            self._erase(self._all_named(old)[:-1])
            speaker.update(name=new)

    def remove(self, name: str) -> None:
        if _key(name) == DEMO:
            raise InputError(f"{DEMO!r} is the bundled speaker, and cannot be erased.")
        _make(self._speakers)
        with locked(self._speakers):
            # First, since a killed import may be all that there is of them.
            sweep(self._speakers)
            self._find(name)
            self._erase(self._all_named(name))

    def _entries(self) -> Iterator[Listed]:
        for path in sorted(self._speakers.glob("[!.]*/")):
            match parsed_json(DiskFolder(path).read(PROFILE)):
                case {"name": str(name)}:
                    yield Listed(name, path)
                case _:
                    yield Listed(path.name, path)

    def _all_named(self, name: str) -> list[Path]:
        return [entry.path for entry in self._entries() if _key(entry.name) == _key(name)]

    def _find(self, name: str) -> Listed:
        for entry in self.listed():
            if _key(entry.name) == _key(name):
                return entry
        known = ", ".join([*self.names()[:10], DEMO])
        raise InputError(f"There is no speaker {name!r}. Enrol them, or use one of: {known}.")

    def _erase(self, paths: list[Path]) -> None:
        """Hide first, and the newest last, so that a kill leaves no half speaker or older one."""
        for path in paths:
            path.rename(path.with_name(f".old-{path.name}"))
        sweep(self._speakers)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _make(path: Path) -> None:
    with writing_to(path):
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.mkdir(mode=0o700, exist_ok=True)
