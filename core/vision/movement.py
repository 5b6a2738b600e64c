"""Telling moving lips from still ones, with no model of speech."""

import logging
from collections.abc import Sequence

import numpy as np

from lipwise.core.parallel import IMPORTING
from lipwise.core.units import Bools, Floats, Seconds
from lipwise.core.vision.features import delta, n_frames, splice
from lipwise.core.vision.lip_model import leading

_COLUMNS = leading(2, 2, 3)
_SMOOTHING = range(-5, 6)
_FITTED_TAKES = 50
# Shares of a take's usual top speed. The floor makes a frozen picture and real stillness alike.
_FLOOR, _SPEECH = 0.2, 0.65


def moving_frames(takes: Sequence[Floats]) -> list[Bools]:
    """Which frames of each take move, by a two-state HMM of the lips' speed."""
    with IMPORTING:
        from hmmlearn.hmm import GaussianHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    speeds, lengths = list(map(_speed, takes)), list(map(len, takes))
    top = np.median([speed.max() for speed in speeds]) + 1e-9
    levels = np.log(np.clip(np.concatenate(speeds) / top, _FLOOR, 1), dtype=np.float64)
    hmm = GaussianHMM(2, "tied", n_iter=3, init_params="", params="mc", means_weight=10)
    hmm.startprob_ = np.array([0.5, 0.5])
    hmm.transmat_ = np.array([[0.99, 0.01], [0.01, 0.99]])
    hmm.means_ = hmm.means_prior = np.log([[_FLOOR], [_SPEECH]])
    hmm.covars_ = np.array([[0.1]])
    hmm.fit(levels[: sum(lengths[:_FITTED_TAKES])], lengths[:_FITTED_TAKES])
    return np.split(hmm.predict(levels, lengths) == 1, np.cumsum(lengths)[:-1])


def near(marked: Bools, reach: Seconds) -> Bools:
    """The frames within `reach` of a marked one."""
    frames = n_frames(reach)
    return np.convolve(marked, np.ones(2 * frames + 1))[frames : frames + len(marked)] > 0


def _speed(frames: Floats) -> Floats:
    speed = np.linalg.norm(delta(frames[:, _COLUMNS]), axis=1, keepdims=True)
    return np.asarray(splice(speed, _SMOOTHING).mean(1))
