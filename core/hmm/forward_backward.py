"""State posteriors by the forward-backward algorithm (Rabiner, 1989, §III.A)."""

import math

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.graph import StateGraph

# Beyond this difference, the smaller of two log probabilities is lost in rounding.
_NEGLIGIBLE = 16.0


def posteriors(graph: StateGraph, scores: Floats) -> tuple[Floats, float]:
    """Each emitting state's probability at each frame, and the log likelihood of the sequence.

    `scores` is `(frames, len(graph.emissions))`. With no complete path, these are zeros and -inf.
    """
    if scores.ndim != 2 or scores.shape[1] != len(graph.emissions):
        raise ValueError(f"got scores {scores.shape}, expected {len(graph.emissions)} wide")
    scores = np.ascontiguousarray(scores, np.float32)
    return _posteriors(*graph.arrays, graph.start, graph.final, scores)


@numba.njit(cache=True, nogil=True, inline="always")
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    if low > high - _NEGLIGIBLE:
        return high + math.log(np.float32(1) + math.exp(np.float32(low - high)))
    return high


@numba.njit(cache=True, nogil=True)
def _posteriors(
    columns: Ints,
    first: Ints,
    sources: Ints,
    log_probs: Floats,
    start: int,
    final: Floats,
    scores: Floats,
) -> tuple[Floats, float]:
    n_frames, n_emitting, n_states = len(scores), len(columns), len(final)
    alpha = np.full((n_frames + 1, n_states), -np.inf)
    alpha[0, start] = 0.0
    for frame in range(n_frames + 1):
        for state in range(0 if frame else n_emitting, n_states):
            emits = state < n_emitting
            total = alpha[frame, state]
            for arc in range(first[state], first[state + 1]):
                total = _log_add(total, alpha[frame - emits, sources[arc]] + log_probs[arc])
            alpha[frame, state] = total + scores[frame - 1, columns[state]] if emits else total

    likelihood = -np.inf
    for state in range(n_states):
        likelihood = _log_add(likelihood, alpha[n_frames, state] + final[state])
    gamma = np.zeros((n_frames, n_emitting), np.float32)
    if likelihood == -np.inf:
        return gamma, likelihood

    beta, earlier = final.astype(np.float64), np.empty(n_states)
    for frame in range(n_frames, 0, -1):
        earlier[:] = -np.inf
        for state in range(n_states - 1, -1, -1):
            share = alpha[frame, state] + beta[state] - likelihood
            if share < -2 * _NEGLIGIBLE:
                continue
            onward, into = beta[state], beta
            if state < n_emitting:
                gamma[frame - 1, state] = math.exp(share)
                onward, into = onward + scores[frame - 1, columns[state]], earlier
            for arc in range(first[state], first[state + 1]):
                into[sources[arc]] = _log_add(into[sources[arc]], onward + log_probs[arc])
        beta, earlier = earlier, beta
    return gamma, likelihood
