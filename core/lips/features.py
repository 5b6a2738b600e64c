"""Parameter tracks, and the evenly spaced frames that the HMMs see."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Seconds

RATE = 50


def n_frames(duration: Seconds) -> int:
    return round(duration * RATE)


@dataclass(frozen=True, eq=False)
class Track:
    """A row of parameters for each video frame that showed a face."""

    times: Floats
    parameters: Floats

    def __len__(self) -> int:
        return len(self.times)

    def at(self, times: Floats) -> Floats:
        """The parameters at any times, held at their ends."""
        return interpolate(self.parameters, np.interp(times, self.times, np.arange(len(self))))

    def frame_times(self) -> Floats:
        count = int((self.times[-1] - self.times[0]) * RATE + 1e-6) + 1
        return np.asarray(self.times[0] + np.arange(count) / RATE)

    def frames(self) -> Floats:
        """The parameters at RATE, from the first time on."""
        return self.at(self.frame_times())


def interpolate(rows: Floats, places: Floats) -> Floats:
    """Rows at fractional indices."""
    before = places.astype(np.intp)
    low, high = rows[before], rows[np.minimum(before + 1, len(rows) - 1)]
    return np.asarray(
        low + (places - before).astype(np.float32)[:, None] * (high - low), np.float32
    )


def splice(frames: Floats, offsets: range) -> Floats:
    """Each frame's neighbours, as `(frames, offsets, parameters)`. The ends are repeated."""
    index = np.arange(len(frames))[:, None] + np.array(offsets)
    return np.asarray(frames.take(index, axis=0, mode="clip"))


def delta(frames: Floats) -> Floats:
    """The slope over ±40 ms, per frame (HTK's regression formula)."""
    return np.asarray(np.linspace(-0.2, 0.2, 5, dtype=np.float32) @ splice(frames, range(-2, 3)))
