"""Parameter tracks and their mouths, played at their own pace, in the camera's place."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lipwise.core.aliases import Floats, Pixels, Seconds
from lipwise.core.face.clip import RATE, Clip
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.recognition.units import spellings

_REST: Seconds = 1.6
_REST_STEP: Seconds = 0.2


@dataclass(frozen=True, eq=False)
class Replayed:
    """One frame of a track. Between sentences there are no parameters."""

    time: Seconds
    parameters: Floats | None
    patch: Pixels
    truth: tuple[str, ...]


class Replay:
    is_live = False

    def __init__(self, load: Callable[[], Iterable[tuple[TrackedTake, Clip]]]) -> None:
        self._load = load

    def frames(self, stop: threading.Event) -> Iterator[Replayed]:
        for take, clip in itertools.cycle(self._load()):
            words, track, patches = spellings(take.transcript), take.track, clip.patches()
            times = time.perf_counter() + track.times - track.times[0]
            rest = [times[-1] + _REST_STEP * (step + 1) for step in range(int(_REST / _REST_STEP))]
            for due, parameters in itertools.zip_longest([*times, *rest], track.parameters):
                if stop.wait(due - time.perf_counter()):
                    return
                patch = patches[min(round((due - times[0]) * RATE), len(patches) - 1)]
                yield Replayed(float(due), parameters, patch, words)
