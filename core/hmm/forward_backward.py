"""State posteriors by the scaled forward-backward algorithm (Rabiner, 1989, §V.A)."""

import math

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.graph import StateGraph

# A state that is this far behind may yet be the only way to the end, so it must not round to zero.
_LEAST_SHARE = 1e-200
_LEAST_SCORE = -80.0
_NEGLIGIBLE = 1e-12


def posteriors(graph: StateGraph, scores: Floats) -> tuple[Floats, float]:
    """Each emitting state's probability at each frame, and the log likelihood of the sequence.

    `scores` is `(frames, len(graph.emissions))`. With no complete path, these are zeros and -inf.
    """
    if scores.ndim != 2 or scores.shape[1] != len(graph.emissions):
        raise ValueError(f"got scores {scores.shape}, expected {len(graph.emissions)} wide")
    tops = scores.max(1, keepdims=True)
    odds = np.exp(np.maximum(scores - tops, _LEAST_SCORE), dtype=np.float32)
    columns, first, sources, log_probs = graph.arrays
    arcs, final = (np.exp(each, dtype=np.float64) for each in (log_probs, graph.final))
    gamma, likelihood = _posteriors(columns, first, sources, arcs, graph.start, final, odds)
    return gamma, likelihood + float(tops.sum(dtype=np.float64))


@numba.njit(cache=True, nogil=True, inline="always")
def _arriving(first: Ints, sources: Ints, arcs: Floats, before: Floats, state: int) -> float:
    # Unsigned indices spare Numba its checks for negative ones.
    total = 0.0
    for arc in range(np.uint32(first[state]), np.uint32(first[state + 1])):
        total += before[np.uint32(sources[np.uint32(arc)])] * arcs[np.uint32(arc)]
    return total


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _posteriors(
    columns: Ints, first: Ints, sources: Ints, arcs: Floats, start: int, final: Floats, odds: Floats
) -> tuple[Floats, float]:
    n_frames, n_emitting, n_states = len(odds), len(columns), len(final)
    alpha, likelihood = np.zeros((n_frames + 1, n_states)), 0.0
    alpha[0, start] = 1.0
    for frame in range(n_frames + 1):
        now = alpha[frame]
        if frame:
            before, emitted, total = alpha[frame - 1], odds[frame - 1], 0.0
            for state in range(n_emitting):
                arriving = _arriving(first, sources, arcs, before, state)
                now[state] = arriving * emitted[np.uint32(columns[state])]
                total += now[state]
            likelihood += math.log(total)
            for state in range(n_emitting):
                now[state] = max(now[state] / total, _LEAST_SHARE * (now[state] > 0))
        for state in range(n_emitting, n_states):
            now[state] += _arriving(first, sources, arcs, now, state)

    gamma, shares = np.zeros((n_frames, n_emitting), np.float32), alpha[n_frames] * final
    ending = shares.sum()
    if ending == 0:
        return gamma, -np.inf

    # Each state hands its posterior back to the states that it came from.
    shares, earlier = shares / ending, np.empty(n_states)
    for frame in range(n_frames, 0, -1):
        earlier[:] = 0.0
        for state in range(n_states - 1, -1, -1):
            if shares[state] < _NEGLIGIBLE:
                continue
            before, into = alpha[frame], shares
            if state < n_emitting:
                gamma[frame - 1, state] = shares[state]
                before, into = alpha[frame - 1], earlier
            share = shares[state] / _arriving(first, sources, arcs, before, state)
            for arc in range(first[state], first[state + 1]):
                into[sources[arc]] += share * before[sources[arc]] * arcs[arc]
        shares, earlier = earlier, shares
    return gamma, likelihood + math.log(ending)
