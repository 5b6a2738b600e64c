"""Which videos say what: from a table, a master label file, or subtitles beside a video."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from lipwise.core.aliases import Seconds
from lipwise.core.corpus.labels import read_mlf
from lipwise.core.corpus.subtitles import SUFFIXES, parse_time, read_cues
from lipwise.core.errors import InputError
from lipwise.core.tables import Row, read_table
from lipwise.core.video.file import Excerpt

VIDEO_SUFFIXES = (".mp4", ".mov", ".webm", ".avi", ".mpg", ".mpeg", ".mkv", ".m4v", ".ts", ".mts")
# Subtitles follow the sound, and the lips start before it and settle after.
_AROUND_CUE: Seconds = 0.4


@dataclass(frozen=True)
class ListedVideo:
    excerpt: Excerpt
    text: str
    line: int
    speaker: str = ""

    @property
    def video(self) -> Path:
        return self.excerpt.path


def read_video_list(path: Path | str, fps: float | None = None) -> list[ListedVideo]:
    path, suffix = Path(path), Path(path).suffix.lower()
    if suffix == ".mlf":
        rows = list(_from_mlf(path))
    elif suffix in SUFFIXES:
        rows = _from_subtitles(_Files(path.parent, VIDEO_SUFFIXES, "video").beside(path), path)
    elif suffix in VIDEO_SUFFIXES:
        rows = _from_subtitles(path, _subtitles_in(path.parent).beside(path))
    else:
        rows = list(_from_table(path))
    if not rows:
        raise InputError(f"{path}: lists no videos. Add a row for each under the header.")
    return [replace(row, excerpt=replace(row.excerpt, fps=fps)) for row in rows]


def excerpt_of(path: Path, row: Row) -> Excerpt:
    where = f"{path}, line {row.line}"
    if not row["video"]:
        raise InputError(f"{where}: no video. Name one or delete the row.")
    start, end = (
        parse_time(cell, where) if (cell := row.get(column)) else usual
        for column, usual in (("start", 0.0), ("end", math.inf))
    )
    if end <= start:
        raise InputError(f"{where}: it ends at {end:g} s, and starts at {start:g}. Correct one.")
    return Excerpt(path.parent / row["video"].replace("\\", "/"), start, end)


def by_speaker(path: Path, rows: Sequence[ListedVideo], name: str) -> dict[str, list[ListedVideo]]:
    """The rows of `name`, if the list has just one speaker or they are among its several.
    Otherwise each speaker's, under `name` and their own."""
    groups: dict[str, list[ListedVideo]] = defaultdict(list)
    for row in rows:
        groups[row.speaker.casefold()].append(row)
    if len(groups) == 1:
        return {name: list(rows)}
    if unnamed := groups.get(""):
        raise InputError(f"{path}, line {unnamed[0].line}: no speaker. Name one, as other rows do.")
    for key in sorted(groups, key=len, reverse=True):
        if name.casefold() == key or name.casefold().endswith(f"-{key}"):
            return {name: groups[key]}
    return {f"{name}-{group[0].speaker}": group for group in groups.values()}


def rows_of(path: Path, name: str, fps: float | None = None) -> list[ListedVideo]:
    """One speaker's."""
    groups = by_speaker(path, read_video_list(path, fps), name)
    if name not in groups:
        some = ", ".join(rows[0].speaker for rows in list(groups.values())[:10])
        raise InputError(f"{path}: {name!r} is none of its speakers ({some}). Use one of those.")
    return groups[name]


def _from_table(path: Path) -> Iterator[ListedVideo]:
    try:
        rows = read_table(path, ("video", "text"))
    except InputError as refusal:
        yield from _with_texts_beside(path, refusal)
        return
    for row in rows:
        yield ListedVideo(excerpt_of(path, row), row["text"], row.line, row.get("speaker") or "")


def _with_texts_beside(path: Path, refusal: InputError) -> Iterator[ListedVideo]:
    """A table with no texts takes them from its own label file, or from each video's subtitles."""
    try:
        rows = read_table(path, ("video",))
    except InputError:
        raise refusal from None
    if any(row.get("text") is not None for row in rows):
        raise refusal
    labels = path.with_suffix(".mlf")
    entries = read_mlf(labels) if labels.is_file() else ()
    texts = {PurePosixPath(name).stem: text for _, name, text in entries}
    subtitles_in = cache(_subtitles_in)
    for row in rows:
        excerpt, speaker = excerpt_of(path, row), row.get("speaker") or ""
        if excerpt.path.stem in texts:
            yield ListedVideo(excerpt, texts[excerpt.path.stem], row.line, speaker)
            continue
        try:
            subtitles = subtitles_in(excerpt.path.parent).beside(excerpt.path)
        except InputError as error:
            raise (
                InputError(f"{labels}: has no {excerpt.path.stem!r}. Add it.") if texts else refusal
            ) from error
        for cue in _from_subtitles(excerpt.path, subtitles):
            if excerpt.start <= (cue.excerpt.start + cue.excerpt.end) / 2 <= excerpt.end:
                yield replace(cue, line=row.line, speaker=cue.speaker or speaker)


def _from_subtitles(video: Path, subtitles: Path) -> list[ListedVideo]:
    cues, rows = sorted(read_cues(subtitles), key=lambda cue: cue.start), []
    for before, cue, after in zip([None, *cues], cues, [*cues[1:], None], strict=False):
        if cue.end <= cue.start:
            raise InputError(f"{subtitles}, line {cue.line}: it ends before it starts. Correct it.")
        early = min(_AROUND_CUE, max(0, cue.start - before.end) / 2 if before else cue.start)
        late = min(_AROUND_CUE, max(0, after.start - cue.end) / 2 if after else math.inf)
        excerpt = Excerpt(video, cue.start - early, cue.end + late)
        rows.append(ListedVideo(excerpt, cue.text, cue.line, cue.speaker))
    return rows


def _from_mlf(path: Path) -> Iterator[ListedVideo]:
    """Each label file stands for the video of that name, in the same folder or below it."""
    videos: dict[str, list[Path]] = defaultdict(list)
    for depth in ("*", "*/*", "*/*/*"):
        for file in path.parent.glob(depth):
            if file.suffix.lower() in VIDEO_SUFFIXES:
                videos[file.stem].append(file)
    for line, name, text in read_mlf(path):
        label = PurePosixPath(name.replace("\\", "/"))
        found = videos[label.stem]
        found = [file for file in found if file.parent.name == label.parent.name] or found
        if len(found) > 1:
            raise InputError(
                f"{path}, line {line}: {len(found)} videos are named {label.stem!r}. "
                f"Say which are meant in {path.stem}.csv, under the header: video"
            )
        yield ListedVideo(Excerpt(found[0] if found else path.parent / label.stem), text, line)


class _Files:
    """A folder's files of one kind. It is listed once, however many videos ask."""

    def __init__(self, folder: Path, suffixes: Sequence[str], what: str) -> None:
        self._suffix, self._what = suffixes[0], what
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        self._without_code: dict[str, list[Path]] = defaultdict(list)
        for file in sorted(folder.glob("*")):
            if file.suffix.lower() in suffixes:
                self._by_stem[file.stem].append(file)
                self._without_code[Path(file.stem).stem].append(file)

    def beside(self, path: Path) -> Path:
        """The one of the same name, perhaps with a language's code as in talk.en.srt."""
        if not path.is_file():
            raise InputError(f"{path}: no such file. Check the name and the folder.")
        stem = path.stem
        found = self._by_stem[stem] or self._without_code[stem] + self._by_stem[Path(stem).stem]
        if len({file.stem for file in found}) != 1:
            raise InputError(
                f"{path}: no one file of {self._what} is beside it. Name one {stem}{self._suffix}"
            )
        return found[0]


def _subtitles_in(folder: Path) -> _Files:
    return _Files(folder, SUFFIXES, "subtitles")
