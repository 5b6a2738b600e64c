"""Cross-validation that any number of maps can share (Bear & Harvey §3.2).

Each fold has its own flat start, alignment, transform and own maps, from its training takes
alone. A map then only pools that fold's statistics, which takes milliseconds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.errors import InputError
from lipwise.core.hmm.gaussians import moments
from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.graphs import WordGraph, transcript_graph
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.recognition.segments import LABELS, phoneme_segments
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.recognition.units import spellings
from lipwise.core.training.alignment import Example, align, examples_of
from lipwise.core.training.folds import FOLDS, Fold, folds_of, phoneme_confusions, unit_graph
from lipwise.core.training.tokens import Spoken
from lipwise.core.visemes.bear import bear_maps
from lipwise.core.visemes.personal import MINE, personal_map
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

_INNER_FOLDS = 5
_LEAST_TAKES = 4


@dataclass(frozen=True, eq=False)
class BenchFold:
    examples: Sequence[Example]  # those held out
    fold: Fold
    graph: WordGraph
    own_maps: dict[str, VisemeMap]  # the personal one, and Bear's

    @property
    def said(self) -> list[tuple[str, ...]]:
        return [spellings(example.transcript) for example in self.examples]

    def read(self, viseme_map: VisemeMap) -> list[tuple[str, ...]]:
        """By the map's plain HMMs."""
        paths = self.fold.decode(self.fold.model.plain(viseme_map), self.graph)
        return list(map(self.graph.text, paths))

    def errors(self, read: Sequence[tuple[str, ...]]) -> Ints:
        """The fields of `WordErrors`."""
        return np.array(astuple(sum(map(word_errors, self.said, read, strict=True), WordErrors())))

    def recognised_visemes(self, viseme_map: VisemeMap) -> Iterator[tuple[str, bool]]:
        """With no grammar: each viseme that is recognised, and whether it was being said then."""
        model = self.fold.model
        graph, phonemes = unit_graph(model, viseme_map), model.phonemes()
        paths = self.fold.decode(model.plain(viseme_map), graph)
        for example, sequence, path in zip(self.examples, self.fold.sequences, paths, strict=True):
            own = transcript_graph(example.transcript, model.units)
            (forced,) = Fold([0], model, [sequence]).decode(phonemes, own)
            if path and forced:
                said = np.zeros(len(sequence), int)
                for place, start, end in phoneme_segments(own.emissions(forced), model.units):
                    said[start:end] = place
                for span in graph.spans(path):
                    truth = LABELS[np.bincount(said[span.start : span.end]).argmax()]
                    label = graph.words[span.word].spelling
                    yield label, viseme_map.viseme_of(truth) == label


def bench_folds(
    takes: Sequence[TrackedTake],
    vocabulary: Vocabulary,
    count: int = FOLDS,
    *,
    own_start: VisemeMap | None = None,
) -> Iterator[BenchFold]:
    """The folds. With `own_start`, that map's HMMs are trained from a flat start instead."""
    usable = examples_of([t.transcript for t in takes], [t.track for t in takes]) if takes else []
    examples = [example for example in usable if example.is_long_enough()]
    testable = [
        i for i, e in enumerate(examples) if vocabulary.grammar.accepts(spellings(e.transcript))
    ]
    if len(testable) < _LEAST_TAKES:
        raise InputError(
            f"Only {len(testable)} takes are sentences of the vocabulary {vocabulary.name!r}. "
            f"Record {_LEAST_TAKES - len(testable)} more to compare maps."
        )

    def prepare(dealt: list[int]) -> BenchFold:
        held_out = [testable[i] for i in dealt]
        training = [example for i, example in enumerate(examples) if i not in held_out]
        alignment = align(training, viseme_map=own_start)
        inner = folds_of([example.transcript for example in training], _INNER_FOLDS)
        confusions = phoneme_confusions(alignment, [Fold.of(alignment, fold) for fold in inner])
        model, tested = alignment.model, [examples[i] for i in held_out]
        fold = Fold(held_out, model, [moments(model.features(e.frames)) for e in tested])
        maps = {MINE: personal_map(Spoken.of(alignment).tokens).viseme_map} | bear_maps(confusions)
        return BenchFold(tested, fold, vocabulary_graph(vocabulary, model.units), maps)

    return in_parallel(prepare, folds_of([examples[i].transcript for i in testable], count))


def cross_validated(folds: Sequence[BenchFold], viseme_map: VisemeMap) -> WordErrors:
    return WordErrors(*np.sum([fold.errors(fold.read(viseme_map)) for fold in folds], 0).tolist())
