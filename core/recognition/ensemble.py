"""Several small networks that score the states of the speaker's visemes in context."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints, Seconds
from lipwise.core.hmm.network import Network
from lipwise.core.lips.movement import near
from lipwise.core.recognition.units import N_PLAIN, N_SILENT

# The network steps two frames at a time, which halves its work.
STRIDE = 2
_AROUND_SPEECH: Seconds = 0.2


def centred(frames: Floats, speech: Bools) -> Floats:
    """`(T, n)` frames without their mean over the speech, which is where light and pose show."""
    return np.asarray(frames - frames[near(speech, _AROUND_SPEECH)].mean(0))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The networks' outputs are the silent states, then the recorded words' states."""

    networks: tuple[Network, ...]
    log_priors: Floats
    columns: Ints
    gains: Floats
    tying: Floats  # (outputs, N_PLAIN): the outputs that speak for each state out of context
    gaussian_weight: float

    def score(self, frames: Floats, speech: Bools, gaussian_scores: Floats) -> Floats:
        """`(T, states)` scaled likelihoods, with some of the Gaussians' opinion mixed in."""
        inputs = centred(frames[:, self.columns], speech) * self.gains
        logits = np.empty((len(inputs), len(self.log_priors)), np.float32)
        # The networks take turns at the frames. Every word still hears from them all.
        for phase in range(min(STRIDE, len(inputs))):
            networks = self.networks[phase::STRIDE] or self.networks
            first, *rest = (network.logits(inputs[phase::STRIDE]) for network in networks)
            logits[phase::STRIDE] = sum(rest, first) / len(networks)
        logits -= logits.max(1, keepdims=True)
        pooled = np.exp(np.maximum(logits, -60)) @ self._pooling
        logits -= self.log_priors
        scores = np.float32(self.gaussian_weight) * gaussian_scores
        scores[:, :N_SILENT] += logits[:, :N_SILENT]
        scores[:, N_SILENT:N_PLAIN] += np.log(pooled)
        scores[:, N_PLAIN:] += logits[:, N_SILENT:]
        return np.asarray(scores)

    @cached_property
    def _pooling(self) -> Floats:
        tying = self.tying[:, N_SILENT:]
        return np.asarray(tying / (np.exp(self.log_priors) @ tying))
