"""The latest frames of a stream, evenly spaced at RATE whatever the camera's rate."""

import numpy as np

from lipwise.core.aliases import Floats, Seconds
from lipwise.core.lips.features import RATE, frames_until, interpolate
from lipwise.core.lips.lip_model import N_PARAMETERS


class Resampler:
    """It remembers at least `memory` frames. No more than that may fall between two samples."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._frames = np.empty((2 * memory, N_PARAMETERS), np.float32)
        self._samples = np.zeros((2, N_PARAMETERS), np.float32)
        self.origin = 0.0
        self.reset()

    def reset(self) -> None:
        self.time: Seconds | None = None  # of the last sample
        self.count = self._end = 0

    def push(self, time: Seconds, parameters: Floats) -> None:
        if self.time is None:
            self.origin = self.time = time
        self._samples[0], self._samples[1] = self._samples[1], parameters
        due = range(self.count, frames_until(time - self.origin))
        gap, since = time - self.time, self.origin - self.time
        places = np.array([(since + frame / RATE) / gap if gap else 1.0 for frame in due])
        if self._end + len(due) > len(self._frames):
            self._frames[: self._memory], self._end = self.latest(self._memory), self._memory
        self._frames[self._end :][: len(due)] = interpolate(self._samples, places)
        self.time, self.count, self._end = time, self.count + len(due), self._end + len(due)

    def latest(self, count: int) -> Floats:
        """At most so many frames. The next `push` may overwrite them."""
        return self._frames[max(0, self._end - count) : self._end]

    def times(self, count: int) -> Floats:
        return np.asarray(self.origin + np.arange(self.count - count, self.count) / RATE)
