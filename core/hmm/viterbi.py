"""Streaming Viterbi search. The caller pushes scores; memory is fixed at the start."""

from dataclasses import dataclass

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.graph import StateGraph


@dataclass(frozen=True, eq=False)
class Path:
    """The best path through the last `len(states)` frames."""

    states: Ints  # the emitting state at each frame
    joined: Ints  # 1 at frames entered through a junction, which tells a word from its repeat
    log_prob: float


class Viterbi:
    """An exact search that remembers its last `memory` frames."""

    def __init__(self, graph: StateGraph, *, memory: int) -> None:
        self.graph = graph
        index = np.uint16 if graph.n_states <= 2**16 else np.uint32
        self._back: Ints = np.zeros((max(1, memory), graph.n_states), index)
        self._log_probs = np.empty(graph.n_states, np.float32)
        self.reset()

    def reset(self) -> None:
        self.n_frames = 0
        self._offset = 0.0
        self._log_probs[:] = -np.inf
        self._log_probs[self.graph.start] = 0.0
        _cross_junctions(*self.graph.arrays, self._log_probs, self._back[0])

    def push(self, scores: Floats) -> None:
        """Advance by `(frames, len(graph.emissions))` log likelihoods."""
        if scores.ndim != 2 or scores.shape[1] != len(self.graph.emissions):
            raise ValueError(
                f"got scores {scores.shape}, expected {len(self.graph.emissions)} wide"
            )
        scores = np.ascontiguousarray(scores, np.float32)
        self._offset += _advance(
            *self.graph.arrays,
            *self.graph.chains,
            scores,
            self._log_probs,
            self._back,
            self.n_frames,
        )
        self.n_frames += len(scores)

    def log_prob_of(self, tag: int) -> float:
        """Of the best path that is now in a state with this tag."""
        tagged = self._log_probs[np.flatnonzero(self.graph.tags == tag)]
        return self._offset + float(tagged.max(initial=-np.inf))

    def best(self, *, complete: bool) -> Path | None:
        """The best path so far, or the best that ends in a final state; None if there is none."""
        n_emitting = len(self.graph.columns)
        ends = self._log_probs + self.graph.final if complete else self._log_probs[:n_emitting]
        return self._path_to(int(ends.argmax()), ends)

    def ranked(self, count: int) -> list[Path]:
        """The best complete path to each of the graph's endings, the best first."""
        ends = self._log_probs + self.graph.final
        states = np.flatnonzero(ends > -np.inf)
        states = states[np.argsort(-ends[states], kind="stable")]
        firsts = np.sort(np.unique(self.graph.endings[states], return_index=True)[1])[:count]
        return [path for state in states[firsts].tolist() if (path := self._path_to(state, ends))]

    def _path_to(self, state: int, ends: Floats) -> Path | None:
        if self.n_frames == 0 or ends[state] == -np.inf:
            return None
        states, joined = _trace(self._back, len(self.graph.columns), state, self.n_frames)
        return Path(states, joined, self._offset + float(ends[state]))


def best_path(graph: StateGraph, scores: Floats) -> Path | None:
    """The best complete path through a whole sequence."""
    search = Viterbi(graph, memory=len(scores))
    search.push(scores)
    return search.best(complete=True)


@numba.njit(cache=True, nogil=True, inline="always")
def _best_arc(
    first: Ints, sources: Ints, log_probs: Floats, before: Floats, state: int, floor: np.float32
) -> tuple[np.float32, np.uint32]:
    # Unsigned indices spare Numba its checks for negative ones.
    best, origin = floor, np.uint32(0)
    for arc in range(np.uint32(first[state]), np.uint32(first[state + 1])):
        source = np.uint32(sources[np.uint32(arc)])
        candidate = before[source] + log_probs[np.uint32(arc)]
        origin = source if candidate > best else origin
        best = max(best, candidate)
    return best, origin


@numba.njit(cache=True, nogil=True)
def _cross_junctions(
    columns: Ints, first: Ints, sources: Ints, log_probs: Floats, now: Floats, back: Ints
) -> None:
    for state in range(len(columns), len(now)):
        now[state], back[state] = _best_arc(first, sources, log_probs, now, state, now[state])


@numba.njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def _advance(
    columns: Ints,
    first: Ints,
    sources: Ints,
    log_probs: Floats,
    along: Floats,
    others: Ints,
    other_log_probs: Floats,
    scores: Floats,
    now: Floats,
    back: Ints,
    n_before: int,
) -> float:
    never = np.float32(-np.inf)
    after = np.empty(len(columns), np.float32)
    offset = 0.0
    for frame in range(len(scores)):
        row, score, top = back[(n_before + frame) % len(back)], scores[frame], never
        after[0], row[0] = now[0] + along[0, 0], 0
        here, stay, step, onward, origins = now[1:], along[0, 1:], along[1, 1:], after[1:], row[1:]
        for before in range(len(onward)):
            stayed, stepped = here[before] + stay[before], now[before] + step[before]
            onward[before], origins[before] = max(stayed, stepped), before + (stayed > stepped)
        for arc in range(len(others)):
            state, source = others[arc, 0], others[arc, 1]
            candidate = now[source] + other_log_probs[arc]
            row[state] = source if candidate > after[state] else row[state]
            after[state] = max(after[state], candidate)
        for state in range(len(columns)):
            after[state] += score[np.uint32(columns[state])]
        for state in range(len(columns)):
            top = after[state] if after[state] > top else top
        # Keeping the best at zero holds single precision exact over any length of stream.
        top = top if top > never else np.float32(0)
        offset += float(top)
        for state in range(len(columns)):
            now[state] = after[state] - top
        now[len(columns) :] = never
        _cross_junctions(columns, first, sources, log_probs, now, row)
    return offset


@numba.njit(cache=True, nogil=True)
def _trace(back: Ints, n_emitting: int, state: int, n_frames: int) -> tuple[Ints, Ints]:
    length = min(n_frames, len(back))
    states, joined = np.empty(length, np.int32), np.empty(length, np.int8)
    for step in range(length - 1, -1, -1):
        row = back[(n_frames - length + step) % len(back)]
        while state >= n_emitting:
            state = int(row[state])
        states[step] = state
        state = int(row[state])
        joined[step] = state >= n_emitting
    return states, joined
