"""Parameter tracks, and the evenly spaced frames that the HMMs see."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Seconds

RATE = 50


def n_frames(duration: Seconds) -> int:
    return round(duration * RATE)


def frame_times(origin: Seconds, until: Seconds, first: int = 0) -> Floats:
    """The times at RATE from `origin`, without the `first` of them."""
    return np.asarray(origin + np.arange(first, int((until - origin) * RATE + 1e-6) + 1) / RATE)


@dataclass(frozen=True, eq=False)
class Track:
    """A row of parameters for each video frame that showed a face."""

    times: Floats  # (T,)
    parameters: Floats  # (T, N_PARAMETERS)

    def __len__(self) -> int:
        return len(self.times)

    def at(self, times: Floats) -> Floats:
        """`(len(times), N_PARAMETERS)`, held at the track's ends."""
        return interpolate(self.parameters, np.interp(times, self.times, np.arange(len(self))))

    def frame_times(self) -> Floats:
        return frame_times(self.times[0], self.times[-1])

    def frames(self) -> Floats:
        """`(frames, N_PARAMETERS)` at RATE, from the first time on."""
        return self.at(self.frame_times())


def interpolate(rows: Floats, places: Floats) -> Floats:
    """`(T, n)` rows at fractional indices, as `(len(places), n)`."""
    before = places.astype(np.intp)
    low, high = rows[before], rows[np.minimum(before + 1, len(rows) - 1)]
    return np.asarray(
        low + (places - before).astype(np.float32)[:, None] * (high - low), np.float32
    )


def splice(frames: Floats, offsets: range) -> Floats:
    """Each frame's neighbours, as `(frames, offsets, parameters)`. The ends are repeated."""
    index = np.arange(len(frames))[:, None] + np.array(offsets)
    return np.asarray(frames.take(index, axis=0, mode="clip"))


def stacked_deltas(frames: Floats, offsets: range) -> Floats:
    """The steps between each of `(T, n)` frames' neighbours: `(T, n * (len(offsets) - 1))`."""
    return np.diff(splice(frames, offsets), axis=1).reshape(len(frames), -1)


def delta(frames: Floats) -> Floats:
    """HTK's regression over ±40 ms of `(T, n)` frames, as `(T, n)` changes a frame."""
    return np.asarray(np.linspace(-0.2, 0.2, 5, dtype=np.float32) @ splice(frames, range(-2, 3)))
