"""Telling moving lips from still ones, with no model of speech."""

import logging
from collections.abc import Sequence

import numpy as np

from lipwise.core.aliases import Bools, Floats, Seconds
from lipwise.core.lips.features import delta, n_frames, splice
from lipwise.core.lips.lip_model import leading
from lipwise.core.parallel import IMPORTING

# Stillness this far from any movement teaches nothing, and is left out.
MARGIN: Seconds = 0.36
_COLUMNS = leading(2, 2, 3)
_SMOOTHING = range(-5, 6)
_FITTED_TAKES = 50
# Shares of a take's usual top speed. The floor makes a frozen picture and real stillness alike.
_FLOOR, _SPEECH = 0.2, 0.65
# How far a take is judged by its own top speed: a weary one moves far less than the rest.
_OWN_TOP = 0.7


def moving_frames(takes: Sequence[Floats]) -> list[Bools]:
    """Which of each take's `(T, N_PARAMETERS)` frames move, by a two-state HMM of their speed."""
    with IMPORTING:
        from hmmlearn.hmm import GaussianHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    speeds, lengths = list(map(_smoothed, takes)), list(map(len, takes))
    tops = np.array([speed.max() for speed in speeds]) + 1e-9
    tops = np.repeat(np.median(tops) * (tops / np.median(tops)) ** _OWN_TOP, lengths)[:, None]
    levels = np.log(np.clip(np.concatenate(speeds) / tops, _FLOOR, 1), dtype=np.float64)
    hmm = GaussianHMM(2, "tied", n_iter=3, init_params="", params="mc", means_weight=10)
    hmm.startprob_ = np.array([0.5, 0.5])
    hmm.transmat_ = np.array([[0.99, 0.01], [0.01, 0.99]])
    hmm.means_ = hmm.means_prior = np.log([[_FLOOR], [_SPEECH]])
    hmm.covars_ = np.array([[0.1]])
    hmm.fit(levels[: sum(lengths[:_FITTED_TAKES])], lengths[:_FITTED_TAKES])
    return np.split(hmm.predict(levels, lengths) == 1, np.cumsum(lengths)[:-1])


def near(marked: Bools, reach: Seconds) -> Bools:
    """`(T,)`: the frames within `reach` of a marked one."""
    frames = n_frames(reach)
    return np.convolve(marked, np.ones(2 * frames + 1))[frames : frames + len(marked)] > 0


def speeds_of(frames: Floats) -> Floats:
    """How fast the lips move at each of `(T, N_PARAMETERS)` frames."""
    return np.asarray(np.linalg.norm(delta(frames[:, _COLUMNS]), axis=1))


def _smoothed(frames: Floats) -> Floats:
    return np.asarray(splice(speeds_of(frames)[:, None], _SMOOTHING).mean(1))
