"""One stretch of scores to words, with how well they fit and what else they could be."""

import math
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.hmm.forward_backward import posteriors
from lipwise.core.hmm.gaussians import pool
from lipwise.core.hmm.viterbi import Path, Viterbi, best_path
from lipwise.core.recognition.graphs import AFTER, UNFINISHED, Span, WordGraph
from lipwise.core.recognition.units import FILLER, N_PLAIN, N_SILENT, Transcript, spellings

# Frames overlap, so raw posteriors are far too sure.
_SOFTENING = 0.25
_RIVALS = 3
_LEAST_RIVAL = 0.002
# The share of an unrecorded word's misfit that counts in the search, and of that in judging it.
_UNRECORDED, _ROUGH = 0.45, 0.6


@dataclass(frozen=True)
class Rival:
    """Another word that a span could be, and the frame where it is likeliest."""

    word: int
    probability: float
    frame: int


@dataclass(frozen=True, eq=False)
class Decoding:
    """The best whole sentence for some frames."""

    graph: WordGraph
    scores: Floats  # for the graph's emissions
    path: Path
    spans: list[Span]
    # How far the words' states fall short of the best of all states, on average.
    misfit: float
    # And how far they are ahead of silence.
    lead: float
    # How much better the frames are explained by stopping short of a whole sentence.
    shortfall: float
    has_ended: bool  # whether the best explanation is a sentence and then silence
    # How much better that is than a pause with words still to come.
    finality: float

    @property
    def transcript(self) -> Transcript:
        return tuple(self.graph.words[span.word] for span in self.spans)

    @property
    def spoken(self) -> Bools:
        return self.graph.tags(self.path) >= 0

    @property
    def unrecorded(self) -> int:
        """How many of the words are built from other words' sounds."""
        firsts = self.graph.emissions(self.path)[[span.start for span in self.spans]]
        return int((firsts < N_PLAIN).sum())

    @property
    def text(self) -> tuple[str, ...]:
        return spellings(self.transcript)

    @cached_property
    def word_posteriors(self) -> list[tuple[float, list[Rival]]]:
        """Each word's posterior probability at its best frame, and its rivals."""
        states = self.graph.states.scaled(_SOFTENING)
        gamma, _ = posteriors(states, _SOFTENING * self.scores)
        by_word = pool(gamma.T, states.tags - AFTER, len(self.graph.words) - AFTER)[-AFTER:]
        firsts, found = self.graph.firsts, []
        by_word = pool(by_word, firsts, len(firsts))
        for index, span in enumerate(self.spans):
            within = by_word[:, span.start : span.end]
            peaks = within.max(1)
            own = float(peaks[firsts[span.word]])
            # The words either side reach into the span, and are no rivals.
            peaks[firsts[[near.word for near in self.spans[max(0, index - 1) : index + 2]]]] = 0
            rivals = [
                Rival(
                    word, min(float(peaks[word]), 1 - own), span.start + int(within[word].argmax())
                )
                for word in np.argsort(-peaks, kind="stable")[:_RIVALS].tolist()
                if min(peaks[word], 1 - own) >= _LEAST_RIVAL
            ]
            found.append((min(own, 1.0), rivals))
        return found

    def text_with(self, rival: Rival) -> tuple[str, ...]:
        """The best sentence that passes through a rival."""
        states = self.graph.states
        scores, own = self.scores.copy(), states.columns[states.tags == rival.word]
        scores[rival.frame] = -np.inf
        scores[rival.frame, own] = 0.0
        return self.graph.text(best_path(states, scores))


@numba.njit(cache=True, nogil=True)
def lenient(scores: Floats) -> Floats:
    """`(T, states)` scores in context, with allowance for the words that were never recorded.

    Those are built from other words' sounds, so they never fit as closely as a recorded word does.
    """
    found = np.empty(scores.shape, np.float32)
    for t in range(len(scores)):
        row, given, top = found[t], scores[t], _top(scores[t])
        for state in range(len(row)):
            row[state] = given[state] - top
        for state in range(N_SILENT, min(N_PLAIN, len(row))):
            row[state] *= np.float32(_UNRECORDED)
    return found


def graph_scores(graph: WordGraph, scores: Floats, filler_cost: float) -> Floats:
    """From `(T, states)` scores to `(T, graph's emissions)`, with each frame's best at zero.

    The filler stands for anything at all, a fixed distance behind whatever fits best.
    """
    if scores.shape[1] <= graph.states.emissions[-1]:
        raise ValueError(f"got scores {scores.shape}, too few for the graph")
    return _behind_best(scores, graph.states.emissions, filler_cost)


@numba.njit(cache=True, nogil=True)
def _behind_best(scores: Floats, emissions: Ints, filler_cost: float) -> Floats:
    found = np.empty((len(scores), len(emissions)), np.float32)
    for t in range(len(scores)):
        row, given, top = found[t], scores[t], _top(scores[t])
        for place, state in enumerate(emissions):
            row[place] = -filler_cost if state == FILLER else given[np.uint32(state)] - top
    return found


@numba.njit(cache=True, nogil=True)
def _top(row: Floats) -> np.float32:
    # Four at a time, since each comparison would otherwise wait for the last.
    a = b = c = d = row[-1]
    for i in range(0, len(row) - 3, 4):
        a, b, c, d = max(a, row[i]), max(b, row[i + 1]), max(c, row[i + 2]), max(d, row[i + 3])
    for i in range(len(row) // 4 * 4, len(row)):
        a = max(a, row[i])
    return np.float32(max(a, b, c, d))


def decode(graph: WordGraph, scores: Floats, *, filler_cost: float = math.inf) -> Decoding | None:
    """`scores` is `(T, states)`. None if no sentence is that short."""
    return next(iter(ranked(graph, scores, 1, filler_cost=filler_cost)), None)


def ranked(
    graph: WordGraph, scores: Floats, count: int, *, filler_cost: float = math.inf
) -> list[Decoding]:
    """The best sentence of each phrase or pattern, the best first."""
    silence = scores[:, :FILLER].max(1) - scores.max(1)
    scores = graph_scores(graph, scores, filler_cost)
    search = Viterbi(graph.states, memory=len(scores))
    search.push(scores)
    if (free := search.best(complete=False)) is None:
        return []
    decodings = []
    for path in search.ranked(count):
        spoken = np.flatnonzero(graph.tags(path) >= 0)
        fits = scores[spoken, graph.states.columns[path.states[spoken]]]
        # Rough as it must be, a word that was never recorded should seldom be refused for that.
        misfit = -float(
            np.mean(fits * np.where(graph.emissions(path)[spoken] < N_PLAIN, _ROUGH, 1))
        )
        decodings.append(
            Decoding(
                graph,
                scores,
                path,
                graph.spans(path),
                misfit,
                lead=-misfit - float(silence[spoken].mean()),
                shortfall=free.log_prob - path.log_prob,
                has_ended=bool(graph.tags(free)[-1] == AFTER),
                finality=path.log_prob - search.log_prob_of(UNFINISHED),
            )
        )
    return decodings
