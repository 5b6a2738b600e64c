"""The whole system of the language paper's Figure 1, and its cross-validation (§4)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.face.take import Take
from lipwise.core.lips.features import Track
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.studies.language.back_end import BackEnd, Stream, bigram_tables
from lipwise.core.studies.language.features import RATE, mutual_information, z_scored
from lipwise.core.studies.language.trisemes import (
    TrisemeRecogniser,
    Visemes,
    centres_of,
    flat_start,
)

VERSION = 1
LEAST_PASSAGES = 6
_PASSAGE_FOLDS = 3
# One passage in this many is kept from the recognisers and bigrams, for the SVM.
_KEPT_BACK = 3


@dataclass(frozen=True, eq=False)
class Passage:
    speaker: str
    language: str
    visemes: Visemes
    take: Take


@dataclass(frozen=True, eq=False)
class Identifier:
    languages: tuple[str, ...]
    lips: LipModel
    weights: Floats
    recognisers: tuple[TrisemeRecogniser, ...]
    back_end: BackEnd

    @classmethod
    def train(cls, passages: Sequence[Passage], *, weighted: bool = True) -> Identifier:
        languages = tuple(sorted({passage.language for passage in passages}))
        # One lip model for everyone, so that a feature means the same for each speaker.
        lips = LipModel.fit([passage.take for passage in passages], with_edges=False)
        sequences = _sequences(lips, passages)
        indices = [[i for i, p in enumerate(passages) if p.language == each] for each in languages]
        kept_back = [own[::_KEPT_BACK] for own in indices]
        learnt = [[i for i in own if i not in set(own[::_KEPT_BACK])] for own in indices]
        material = [
            ([sequences[i] for i in own], [passages[i].visemes for i in own]) for own in learnt
        ]
        alignments = [flat_start(*each) for each in material]
        weights = mutual_information(
            np.vstack([sequences[i] for own in learnt for i in own]),
            centres_of(np.concatenate([states for own in alignments for states in own])),
        )
        weights = np.maximum(weights / weights.mean(), 0.1) if weighted else np.ones_like(weights)
        recognisers = tuple(
            TrisemeRecogniser.train([sequence * weights for sequence in own], visemes, states)
            for (own, visemes), states in zip(material, alignments, strict=True)
        )
        streams = [_stream(recognisers, sequence * weights) for sequence in sequences]
        tables = bigram_tables([[streams[i] for i in own] for own in learnt])
        back_end = BackEnd.fit(tables, [[streams[i] for i in own] for own in kept_back])
        return cls(languages, lips, weights, recognisers, back_end)

    def stream(self, sequence: Floats) -> Stream:
        return _stream(self.recognisers, sequence * self.weights)

    def evidence(self, track: Track) -> tuple[Floats, Floats]:
        """Times, and the `(times, languages)` margins from all the speech up to each."""
        stream = self.stream(z_scored([track])[0])
        ends = np.linspace(0, stream.duration, min(400, int(4 * stream.duration) + 2))[1:]
        segments = np.column_stack([np.zeros_like(ends), ends])
        return track.times[0] + ends, self.back_end.evidence(stream, segments)


@dataclass(frozen=True, eq=False)
class Evaluation:
    held_out: str  # "speakers" or "passages"
    folds: tuple[str, ...]
    errors: Ints  # (folds, DURATIONS, misjudged and all)
    visemes: WordErrors  # each language's recogniser on its own language
    # The share of the first fold's recognised visemes that differ without the weights.
    changed_by_weights: float = 0.0


def evaluate(passages: Sequence[Passage], report: Report = ignore) -> Evaluation:
    """Hold out each speaker in turn where the others cover every language, and else passages."""
    languages = {passage.language for passage in passages}
    folds = {
        name: [p for p in passages if p.speaker == name]
        for name in sorted({passage.speaker for passage in passages})
    }
    by_speaker = all(
        sum(p.language == each and p.speaker != name for p in passages) >= _KEPT_BACK
        for name in folds
        for each in languages
    )
    if not by_speaker:
        folds = {f"Part {part + 1}": [] for part in range(_PASSAGE_FOLDS)}
        # In blocks, so that two recordings of one text fall together.
        for own in ([p for p in passages if p.language == each] for each in sorted(languages)):
            for index, passage in enumerate(own):
                folds[f"Part {index * _PASSAGE_FOLDS // len(own) + 1}"].append(passage)

    def test(job: tuple[list[Passage], bool]) -> tuple[Ints, WordErrors, list[Stream]]:
        tested, weighted = job
        identifier = Identifier.train([p for p in passages if p not in tested], weighted=weighted)
        streams = list(map(identifier.stream, _sequences(identifier.lips, tested)))
        groups: defaultdict[tuple[str, int], list[Stream]] = defaultdict(list)
        visemes = WordErrors()
        for passage, stream in zip(tested, streams, strict=True):
            language = identifier.languages.index(passage.language)
            groups[passage.speaker, language].append(stream)
            visemes += _viseme_errors(passage.visemes, stream.visemes[language].tolist())
        errors = [
            identifier.back_end.errors(Stream.joined(s), each) for (_, each), s in groups.items()
        ]
        return np.sum(errors, 0), visemes, streams

    jobs = [(tested, True) for tested in folds.values()]
    results = []
    report(Progress("Testing on held-out speech", 0.0))
    for result in in_parallel(test, [*jobs, (jobs[0][0], False)]):
        results.append(result)
        report(Progress("Testing on held-out speech", len(results) / (len(jobs) + 1)))
    errors, visemes, streams = zip(*results, strict=True)
    differences = (
        _viseme_errors(a.tolist(), b.tolist())
        for weighted, plain in zip(streams[0], streams[-1], strict=True)
        for a, b in zip(weighted.visemes, plain.visemes, strict=True)
    )
    held_out = "speakers" if by_speaker else "passages"
    found = Evaluation(
        held_out, tuple(folds), np.array(errors[:-1]), sum(visemes[:-1], WordErrors())
    )
    return replace(found, changed_by_weights=sum(differences, WordErrors()).word_error_rate)


def _viseme_errors(said: Sequence[int], recognised: Sequence[int]) -> WordErrors:
    return word_errors(list(map(str, said)), list(map(str, recognised)))


def _sequences(lips: LipModel, passages: Sequence[Passage]) -> list[Floats]:
    sequences: dict[Passage, Floats] = {}
    for speaker in {passage.speaker for passage in passages}:
        own = [passage for passage in passages if passage.speaker == speaker]
        sequences.update(zip(own, z_scored([lips.project(p.take) for p in own]), strict=True))
    return [sequences[passage] for passage in passages]


def _stream(recognisers: Sequence[TrisemeRecogniser], sequence: Floats) -> Stream:
    visemes, starts = zip(*(each.recognise(sequence) for each in recognisers), strict=True)
    return Stream(visemes, [frames / RATE for frames in starts], len(sequence) / RATE)
