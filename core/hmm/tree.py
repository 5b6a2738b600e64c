"""Tying context-dependent states with a decision tree whose questions are every set of contexts."""

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints

_VARIANCE_FLOOR = 1e-3


def tie_contexts(statistics: Floats, *, least_frames: float, least_gain: float) -> Ints:
    """A leaf number for each (left, right) context of `(n, n, moments)` statistics.

    A leaf is split for as long as both parts keep `least_frames` and the log likelihood rises by
    `least_gain`. A context that was never seen goes with the larger part.
    """
    leaves = np.zeros(statistics.shape[:2], np.intp)
    overall = statistics.sum((0, 1))
    floor = _VARIANCE_FLOOR * _variances(overall) + 1e-300
    pending = [0]
    while pending:
        leaf = pending.pop()
        own = statistics * (leaves == leaf)[..., None]
        splits = [_best_split(own.sum(1 - side), least_frames, floor) for side in (0, 1)]
        side = int(splits[1][0] > splits[0][0])
        gain, moved = splits[side]
        if gain >= least_gain:
            new = int(leaves.max()) + 1
            leaves[(leaves == leaf) & np.expand_dims(moved, 1 - side)] = new
            pending += [leaf, new]
    return leaves


def _best_split(by_context: Floats, least_frames: float, floor: Floats) -> tuple[float, Bools]:
    """The greatest gain, and the contexts of the smaller part."""
    seen, moved = np.flatnonzero(by_context[:, 0]), np.zeros(len(by_context), bool)
    total = by_context.sum(0)
    if len(seen) < 2:
        return -np.inf, moved
    subsets = np.arange(1, 2 ** len(seen) - 1)[:, None] >> np.arange(len(seen)) & 1
    frames = subsets @ by_context[seen, 0]
    subsets = subsets[(frames >= least_frames) & (frames <= total[0] / 2)]
    if not len(subsets):
        return -np.inf, moved
    parts = subsets @ by_context[seen]
    gains = _fit(parts, floor) + _fit(total - parts, floor) - _fit(total, floor)
    moved[seen] = subsets[gains.argmax()]
    return float(gains.max()), moved


def _variances(statistics: Floats) -> Floats:
    means, squares = np.split(statistics[..., 1:] / np.maximum(statistics[..., :1], 1e-9), 2, -1)
    return np.asarray(squares - means**2)


def _fit(statistics: Floats, floor: Floats) -> Floats:
    """The log likelihood of some frames under their own Gaussian, but for a constant."""
    return np.asarray(
        -statistics[..., 0] * np.log(np.maximum(_variances(statistics), floor)).sum(-1) / 2
    )
