"""Track video files and stretches of them, several at a time."""

import math
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.errors import InputError
from lipwise.core.face.speaking import still_faces
from lipwise.core.face.take import MAX_TAKE, Mouth, Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.parallel import give_back_memory, settled_pool
from lipwise.core.progress import Cancelled, Progress, Report, ignore
from lipwise.core.video.file import Excerpt, VideoFile
from lipwise.core.video.frames import Frame

TrackedFrame = tuple[Seconds, Mouth | None]
_POLL: Seconds = 0.2
_MAX_TAKE_FRAMES = 15_000
# Stretches that follow each other are decoded in one pass, of up to this length. The passes share
# the cores, and each has only the way from its key frame to decode twice.
_PASS: Seconds = 90.0
_SKIPPABLE: Seconds = 15.0
_ROUNDING: Seconds = 1e-3


def track_frames(frames: Iterable[Frame], tracker: Tracker) -> Iterator[TrackedFrame]:
    tracker.reset()
    return ((frame.time, tracker.track(frame.image, frame.time)) for frame in frames)


def take_of(excerpt: Excerpt, tracked: Iterator[TrackedFrame]) -> Iterator[Take]:
    """One video's mouths as a take."""
    mouths: list[Mouth] = []
    for time, mouth in tracked:
        if time - excerpt.start > MAX_TAKE or len(mouths) > _MAX_TAKE_FRAMES:
            raise InputError(
                f"{excerpt}: a take may last {MAX_TAKE:.0f} s at most. Cut it to one sentence."
            )
        if mouth:
            mouths.append(mouth)
    yield Take.of(mouths)


class _Pass:
    """One opening of a video, from which stretches are taken in order."""

    def __init__(self, first: Excerpt) -> None:
        self.video = VideoFile(first.path, first.fps)
        self._frames = self.video.since(first.start)
        self._ahead: list[tuple[Seconds, Callable[[], Pixels]]] = []

    def frames(self, excerpt: Excerpt) -> Iterator[Frame]:
        ahead, self._ahead = self._ahead, []
        for time, picture in chain(ahead, self._frames):
            if time >= excerpt.end - _ROUNDING:
                self._ahead = [(time, picture)]
                return
            if time >= excerpt.start - _ROUNDING:
                yield Frame(time, picture())

    def tracked(self, excerpt: Excerpt, tracker: Tracker) -> Iterator[TrackedFrame]:
        frames, seen = self.frames(excerpt), False
        if (first := next(frames, None)) is None:
            raise InputError(f"{excerpt}: the video has no frames there. Check the times.")
        still = still_faces(first, self.video, excerpt.end, tracker)
        tracker.reset(avoiding=still)
        for frame in chain([first], frames):
            mouth = tracker.track(frame.image, frame.time)
            seen |= mouth is not None
            yield frame.time, mouth
        if not seen:
            raise InputError(f"{excerpt}: no face was found in it. Film the face from the front.")


def _passes(excerpts: Sequence[Excerpt]) -> list[list[int]]:
    passes: list[list[int]] = []
    latest: dict[Path, list[int]] = {}
    for index in sorted(range(len(excerpts)), key=lambda i: excerpts[i].start):
        here, run = excerpts[index], latest.get(excerpts[index].path)
        gap = here.start - excerpts[run[-1]].end if run else math.inf
        if run and -_ROUNDING <= gap < _SKIPPABLE and here.start - excerpts[run[0]].start < _PASS:
            run.append(index)
        else:
            latest[here.path] = [index]
            passes.append(latest[here.path])
    return sorted(passes, key=min)


def each_video[T](
    job: Callable[[Excerpt, Iterator[TrackedFrame]], Iterable[T]],
    videos: Sequence[Path | Excerpt],
    warn: Callable[[InputError], None],
    report: Report = ignore,
) -> Iterator[tuple[int, T]]:
    """Run `job` on each video's tracked frames, on every core. Yields (index, result) in order.

    A bad or damaged video is passed to `warn`, and the rest go on. If all are bad, that is one
    error.
    """
    excerpts = [each if isinstance(each, Excerpt) else Excerpt(each) for each in videos]
    idle: queue.SimpleQueue[Tracker] = queue.SimpleQueue()
    # Each result in a list, and then an error or an empty list.
    outputs: list[queue.SimpleQueue[list[T] | Exception]] = [queue.SimpleQueue() for _ in videos]
    damage: list[list[InputError]] = [[] for _ in videos]
    shares = np.zeros(len(videos))
    closed = threading.Event()

    def follow(index: int, opened: _Pass, tracker: Tracker) -> Iterator[TrackedFrame]:
        excerpt = excerpts[index]
        length = min(excerpt.end, opened.video.duration) - excerpt.start
        for time, mouth in opened.tracked(excerpt, tracker):
            if closed.is_set():
                raise Cancelled
            shares[index] = min(1, (time - excerpt.start) / max(length, 0.1))
            yield time, mouth

    def run(indices: list[int]) -> None:
        opened, tracker = None, None
        for index in indices:
            end: list[T] | Exception = []
            try:
                opened = opened or _Pass(excerpts[index])
                tracker = tracker or _any_tracker(idle)
                for result in job(excerpts[index], follow(index, opened, tracker)):
                    outputs[index].put([result])
                damage[index] += opened.video.faults.values()
                opened.video.faults.clear()
            except Exception as error:
                end, opened = error, None
            shares[index] = 1.0
            outputs[index].put(end)
            if closed.is_set():
                break
        if tracker:
            idle.put(tracker)

    def results(index: int) -> Iterator[T]:
        while True:
            report(Progress("Tracking the lips", float(shares.mean())))
            try:
                output = outputs[index].get(timeout=_POLL)
            except queue.Empty:
                continue
            if isinstance(output, Exception):
                raise output
            if not output:
                return
            yield from output

    passes = _passes(excerpts)
    pool = settled_pool(len(passes))
    faults: list[InputError] = []
    any_good = False
    try:
        for indices in passes:
            pool.submit(run, indices)
        for index in range(len(videos)):
            try:
                yield from ((index, result) for result in results(index))
                any_good = True
            except InputError as fault:
                faults.append(fault)
            faults += damage[index]
            while any_good and faults:
                warn(faults.pop(0))
    finally:
        closed.set()
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()
        give_back_memory()
    if faults:
        others = f" (All {len(faults)} videos failed.)" if len(faults) > 1 else ""
        raise InputError(f"{faults[0]}{others}")


def _any_tracker(idle: queue.SimpleQueue[Tracker]) -> Tracker:
    try:
        return idle.get_nowait()
    except queue.Empty:
        return Tracker()
