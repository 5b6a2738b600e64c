"""The live loop: one thread drains the source, and another tracks and reads its frames."""

import contextlib
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from lipwise.core.aliases import Floats, Pixels, Seconds
from lipwise.core.face.face_mesh import Square
from lipwise.core.face.film import close_up
from lipwise.core.face.guidance import Guidance, guidance
from lipwise.core.face.likeness import likeness
from lipwise.core.face.speaking import still_faces
from lipwise.core.face.take import Mouth, Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.replay import Replay, Replayed
from lipwise.core.reading.utterance import Partial, Utterance
from lipwise.core.recognition.verdict import GIVE_UP, MAX_UTTERANCE
from lipwise.core.video.camera import Camera
from lipwise.core.video.frames import Frame, Source
from lipwise.core.video.played import PlayedVideo

STALLED = "The picture has frozen. Lipwise carries on when it moves again."
ENDED = "The video has ended."
_STALL: Seconds = 1.5
_POLL: Seconds = 0.1
# Frames may come in bursts. Only when this many wait, or one has waited this long, are any dropped.
_QUEUED, _BEHIND = 12, 0.35

# Each with the time that it arrived.
_Queue = queue.Queue[tuple[Seconds, Frame | Replayed | str]]


@dataclass(frozen=True, eq=False)
class Sight:
    """What one frame showed. Times are `time.perf_counter`'s, so its age is the delay."""

    time: Seconds
    mouth: Mouth | None = None
    parameters: Floats | None = None
    guidance: Guidance = field(default_factory=Guidance)
    partial: Partial = field(default_factory=Partial)
    utterance: Utterance | None = None
    take: Take | None = None  # the utterance's frames, should the user want to correct it
    truth: tuple[str, ...] | None = None  # in a replay
    fault: str = ""
    frame_rate: float = 0.0
    likeness: Floats | None = None
    close_up: Pixels | None = None
    patch: Pixels | None = None  # in a replay


class Feed:
    """Calls `deliver` from its own thread. The newest picture waits in `picture`, and no other.

    `reader`, `holding` and `filming` may be set from any thread.
    """

    def __init__(self, deliver: Callable[[Sight], None], fail: Callable[[Exception], None]) -> None:
        self.reader: Reader | None = None
        self.holding = False  # on to one face, whoever else comes
        self.filming = False  # so each sight needs its likeness and its close-up
        self.picture: tuple[Pixels, Sight] | None = None
        self.dropped = 0
        self._deliver, self._fail = deliver, fail
        self._tracker: Tracker | None = None
        self._told: set[type] = set()
        self._sources: queue.SimpleQueue[tuple[Source | Replay, threading.Event] | None]
        self._sources = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="read", daemon=True)
        self._thread.start()

    def play(self, source: Source | Replay | None) -> None:
        self._stop.set()
        self._stop = threading.Event()
        if isinstance(source, Camera):
            source.ask_permission()
        if source:
            self._sources.put((source, self._stop))

    def close(self, patience: Seconds = 1.0) -> None:
        self.play(None)
        self._sources.put(None)
        self._thread.join(patience)

    def _serve(self) -> None:
        while job := self._sources.get():
            try:
                self._follow(*job)
            except Exception as error:
                job[1].set()
                self._fail(error)
            self.picture = None
        if self._tracker:
            self._tracker.close()

    def _drain(
        self,
        source: Source | Replay,
        stop: threading.Event,
        waiting: _Queue,
    ) -> None:
        try:
            for item in source.frames(stop):
                with contextlib.suppress(queue.Empty):
                    if waiting.full():
                        waiting.get_nowait()
                        self.dropped += 1
                waiting.put((time.perf_counter(), item))
        except Exception as error:
            self._fail(error)
        while not stop.is_set():
            with contextlib.suppress(queue.Full):
                waiting.put((time.perf_counter(), ENDED), timeout=_POLL)
                break

    def _follow(self, source: Source | Replay, stop: threading.Event) -> None:
        if stop.is_set():
            return
        waiting: _Queue = queue.Queue(_QUEUED)
        drain = threading.Thread(target=self._drain, args=(source, stop, waiting), daemon=True)
        # A camera takes a while to open and the tracker to load, so they do it together.
        if source.is_live:
            drain.start()
        if not isinstance(source, Replay):
            self._tracker = self._tracker or Tracker()
            self._tracker.reset(avoiding=self._still_faces(source))
        if self.reader:
            self.reader.flush()
            self.reader.warm_up()
        self.dropped, self._told = 0, set()
        if not source.is_live:
            drain.start()

        mouths: deque[Mouth] = deque()
        times: deque[Seconds] = deque(maxlen=30)
        item: Frame | Replayed | str = ""
        arrival = 0.0
        while not stop.is_set() and item != ENDED:
            try:
                arrival, item = waiting.get(timeout=_POLL)
                is_late = time.perf_counter() - arrival > _BEHIND
                if is_late and isinstance(item, Frame) and waiting.qsize() > 1:
                    self.dropped += 1
                    continue
            except queue.Empty:
                if not isinstance(item, Frame) or time.perf_counter() - arrival < _STALL:
                    continue
                item = STALLED
            try:
                sights = (
                    self._end(item, mouths, times)
                    if isinstance(item, str)
                    else [self._see(item, mouths, times)]
                )
            except Exception as error:
                sights = [self._recover(error, item)]
            for sight in () if stop.is_set() else sights:
                if isinstance(item, Frame):
                    self.picture = item.image, sight
                self._deliver(sight)

    def _still_faces(self, source: Source) -> list[Square]:
        """Only a file can be looked ahead in."""
        if isinstance(source, PlayedVideo) and self._tracker and not source.is_paused:
            for moment, picture in source.video.since(source.start):
                return still_faces(Frame(moment, picture()), source.video, math.inf, self._tracker)
        return []

    def _recover(self, error: Exception, item: Frame | Replayed | str) -> Sight:
        """One bad frame costs only the sentence under way. Each kind of fault is told once."""
        if reader := self.reader:
            reader.reset(broken=True)
        if type(error) not in self._told:
            self._told.add(type(error))
            self._fail(error)
        return Sight(time.perf_counter(), fault=item) if isinstance(item, str) else Sight(item.time)

    def _end(self, fault: str, mouths: deque[Mouth], times: deque[Seconds]) -> list[Sight]:
        reader, now = self.reader, time.perf_counter()
        times.clear()
        # A fault cuts a sentence short, as a lost face does. The end of a video does not.
        ended = (reader.flush() if fault == ENDED else reader.interrupt()) if reader else []
        sights = [Sight(now, utterance=u, take=_take_of(u, mouths), fault=fault) for u in ended]
        return sights or [Sight(now, fault=fault)]

    def _see(self, item: Frame | Replayed, mouths: deque[Mouth], times: deque[Seconds]) -> Sight:
        if reader := self.reader:
            reader.hand_over(item.time, mouths)
        times.append(item.time)
        rate = (len(times) - 1) / max(times[-1] - times[0], 1e-3) if len(times) > 5 else 0.0
        sight = Sight(item.time, frame_rate=rate)
        if isinstance(item, Replayed):
            mouth, parameters = None, item.parameters
            sight = replace(sight, patch=item.patch, truth=item.truth)
        else:
            assert self._tracker is not None
            self._tracker.holding = self.holding
            mouth = self._tracker.track(item.image, item.time)
            sight = replace(sight, mouth=mouth, guidance=guidance(item.image, mouth, rate))
            if mouth and self.filming:
                looks = likeness(item.image, mouth.landmarks)
                sight = replace(
                    sight, likeness=looks, close_up=close_up(item.image, mouth.placement)
                )
            parameters = reader.parameters_of(mouth) if reader else None
        if mouth and reader:
            mouths.append(mouth)
        while mouths and (not reader or item.time - mouths[0].time > MAX_UTTERANCE + 2 * GIVE_UP):
            mouths.popleft()
        ended = reader.push(item.time, parameters) if reader else None
        partial = reader.partial() if reader else Partial()
        take = _take_of(ended, mouths)
        return replace(sight, parameters=parameters, partial=partial, utterance=ended, take=take)


def _take_of(utterance: Utterance | None, mouths: deque[Mouth]) -> Take | None:
    if utterance is None or not mouths:
        return None
    first, last = np.take(utterance.stretch.times, [0, -1])
    return Take.of([mouth for mouth in mouths if first <= mouth.time <= last]) or None
