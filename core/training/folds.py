"""Folds, and what held-out takes say about a speaker's phonemes and words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.hmm.gaussians import Gaussians, moments
from lipwise.core.hmm.viterbi import Path, best_path
from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.gaussian_model import GaussianModel, GaussianScorer
from lipwise.core.recognition.graphs import WordGraph, grammar_graph
from lipwise.core.recognition.segments import (
    LABELS,
    phoneme_indices,
    phoneme_segments,
)
from lipwise.core.recognition.units import Transcript, Units
from lipwise.core.training.alignment import Alignment
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map
from lipwise.core.vocabulary.grammar import loop_grammar

FOLDS = 10


def folds_of(transcripts: Sequence[Transcript], count: int = FOLDS) -> list[list[int]]:
    """Takes dealt out so that those of any rare word or phrase fall in different folds."""
    counts = Counter(word for transcript in transcripts for word in transcript)
    keys = [(min((counts[word], word) for word in words), words) for words in transcripts]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return [order[fold::count] for fold in range(min(count, len(order)))]


@dataclass(frozen=True, eq=False)
class Fold:
    """Some takes, and the model that has not seen them."""

    held_out: Sequence[int]
    model: GaussianModel
    sequences: Sequence[Floats]  # the moments of each held-out take's features

    @classmethod
    def of(cls, alignment: Alignment, held_out: Sequence[int]) -> Fold:
        model = alignment.without(held_out)
        return cls(
            held_out, model, [moments(alignment.rows[i] @ model.transform) for i in held_out]
        )

    def scorer(self, viseme_map: VisemeMap) -> GaussianScorer:
        return GaussianScorer(self.model, self.model.in_context(viseme_map))

    def decode(self, gaussians: Gaussians, graph: WordGraph) -> list[Path | None]:
        score = GaussianScorer(self.model, gaussians, graph.states.emissions).of_moments
        return [best_path(graph.states, score(sequence)) for sequence in self.sequences]


def unit_graph(model: GaussianModel, viseme_map: VisemeMap) -> WordGraph:
    """The map's recorded visemes in any order, each spelt as its label."""
    said = {(v := viseme_map.viseme_of(p)): [(v, (p,))] for p in model.recorded_phonemes()}
    return grammar_graph(loop_grammar(said, mean_length=12), said, Units(()))


def phoneme_confusions(alignment: Alignment, folds: Sequence[Fold]) -> Confusions:
    """Recognise held-out takes as free strings of phonemes, and count what each was taken for.

    A phoneme is taken for whichever recognised one covers most of its time.
    """
    units = alignment.model.units
    graph = unit_graph(alignment.model, phoneme_map())
    counts = np.zeros((len(LABELS), len(LABELS)), np.int64)
    for fold in folds:
        for index, path in zip(
            fold.held_out, fold.decode(fold.model.phonemes(), graph), strict=True
        ):
            if path is None:
                continue
            recognised = phoneme_indices(graph.emissions(path), units)
            for said, start, end in phoneme_segments(alignment.states[index], units):
                counts[said, np.bincount(recognised[start:end]).argmax()] += 1
    seen = np.flatnonzero(counts.sum(1))
    return Confusions(tuple(LABELS[i] for i in seen), counts[np.ix_(seen, seen)])


def blind_folds(alignment: Alignment, held_out: Sequence[Sequence[int]]) -> list[Fold]:
    return list(in_parallel(lambda fold: Fold.of(alignment, fold), held_out))
