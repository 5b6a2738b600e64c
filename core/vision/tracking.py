"""Track whole video files, several at a time."""

import os
import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from lipwise.core.errors import InputError
from lipwise.core.units import Seconds
from lipwise.core.vision.take import MAX_TAKE, Mouth, Take
from lipwise.core.vision.tracker import Tracker
from lipwise.core.vision.video import VideoFile

T = TypeVar("T")
Sighting = tuple[Seconds, Mouth | None]
_MAX_WORKERS = 8


def track_video(video: VideoFile, tracker: Tracker) -> Iterator[Sighting]:
    """Each frame's time and mouth. Ends in an `InputError` if no frame showed a face."""
    tracker.reset()
    seen = False
    for frame in video:
        mouth = tracker.track(frame.image, frame.time)
        seen = seen or mouth is not None
        yield frame.time, mouth
    if not seen:
        raise InputError(f"{video.path}: no face was found in it. Film the face from the front.")


def take_of(path: Path, sightings: Iterator[Sighting]) -> Take:
    """Gather one video's mouths into a take."""
    mouths: list[Mouth] = []
    for time, mouth in sightings:
        if time > MAX_TAKE:
            raise InputError(
                f"{path}: a take may last {MAX_TAKE:.0f} s at most. Cut it to one sentence."
            )
        if mouth:
            mouths.append(mouth)
    return Take.of(mouths)


def map_videos(
    job: Callable[[Path, Iterator[Sighting]], T], paths: Sequence[Path]
) -> Generator[T | InputError]:
    """Run `job` on each video's sightings, on every core, and yield the results in order.

    A bad video yields its error, so that the rest go on.
    """
    idle: queue.SimpleQueue[Tracker] = queue.SimpleQueue()
    closed = threading.Event()

    def until_closed(sightings: Iterator[Sighting]) -> Iterator[Sighting]:
        for sighting in sightings:
            if closed.is_set():
                raise InputError("Tracking was cancelled.")
            yield sighting

    def run(path: Path) -> T | InputError:
        try:
            video = VideoFile(path)
            try:
                tracker = idle.get_nowait()
            except queue.Empty:
                tracker = Tracker()
            try:
                return job(path, until_closed(track_video(video, tracker)))
            finally:
                idle.put(tracker)
        except InputError as error:
            return error

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS))
    try:
        yield from pool.map(run, paths)
    finally:
        closed.set()
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()
