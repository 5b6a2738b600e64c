"""Embedded re-estimation and forced alignment, as in Bear & Harvey §3.2.

Each sequence comes with the graph of its transcript. `tying` gives, for every emission of those
graphs, the Gaussian that it shares. `biases` may add to each sequence's scores what is known of
its frames from elsewhere, as `(frames, len(graph.emissions))`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.forward_backward import posteriors
from lipwise.core.hmm.gaussians import Gaussians, pool
from lipwise.core.hmm.graph import StateGraph
from lipwise.core.hmm.viterbi import Path, best_path


def reestimate(
    gaussians: Gaussians,
    tying: Ints,
    graphs: Sequence[StateGraph],
    sequences: Sequence[Floats],
    *,
    scale: float = 1.0,
    biases: Sequence[Floats] = (),
) -> tuple[Floats, float]:
    """One Baum-Welch pass over sequences of `moments`: new statistics and the log likelihood.

    A `scale` under one softens the posteriors, which keeps early passes out of poor optima.
    """
    statistics, total = np.zeros(gaussians.weights.shape), 0.0
    scored = _scores(gaussians, tying, graphs, sequences, scale, biases)
    for graph, sequence, scores in zip(graphs, sequences, scored, strict=True):
        gamma, likelihood = posteriors(graph, scores)
        statistics += pool(
            gamma.T @ sequence, tying[graph.emissions][graph.columns], len(statistics)
        )
        total += likelihood
    return statistics, total


def force_align(
    gaussians: Gaussians,
    tying: Ints,
    graphs: Sequence[StateGraph],
    sequences: Sequence[Floats],
    *,
    scale: float = 1.0,
    biases: Sequence[Floats] = (),
) -> list[Path | None]:
    """The best path through each transcript; None where the sequence is too short for it."""
    scores = _scores(gaussians, tying, graphs, sequences, scale, biases)
    return list(map(best_path, graphs, scores, strict=True))


def _scores(
    gaussians: Gaussians,
    tying: Ints,
    graphs: Sequence[StateGraph],
    sequences: Sequence[Floats],
    scale: float,
    biases: Sequence[Floats],
) -> Iterator[Floats]:
    weights = gaussians.weights * np.float32(scale)
    for index, (graph, sequence) in enumerate(zip(graphs, sequences, strict=True)):
        scores = sequence @ weights[tying[graph.emissions]].T
        yield scores + biases[index] if biases else scores
