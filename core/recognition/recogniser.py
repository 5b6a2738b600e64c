"""A model made ready to read: its vocabulary's graph, and scores under any map."""

import math
from functools import lru_cache

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.hmm.gaussians import moments
from lipwise.core.hmm.viterbi import Path, Viterbi
from lipwise.core.lips.features import interpolate
from lipwise.core.recognition.decoding import Decoding, decode, graph_scores, lenient, ranked
from lipwise.core.recognition.gaussian_model import GaussianScorer
from lipwise.core.recognition.graphs import WordGraph, grammar_graph
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.ranking import SENTENCES, Ranking, rank
from lipwise.core.recognition.units import FILLER, Units
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Short words fit anywhere, so where the grammar lets their number vary each has a price.
_WORD_LOG_PROB = -2.0
_CACHED_MAPS = 16
# The first pass errs towards speech, since what it takes for silence is never looked at again. It
# magnifies movement, which a poor picture or a quiet speaker damps, and charges for silence.
_KEENNESS = np.float32(1.3)
_SILENCE_COSTS = np.array([0.15, 0.5, 0.5], np.float32)  # STILL, LEAD_IN, LEAD_OUT
# The share of the frames marked as speech that may be wrong without shifting their mean.
_WELL_MARKED = 0.2
# Speech this much slower than at enrolment is scored as if quickened most of the way.
_SLOW, _HASTE, _MOST_HASTE = 1.25, 0.8, 2.2


def vocabulary_graph(vocabulary: Vocabulary, units: Units) -> WordGraph:
    grammar, said = vocabulary.as_said()
    if vocabulary.free_order:
        return grammar_graph(grammar, said, units, word_log_prob=_WORD_LOG_PROB)
    return grammar_graph(grammar, said, units, ranked=True)


class Recogniser:
    """Its methods take `(T, N_PARAMETERS)` frames at RATE."""

    def __init__(self, model: Model) -> None:
        self.model = model
        gaussians = model.gaussians
        self.graph = vocabulary_graph(model.vocabulary, gaussians.units)
        best = self._gaussians = (model.refinement or model).gaussians
        self._in_context = GaussianScorer(best, best.in_context(model.best_map))
        self._plain = lru_cache(_CACHED_MAPS)(
            lambda viseme_map: GaussianScorer(gaussians, gaussians.plain(viseme_map))
        )
        self.calibration = (model.refinement or model).calibration

    def quick_scores(self, frames: Floats, at: Ints | None = None) -> Floats:
        """The Gaussians' `(T, graph's emissions)`. Each needs only LOOKAHEAD frames either side."""
        features = _KEENNESS * self._gaussians.features(frames, at)
        scores = lenient(self._in_context.of_moments(moments(features)))
        scores[:, :FILLER] -= _SILENCE_COSTS
        return graph_scores(self.graph, scores, self.model.calibration.filler_cost)

    def scores(self, frames: Floats, speech: Bools) -> Floats:
        """The best model's `(T, states)`. `speech` marks roughly which frames are speech."""
        scores, refinement = self._in_context(frames), self.model.refinement
        return lenient(refinement.ensemble.score(frames, speech, scores) if refinement else scores)

    def rank(self, frames: Floats, speech: Bools, *, is_sentence: bool = False) -> Ranking | None:
        """Words that lie elsewhere than `speech` says, or are said slowly, are read again.

        Frames that are known to be a sentence leave nothing to the filler.
        """
        cost = math.inf if is_sentence else self.calibration.filler_cost
        scores = self.scores(frames, speech)
        if not (found := ranked(self.graph, scores, SENTENCES, filler_cost=cost)):
            return None
        spoken, said = found[0].spoken, self.model.vocabulary.phonemes_of(found[0].text)
        slowness = spoken.sum() / len(said) / self.model.frames_per_phoneme
        if slowness >= _SLOW or (spoken != speech).sum() > _WELL_MARKED * spoken.sum():
            step = min(slowness**_HASTE, _MOST_HASTE) if slowness >= _SLOW else 1.0
            places = np.arange(0, len(frames) - 0.999, step)
            scores = self.scores(interpolate(frames, places), spoken[places.round().astype(int)])
            scores = interpolate(scores, np.arange(len(frames)) / step)
            found = ranked(self.graph, scores, SENTENCES, filler_cost=cost)
        return rank(found, frames, self.model.templates)

    def plain_scores(self, frames: Floats, viseme_map: VisemeMap) -> Floats:
        """`(T, states)`, from the paper's plain viseme HMMs."""
        return self._plain(viseme_map)(frames)

    def plain_so_far(self, frames: Floats, viseme_map: VisemeMap) -> Path | None:
        """The best start of a sentence."""
        search = Viterbi(self.graph.states, memory=len(frames))
        search.push(graph_scores(self.graph, self.plain_scores(frames, viseme_map), math.inf))
        return search.best(complete=False)

    def decode_plain(self, frames: Floats, viseme_map: VisemeMap) -> Decoding | None:
        scores = self.plain_scores(frames, viseme_map)
        return decode(self.graph, scores, filler_cost=self.model.calibration.filler_cost)
