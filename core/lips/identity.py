"""Whether a face is the speaker's, from what takes keep of it: the mouth, and a few landmarks.

It guards against reading one person with another's model. It is no check of who someone is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.lips.build import PROPORTIONS, TURN, WIDTH
from lipwise.core.lips.lip_model import BUILD, MODES

# Expressions shift a take's mean along the same modes as speech does.
_OF_SPEECH, _RIDGE = 0.3, 0.1
_STRANGE = 1.25
_LATEST = 12


@dataclass(frozen=True, eq=False)
class Identity:
    mouth: Floats  # the mean of the lip model's modes
    whitening: Floats
    build: Floats

    @classmethod
    def fit(cls, takes: Sequence[Floats], copies: Sequence[Floats]) -> Identity:
        """From the `(T, N_PARAMETERS)` frames of takes, oldest first, and of altered copies."""
        build = np.mean([frames[:, BUILD].mean(0) for frames in takes], 0)
        # The copies speak for the rest. Only the latest may show a new beard or glasses.
        takes = takes[-_LATEST:]
        means = np.array([frames[:, MODES].mean(0) for frames in (*takes, *copies)])
        speech = np.vstack([frames[:, MODES] - frames[:, MODES].mean(0) for frames in takes])
        spread = np.cov(means.T) + _OF_SPEECH * speech.T @ speech / len(speech)
        spread += (_RIDGE * spread.diagonal().mean() + 1e-6) * np.eye(len(spread))
        whitening = np.linalg.cholesky(np.linalg.inv(spread)).astype(np.float32)
        return cls(means.mean(0), whitening, build)

    def is_stranger(self, frames: Floats) -> bool:
        return self.strangeness(frames) > _STRANGE

    def strangeness(self, frames: Floats) -> float:
        """Below about 1 for the speaker. Both the mouth and the build must differ to raise it."""
        mean = frames.mean(0)
        mouth, build = (mean[MODES] - self.mouth) @ self.whitening, mean[BUILD] - self.build
        distance = (np.mean(mouth**2) * np.mean(build[PROPORTIONS] ** 2)) ** 0.25
        allowance = np.hypot(1, np.linalg.norm(build[TURN])) * np.hypot(1, max(0, build[WIDTH]))
        return float(distance / allowance)
