"""A speaker as one file: a zip of their profile, takes and maps. The model is made anew."""

import contextlib
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.files import replacing
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.speakers.archive import ZIP_FAULTS, is_plain
from lipwise.core.speakers.scratch import part_in
from lipwise.core.speakers.speaker import MAX_MAPS, PROFILE, Profile, Speaker, parsed_json
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.take_file import MAX_TAKE_BYTES, decoded
from lipwise.core.training.trainer import MAX_TAKES
from lipwise.core.visemes.viseme_map import VisemeMap

SUFFIX = ".lipwise"
MAX_IMPORT_BYTES = 3_000_000_000
_MEMBER = re.compile(r"speaker\.json|map-[0-9a-f]{16}\.json|take-([0-9]{20}-[0-9a-f]{12})\.npz")


def export_speaker(store: Store, name: str, path: Path, warn: Callable[[InputError], None]) -> None:
    """Only an earlier export is replaced. A damaged take is left out, and passed to `warn`."""
    speaker = store.open(name)
    if speaker.read_only:
        raise InputError(f"{speaker.name!r} comes with Lipwise, and has no takes to export.")
    if path.exists():
        try:
            exported_name(path)
        except InputError:
            raise InputError(
                f"{path} exists, and is not an exported speaker. Choose another name."
            ) from None
    with speaker.folder.locked():
        speaker.refresh()
        names = filter(_MEMBER.fullmatch, speaker.folder.names())
        members = {each: speaker.folder.read(each) or b"" for each in names}
    for each, data in list(members.items()):
        try:
            if each.startswith("take-"):
                decoded(each, data)
        except ValueError:
            warn(InputError(f"{speaker.name}: {each} is damaged, and is left out of the export."))
            del members[each]
    with store.scratch() as work:
        part = part_in(path.resolve().parent, work)
        with replacing(path, private=True, part=part) as file, zipfile.ZipFile(file, "w") as zipped:
            for member, data in members.items():
                zipped.writestr(member, data)


def exported_name(path: Path) -> str:
    with _opened(path) as archive:
        return Profile.from_bytes(archive.read(PROFILE), path).name


def import_speaker(
    store: Store,
    path: Path,
    *,
    name: str | None = None,
    overwrite: bool = False,
    report: Report = ignore,
) -> Speaker:
    """Every member is parsed and written afresh, under a name that Lipwise chooses."""
    with _opened(path) as archive:
        profile, files = Profile.from_bytes(archive.read(PROFILE), path), archive.namelist()
        name = store.check_free(name or profile.name, replace=overwrite, remedy=", or replace them")
        with store.creating(replace(profile, name=name), replace=overwrite) as speaker:
            unpacked = 0
            for done, file in enumerate(files):
                report(Progress("Importing", done / len(files)))
                if not (member := _MEMBER.fullmatch(file)):
                    raise ValueError(f"it holds {file[:60]!r}")
                if member[1]:
                    recording = decoded(member[1], archive.read(file))
                    if (unpacked := unpacked + recording.take.patches.nbytes) > MAX_IMPORT_BYTES:
                        raise _too_large(path)
                    speaker.update(add=[recording])
                elif file != PROFILE:
                    data = parsed_json(archive.read(file))
                    speaker.save_map(VisemeMap.from_json(data, origin=str(path)))
            return speaker


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the name and the folder.")
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            if len(sizes) > MAX_TAKES + MAX_MAPS + 1 or sum(sizes) > MAX_IMPORT_BYTES:
                raise _too_large(path)
            if max(sizes, default=0) > MAX_TAKE_BYTES or not is_plain(archive):
                raise _too_large(path)
            yield archive
    except (*ZIP_FAULTS, KeyError) as error:
        raise InputError(
            f"{path}: not a whole Lipwise speaker ({error}). Export it again."
        ) from None


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: over the limit of {MAX_TAKES:,} takes, {MAX_TAKE_BYTES // 10**6} MB a take or "
        f"{MAX_IMPORT_BYTES // 10**9} GB in all. Export a smaller speaker."
    )
