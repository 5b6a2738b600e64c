"""Frames from a video file or a folder of pictures, each with its true time."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import av
from av.container import InputContainer
from av.video import VideoFrame

from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.errors import InputError
from lipwise.core.video.decoding import decoded, picture_of
from lipwise.core.video.frames import Frame

MAX_PIXELS = 8192 * 4320
_USUAL_RATE = 25.0
_PICTURES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm")
# A header's duration may be out by this much.
_SLACK: Seconds = 0.5


@dataclass(frozen=True)
class Excerpt:
    """A video, or a stretch of it. Only a folder of pictures needs `fps`."""

    path: Path
    start: Seconds = 0.0
    end: Seconds = math.inf
    fps: float | None = None

    def __str__(self) -> str:
        is_whole = (self.start, self.end) == (0, math.inf)
        return f"{self.path}" + f" from {self.start:g} s" * (not is_whole)


class VideoFile:
    """Its frames are upright, with rising times that start near zero.

    Whatever could not be read is in `faults` afterwards.
    """

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.path, self._fps = path, fps
        self.faults: dict[str, InputError] = {}
        self._pictures = _numbered(path, fps) if path.is_dir() else []
        self.duration: Seconds = len(self._pictures) / (fps or 1)  # as its header says
        if not self._pictures:
            with _opened(path) as container:
                self.duration = _duration(container)

    def __iter__(self) -> Iterator[Frame]:
        return (Frame(time, picture()) for time, picture in self.since(0.0))

    def since(self, start: Seconds) -> Iterator[tuple[Seconds, Callable[[], Pixels]]]:
        """From `start` or before. A picture is converted only when it is asked for."""
        if self._pictures:
            yield from self._folder(start)
            return
        # Some containers can only be sought roughly, and some not at all.
        for target in (start - 1, start - 4, start - 15, 0.0):
            frames = self._decoded(target)
            first = next(frames, None)
            if target <= 0 or (first and first[0] <= start):
                break
        if first is None:
            raise _unreadable(self.path)
        yield first
        yield from frames

    def _decoded(self, target: Seconds) -> Iterator[tuple[Seconds, Callable[[], Pixels]]]:
        with _opened(self.path) as container:
            stream, last = container.streams.video[0], -math.inf
            rate = float(stream.average_rate or stream.guessed_rate or 0)
            interval = 1 / (rate if 1 <= rate <= 1000 else _USUAL_RATE)
            origin, unit, shift = stream.start_time or 0, float(stream.time_base or 0), 0.0

            def on_damage() -> None:
                # What comes before the first key frame cannot be decoded, and is no damage.
                if last > -math.inf:
                    self._fault("damage", f"a frame near {last:.1f} s is damaged. Copy it again.")

            try:
                if target > 0 and unit:
                    container.seek(origin + int(target / unit), stream=stream)
                for frame in decoded(container, stream, on_damage):
                    stamp = -math.inf if frame.pts is None else (frame.pts - origin) * unit
                    if last == -math.inf == stamp and target > 0:
                        return
                    # Frames may be unstamped, and times start again where recordings were joined.
                    if -math.inf < stamp + shift < last - _SLACK:
                        shift = last + interval - stamp
                    last = max(0, stamp + shift if stamp + shift > last else last + interval)
                    yield last, partial(picture_of, _checked(frame, self.path), stream)
            except av.FFmpegError:
                on_damage()
            if -math.inf < last < self.duration - _SLACK - 3 * interval:
                self.faults.pop("damage", None)
                text = f"the file stops at {last:.1f} of its {self.duration:.1f} s. Copy it again."
                self._fault("end", text)

    def _folder(self, start: Seconds) -> Iterator[tuple[Seconds, Callable[[], Pixels]]]:
        for number, file in self._pictures:
            if (time := number / (self._fps or 1)) >= start - 1:
                try:
                    with _opened(file) as container:
                        stream = container.streams.video[0]
                        frame = _checked(next(container.decode(stream)), file)
                        yield time, partial(picture_of, frame, stream)
                except InputError, av.FFmpegError, StopIteration:
                    self._fault("damage", f"{file.name} is damaged. Copy it again.")

    def _fault(self, kind: str, text: str) -> None:
        self.faults.setdefault(kind, InputError(f"{self.path}: {text} The rest was read."))


def _opened(path: Path) -> InputContainer:
    if not path.is_file():
        raise InputError(f"{path}: there is no such video. Check the path.")
    if path.stat().st_size == 0:
        raise InputError(f"{path}: the file is empty. Record or copy it again.")
    try:
        # A playlist in a video's clothing must not reach the network, nor a name be a pattern.
        options = {"protocol_whitelist": "file", "pattern_type": "none"}
        container = av.open(f"file:{path.absolute()}", options=options)
    except av.FFmpegError, OSError:
        raise _unreadable(path) from None
    streams = container.streams.video
    if not streams or streams[0].codec_context is None:
        container.close()
        raise _unreadable(path)
    _checked(streams[0].codec_context, path)
    # Videos are already spread over the cores.
    streams[0].codec_context.thread_count = 1
    return container


def _checked[T: (VideoFrame, av.VideoCodecContext)](picture: T, path: Path) -> T:
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(f"{path}: the picture is larger than 8K. Scale the video down.")
    return picture


def _unreadable(path: Path) -> InputError:
    return InputError(f"{path}: no pictures can be read from it. Check that it is a whole video.")


def _duration(container: InputContainer) -> Seconds:
    """Of the pictures, since the sound may go on longer. Zero if it is not known."""
    stream = container.streams.video[0]
    rate, unit = stream.average_rate, stream.time_base or 0
    if container.format.name == "avi" and stream.frames and rate:
        return float(stream.frames / rate)
    if stream.duration:
        return float(stream.duration * unit)
    if tagged := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        end = 3600 * int(tagged[1]) + 60 * int(tagged[2]) + float(tagged[3])
        return end - float((stream.start_time or 0) * unit)
    return 0.0 if container.streams.audio else (container.duration or 0) / av.time_base


def _numbered(folder: Path, fps: float | None) -> list[tuple[int, Path]]:
    """A missing number is a dropped frame."""
    found: dict[int, Path] = {}
    for file in sorted(folder.glob("[!.]*")):
        if file.suffix.lower() in _PICTURES:
            numbers = re.findall(r"[0-9]{1,15}", file.stem)
            if not numbers or found.setdefault(int(numbers[-1]), file) != file:
                raise InputError(f"{file}: it has no number of its own. Move it out, or rename it.")
    if not found:
        raise InputError(f"{folder}: this folder has no pictures. Name a video.")
    if not (fps and 1 <= fps <= 1000):
        raise InputError(f"{folder}: pictures do not say their rate. Give --fps, from 1 to 1,000.")
    first = min(found)
    step = math.gcd(*(number - first for number in found)) or 1
    return [((number - first) // step, found[number]) for number in sorted(found)]
