"""Proving a set-up: what a camera really gives, and whether the tracker keeps up."""

import threading
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Seconds
from lipwise.core.face.landmarks import head_axes
from lipwise.core.reading.feed import ENDED, Feed, Sight
from lipwise.core.reading.reader import Reader
from lipwise.core.video.frames import Source

_PATIENCE: Seconds = 60.0


@dataclass(frozen=True)
class Checkup:
    fault: str = ""
    size: tuple[int, int] = (0, 0)
    frame_rate: float = 0.0
    dropped: float = 0.0  # shares of the frames
    with_face: float = 0.0
    delay: Seconds = 0.0  # the median
    hint: str = ""
    intervals: tuple[
        Seconds, ...
    ] = ()  # between frames: the least, median, 95th percentile and most
    face_width: float = 0.0  # the median, in pixels


def check_source(source: Source, reader: Reader, duration: Seconds) -> Checkup:
    """Watch through the live loop itself."""
    sights: list[Sight] = []
    delays: list[Seconds] = []
    faults: list[str] = []
    size, done = [0, 0], threading.Event()

    def deliver(sight: Sight) -> None:
        if sight.fault:
            faults.append(sight.fault)
        elif not done.is_set():
            sights.append(sight)
            delays.append(time.perf_counter() - sight.time)
            size[:] = feed.picture[0].shape[1::-1] if feed.picture else size
        if faults or sight.time - sights[0].time >= duration:
            done.set()

    def fail(error: Exception) -> None:
        faults.append(str(error))
        done.set()

    feed = Feed(deliver, fail)
    feed.reader = reader
    feed.play(source)
    done.wait(_PATIENCE + duration)
    feed.close()
    if len(sights) < 2 or set(faults[:1]) - {ENDED}:
        return Checkup(next(iter(faults), "No frames came."))
    widths = [np.linalg.norm(head_axes(s.mouth.landmarks)[0]) for s in sights if s.mouth]
    total = len(sights) + feed.dropped
    return Checkup(
        size=(size[0], size[1]),
        frame_rate=(total - 1) / (sights[-1].time - sights[0].time),
        dropped=feed.dropped / total,
        with_face=sum(sight.mouth is not None for sight in sights) / len(sights),
        delay=sorted(delays)[len(delays) // 2],
        hint=Counter(sight.guidance.hint for sight in sights).most_common(1)[0][0],
        intervals=tuple(
            np.percentile(np.diff([s.time for s in sights]), [0, 50, 95, 100]).tolist()
        ),
        face_width=float(np.median(widths or 0)),
    )
