"""Telling moving lips from still ones, with no model of speech."""

import logging
from collections.abc import Sequence

import numpy as np

from lipwise.core.units import Bools, Floats, Seconds
from lipwise.core.vision.features import delta, n_frames, splice
from lipwise.core.vision.lip_model import leading

_COLUMNS = leading(2, 2, 3)
_SMOOTHING = range(-5, 6)
_FITTED_TAKES = 50


def moving_frames(takes: Sequence[Floats]) -> list[Bools]:
    """Which frames of each take move, by a two-state HMM of the lips' log speed."""
    from hmmlearn.hmm import GaussianHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    speeds = [_log_speed(frames) for frames in takes]
    fitted = np.concatenate(speeds[:_FITTED_TAKES])
    hmm = GaussianHMM(2, n_iter=6, init_params="", params="mc", means_weight=1e-3)
    hmm.startprob_ = np.array([0.5, 0.5])
    hmm.transmat_ = np.array([[0.99, 0.01], [0.01, 0.99]])
    # Each take has some speech, however much stillness surrounds it.
    hmm.means_ = np.array([np.percentile(fitted, 15), np.median([s.max() for s in speeds])])[
        :, None
    ]
    hmm.covars_ = np.full((2, 1), fitted.var() / 4 + 1e-3)
    hmm.fit(fitted, [len(speed) for speed in speeds[:_FITTED_TAKES]])
    states = hmm.predict(np.concatenate(speeds), [len(speed) for speed in speeds])
    return np.split(states == hmm.means_.argmax(), np.cumsum([len(s) for s in speeds])[:-1])


def near(marked: Bools, reach: Seconds) -> Bools:
    """The frames within `reach` of a marked one."""
    frames = n_frames(reach)
    return np.convolve(marked, np.ones(2 * frames + 1))[frames : frames + len(marked)] > 0


def _log_speed(frames: Floats) -> Floats:
    speed = np.linalg.norm(delta(frames[:, _COLUMNS]), axis=1, keepdims=True)
    # The floor keeps a frozen picture from making a class of its own, below real stillness.
    return np.asarray(np.log(splice(speed, _SMOOTHING).mean(1) + 0.03), np.float64)
