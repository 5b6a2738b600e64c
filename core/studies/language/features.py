"""The language paper's features (§3.1)."""

from collections.abc import Sequence

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.lips.features import Track, delta
from lipwise.core.lips.lip_model import leading
from lipwise.core.parallel import IMPORTING

RATE = 100
_COLUMNS = leading(4, 6, 10)
_LEVELS = 16


def z_scored(tracks: Sequence[Track]) -> list[Floats]:
    """One speaker's tracks as `(T, 40)` at RATE: with deltas, in standard deviations.

    The paper normalises each of a speaker's languages apart, which gives the answer away.
    """
    sequences = []
    for track in tracks:
        times = np.arange(track.times[0], track.times[-1] + 1e-6, 1 / RATE)
        frames = track.at(times)[:, _COLUMNS]
        sequences.append(np.hstack([frames, delta(frames)]))
    everything = np.vstack(sequences)
    mean, spread = everything.mean(0), everything.std(0) + 1e-6
    return [(sequence - mean) / spread for sequence in sequences]


def mutual_information(features: Floats, classes: Ints) -> Floats:
    """Equation 1: what each of `(T, n)` columns, in 16 levels, says of the class, in nats."""
    with IMPORTING:
        from sklearn.metrics import mutual_info_score

    levels = (features - features.min(0)) / (np.ptp(features, axis=0) + 1e-9) * _LEVELS
    columns = np.minimum(levels.astype(int), _LEVELS - 1).T
    return np.array([mutual_info_score(classes, column) for column in columns], np.float32)
