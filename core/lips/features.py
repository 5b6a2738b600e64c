"""Parameter tracks, and the evenly spaced frames that the HMMs see."""

from dataclasses import dataclass

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints, Seconds

RATE = 50


def n_frames(duration: Seconds) -> int:
    return round(duration * RATE)


def frames_until(elapsed: Seconds) -> int:
    """How many frames at RATE have begun, the one at zero included."""
    return int(elapsed * RATE + 1e-6) + 1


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
        return np.asarray(
            self.times[0] + np.arange(frames_until(self.times[-1] - self.times[0])) / RATE
        )

    def frames(self) -> Floats:
        """`(frames, N_PARAMETERS)` at RATE, from the first time on."""
        return self.at(self.frame_times())


@numba.njit(cache=True, nogil=True)
def interpolate(rows: Floats, places: Floats) -> Floats:
    """`(T, n)` rows at fractional indices, as `(len(places), n)`. The ends are held."""
    found, last = np.empty((len(places), rows.shape[1]), np.float32), len(rows) - 1
    if last < 0 < len(places):
        raise ValueError("got no rows to interpolate")
    for index in range(len(places)):
        before = min(max(int(places[index]), 0), last)
        low, high, row = rows[before], rows[min(before + 1, last)], found[index]
        share = np.float32(places[index] - before)
        for column in range(len(row)):
            row[column] = low[column] + share * (high[column] - low[column])
    return found


def splice(frames: Floats, offsets: range) -> Floats:
    """Each frame's neighbours, as `(frames, offsets, parameters)`. The ends are repeated."""
    index = np.arange(len(frames))[:, None] + np.array(offsets)
    return np.asarray(frames.take(index, axis=0, mode="clip"))


@numba.njit(cache=True, nogil=True)
def stacked_deltas(frames: Floats, columns: Ints, offsets: Ints, at: Ints) -> Floats:
    """The steps between the neighbours of some frames. The ends are repeated.

    `(len(at), (len(offsets) - 1) * len(columns))`
    """
    steps = np.empty((len(at), len(offsets) - 1, len(columns)), np.float32)
    for index in range(len(at)):
        for step in range(len(offsets) - 1):
            low = frames[min(max(at[index] + offsets[step], 0), len(frames) - 1)]
            high = frames[min(max(at[index] + offsets[step + 1], 0), len(frames) - 1)]
            row = steps[index, step]
            for place in range(len(columns)):
                row[place] = high[np.uint32(columns[place])] - low[np.uint32(columns[place])]
    return steps.reshape(len(at), (len(offsets) - 1) * len(columns))


def delta(frames: Floats) -> Floats:
    """HTK's regression over ±40 ms of `(T, n)` frames, as `(T, n)` changes a frame."""
    return np.asarray(np.linspace(-0.2, 0.2, 5, dtype=np.float32) @ splice(frames, range(-2, 3)))
