"""One language's recogniser: tied-state triseme HMMs with mixtures, under a bigram (§3.2)."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.gaussians import Gaussians, moments, pool
from lipwise.core.hmm.graph import GraphBuilder, StateGraph
from lipwise.core.hmm.mixtures import Mixtures
from lipwise.core.hmm.training import reestimate
from lipwise.core.hmm.tree import tie_contexts
from lipwise.core.hmm.viterbi import Viterbi, best_path
from lipwise.core.recognition.graphs import chain
from lipwise.core.studies.language.visemes import viseme_table
from lipwise.core.vocabulary.bigram import estimate_bigram

STATES = 3
SILENT = len(viseme_table())
_N = SILENT + 1
_SCALE = 0.1
# A recogniser that leant harder on its bigram would find its own language in any speech.
_RECOGNITION_SCALE = 0.4
_FLAT_SCALES = np.geomspace(0.03, _SCALE, 8)
_LEAST_FRAMES, _LEAST_GAIN = 100, 600.0
_PAUSE = -6.0
# Long passages are searched a minute at a time.
_CHUNK = 6000

Visemes = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class TrisemeRecogniser:
    tying: Ints  # (left, centre, right, state) to emission
    mixtures: Mixtures
    bigram: Floats  # log Pr(next | this); the row and column of a viseme never seen are -inf

    @classmethod
    def train(
        cls, sequences: Sequence[Floats], transcripts: Sequence[Visemes], states: Sequence[Ints]
    ) -> TrisemeRecogniser:
        """`states` is each passage's alignment from `flat_start`."""
        passages = [moments(sequence) for sequence in sequences]
        stacked, shape = np.vstack(passages), (_N, _N, _N, STATES)
        statistics = pool(stacked, np.concatenate(states), math.prod(shape)).reshape(*shape, -1)
        tying = np.zeros(shape, np.intp)
        count = 0
        for centre, state in itertools.product(range(_N), range(STATES)):
            gain = np.inf if centre == SILENT else _LEAST_GAIN
            own = statistics[:, centre, :, state]
            leaves = tie_contexts(own, least_frames=_LEAST_FRAMES, least_gain=gain)
            tying[:, centre, :, state], count = count + leaves, count + int(leaves.max()) + 1

        graphs = [_transcript_graph(transcript) for transcript in transcripts]
        tied = tying.ravel()
        mixtures = Mixtures.fit(stacked, tied[np.concatenate(states)], count)
        for _ in range(2):
            states = [
                _aligned(graph, mixtures.score(passage, tied[graph.emissions]))
                for graph, passage in zip(graphs, passages, strict=True)
            ]
            mixtures = Mixtures.fit(stacked, tied[np.concatenate(states)], count)
        model = estimate_bigram([(SILENT, *transcript, SILENT) for transcript in transcripts])
        bigram = [[model.log_prob(a, b) for b in range(_N)] for a in range(_N)]
        return cls(tying, mixtures, np.array(bigram))

    @cached_property
    def _graph(self) -> StateGraph:
        """Junction (a, b) lies between a and b. Trisemes that are tied alike share their states."""
        known = np.flatnonzero(np.isfinite(self.bigram[SILENT])).tolist()
        builder = GraphBuilder()
        between = {pair: builder.junction() for pair in itertools.product(known, known)}
        entries: dict[tuple[int, ...], int] = {}
        for left, centre, right in itertools.product(known, known, known):
            emissions = self.tying[left, centre, right].tolist()
            if (key := (right, *emissions)) not in entries:
                entries[key] = builder.junction()
                chain(builder, emissions, centre, entries[key], between[centre, right])
            builder.arc(between[left, centre], entries[key], self.bigram[centre, right])
        start = builder.junction()
        for centre in known:
            builder.arc(start, between[SILENT, centre])
        return builder.build(start, {})

    def recognise(self, sequence: Floats) -> tuple[Ints, Ints]:
        """The visemes of a passage, without its silences, and the frame at which each starts."""
        graph, visemes, starts = self._graph, [], []
        search = Viterbi(graph, memory=min(len(sequence), _CHUNK))
        for first in range(0, len(sequence), _CHUNK):
            part = moments(sequence[first : first + _CHUNK])
            search.push(_RECOGNITION_SCALE * self.mixtures.score(part, graph.emissions))
            if path := search.best(complete=False):
                tags, joined = graph.tags[path.states[-len(part) :]], path.joined[-len(part) :]
                frames = np.flatnonzero(joined & (tags != SILENT))
                visemes.append(tags[frames])
                starts.append(first + frames)
        return np.concatenate(visemes), np.concatenate(starts)


def flat_start(sequences: Sequence[Floats], transcripts: Sequence[Visemes]) -> list[Ints]:
    """Train one Gaussian a viseme state, and give each frame's place in a recogniser's `tying`."""
    passages = [moments(sequence) for sequence in sequences]
    graphs = [_transcript_graph(transcript) for transcript in transcripts]
    _, centres, _, states = np.indices((_N, _N, _N, STATES)).reshape(4, -1)
    plain = centres * STATES + states
    statistics = np.tile(np.sum([passage.sum(0) for passage in passages], 0), (_N * STATES, 1))
    for scale in _FLAT_SCALES:
        gaussians = Gaussians.estimate(statistics, variance_weight=1000)
        statistics, _ = reestimate(gaussians, plain, graphs, passages, scale=scale)
    weights = Gaussians.estimate(statistics, variance_weight=1000).weights
    return [
        _aligned(g, x @ weights[plain[g.emissions]].T)
        for g, x in zip(graphs, passages, strict=True)
    ]


def centres_of(states: Ints) -> Ints:
    return states // (_N * STATES) % _N


def _aligned(graph: StateGraph, scores: Floats) -> Ints:
    path = best_path(graph, _SCALE * scores)
    if path is None:
        raise ValueError("A passage is too short for its visemes.")
    return graph.emissions_of(path.states)


def _transcript_graph(visemes: Visemes) -> StateGraph:
    """Silence may come at either end and, at a price, between any two visemes."""
    builder = GraphBuilder()
    start = here = builder.junction()
    padded = (SILENT, *visemes, SILENT)
    for index in range(len(visemes) + 1):
        pause, after = builder.junction(), builder.junction()
        builder.arc(here, pause, _PAUSE * (0 < index < len(visemes)))
        chain(builder, _states(SILENT, SILENT, SILENT), SILENT, pause, after)
        builder.arc(here, after)
        here = after
        if index < len(visemes):
            here = builder.junction()
            chain(builder, _states(*padded[index : index + 3]), visemes[index], after, here)
    return builder.build(start, {here: 0.0})


def _states(left: int, centre: int, right: int) -> list[int]:
    first = ((left * _N + centre) * _N + right) * STATES
    return list(range(first, first + STATES))
