"""Track whole video files, several at a time."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from lipwise.core.aliases import Seconds
from lipwise.core.errors import InputError
from lipwise.core.face.take import MAX_TAKE, Mouth, Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.parallel import settled_pool
from lipwise.core.progress import Cancelled, Progress, Report, ignore
from lipwise.core.video.file import Frame, VideoFile

TrackedFrame = tuple[Seconds, Mouth | None]
_POLL: Seconds = 0.2
_MAX_TAKE_FRAMES = 15_000


def track_frames(frames: Iterable[Frame], tracker: Tracker) -> Iterator[TrackedFrame]:
    tracker.reset()
    return ((frame.time, tracker.track(frame.image, frame.time)) for frame in frames)


def take_of(path: Path, tracked: Iterator[TrackedFrame]) -> Iterator[Take]:
    """One video's mouths as a take."""
    mouths: list[Mouth] = []
    for time, mouth in tracked:
        if time > MAX_TAKE or len(mouths) > _MAX_TAKE_FRAMES:
            raise InputError(
                f"{path}: a take may last {MAX_TAKE:.0f} s at most. Cut it to one sentence."
            )
        if mouth:
            mouths.append(mouth)
    yield Take.of(mouths)


def each_video[T](
    job: Callable[[Path, Iterator[TrackedFrame]], Iterable[T]],
    videos: Sequence[Path],
    warn: Callable[[InputError], None],
    report: Report = ignore,
) -> Iterator[tuple[int, T]]:
    """Run `job` on each video's tracked frames, on every core. Yields (index, result) in order.

    A bad video is passed to `warn`, and the rest go on. If all are bad, that is one error.
    """
    idle: queue.SimpleQueue[Tracker] = queue.SimpleQueue()
    outputs: list[queue.SimpleQueue[list[T]]] = [queue.SimpleQueue() for _ in videos]
    shares = np.zeros(len(videos))
    closed = threading.Event()

    def follow(index: int, video: VideoFile, tracker: Tracker) -> Iterator[TrackedFrame]:
        seen = False
        for time, mouth in track_frames(video, tracker):
            if closed.is_set():
                raise Cancelled
            seen, shares[index] = seen or mouth is not None, time / max(video.duration, time, 0.1)
            yield time, mouth
        if not seen:
            raise InputError(
                f"{video.path}: no face was found in it. Film the face from the front."
            )

    def run(index: int) -> None:
        tracker = None
        try:
            video = VideoFile(videos[index])
            try:
                tracker = idle.get_nowait()
            except queue.Empty:
                tracker = Tracker()
            for result in job(video.path, follow(index, video, tracker)):
                outputs[index].put([result])
        finally:
            if tracker:
                idle.put(tracker)
            shares[index] = 1.0
            outputs[index].put([])

    def results(index: int) -> Iterator[T]:
        while True:
            report(Progress("Tracking the lips", float(shares.mean())))
            try:
                if not (output := outputs[index].get(timeout=_POLL)):
                    return
                yield from output
            except queue.Empty:
                continue

    pool = settled_pool(len(videos))
    faults: list[InputError] = []
    any_good = False
    try:
        for index, future in enumerate([pool.submit(run, i) for i in range(len(videos))]):
            yield from ((index, result) for result in results(index))
            try:
                future.result()
                any_good = True
            except InputError as fault:
                faults.append(fault)
            while any_good and faults:
                warn(faults.pop(0))
    finally:
        closed.set()
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()
    if faults:
        others = f" (All {len(faults)} videos failed.)" if len(faults) > 1 else ""
        raise InputError(f"{faults[0]}{others}")
