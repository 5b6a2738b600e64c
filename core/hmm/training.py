"""Embedded re-estimation and forced alignment, as in Bear & Harvey §3.2.

Each sequence comes with the graph of its transcript. `tying` gives, for every emission of those
graphs, the Gaussian that it shares.
"""

from collections.abc import Sequence

import numpy as np

from lipwise.core.hmm.forward_backward import posteriors
from lipwise.core.hmm.gaussians import Gaussians
from lipwise.core.hmm.graph import StateGraph
from lipwise.core.hmm.viterbi import Path, best_path
from lipwise.core.units import Floats, Ints


def reestimate(
    gaussians: Gaussians,
    tying: Ints,
    graphs: Sequence[StateGraph],
    sequences: Sequence[Floats],
    *,
    scale: float = 1.0,
) -> tuple[Floats, float]:
    """One Baum-Welch pass over sequences of `moments`: new statistics and the log likelihood.

    A `scale` under one softens the posteriors, which keeps early passes out of poor optima.
    """
    weights = gaussians.weights * np.float32(scale)
    statistics = np.zeros(weights.shape)
    total = 0.0
    for graph, sequence in zip(graphs, sequences, strict=True):
        shared = tying[graph.emissions]
        gamma, likelihood = posteriors(graph, sequence @ weights[shared].T)
        np.add.at(statistics, shared[graph.columns], (gamma.T @ sequence).astype(np.float64))
        total += likelihood
    return statistics, total


def force_align(
    gaussians: Gaussians,
    tying: Ints,
    graphs: Sequence[StateGraph],
    sequences: Sequence[Floats],
    *,
    scale: float = 1.0,
) -> list[Path | None]:
    """The best path through each transcript; None where the sequence is too short for it."""
    weights = gaussians.weights * np.float32(scale)
    return [
        best_path(graph, sequence @ weights[tying[graph.emissions]].T)
        for graph, sequence in zip(graphs, sequences, strict=True)
    ]
