"""Emission models that are each a mixture of two diagonal Gaussians."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.gaussians import Gaussians, pool

_PASSES = 4
_NUDGE = 0.2  # standard deviations


@dataclass(frozen=True, eq=False)
class Mixtures:
    weights: Floats  # (2, emissions, moments), as `Gaussians.weights` with the mixing weights in

    @classmethod
    def fit(cls, sequence: Floats, emissions: Ints, n_emissions: int) -> Mixtures:
        """Split each emission's Gaussian in two, and refit to its aligned `moments` by EM."""
        single = Gaussians.estimate(pool(sequence, emissions, n_emissions))
        nudge = _NUDGE * np.sqrt(single.variances)
        weights = np.array(
            [Gaussians(single.means + n, single.variances).weights for n in (nudge, -nudge)]
        )
        for _ in range(_PASSES):
            scores = np.einsum("cti,ti->ct", weights[:, emissions], sequence)
            shares = np.exp(scores - np.logaddexp(*scores))
            statistics = np.array(
                [pool(sequence * s[:, None], emissions, n_emissions) for s in shares]
            )
            weights = np.array(
                [
                    Gaussians.estimate(s, prior=single, mean_weight=1, variance_weight=20).weights
                    for s in statistics
                ]
            )
            counts = statistics[..., 0] + 1
            weights[..., 0] += np.log(counts / counts.sum(0))
        return cls(weights)

    def score(self, sequence: Floats, emissions: Ints) -> Floats:
        """`(T, len(emissions))` log likelihoods of `moments`."""
        return np.asarray(np.logaddexp(*(sequence @ self.weights[:, emissions].swapaxes(1, 2))))
