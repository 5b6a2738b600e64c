"""The language paper's §4.2: how good must viseme recognition be to tell the language?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from lipwise.core.aliases import Floats, Ints
from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.studies.language.back_end import DURATIONS, BackEnd, Stream, bigram_tables
from lipwise.core.studies.language.visemes import viseme_table, visemes_of_sounds
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.vocabulary.phonemes import IPA

ACCURACIES = (1.0, 0.8, 0.6, 0.5, 0.4, 0.3)
# The paper's speakers read about 900 words in 7 minutes, and a word has some 4.7 phonemes.
VISEMES_PER_SECOND = 10.0
# Of the errors. Insertions are the gap between correctness and accuracy in the paper's Table 2.
_DELETED, _INSERTED = 0.22, 0.23
MAX_CHARACTERS = 60_000
_FOLDS, _REPEATS = 4, 5
_LEAST_VISEMES, _MOST_VISEMES = 400, 40_000


@dataclass(frozen=True, eq=False)
class Simulation:
    languages: tuple[str, ...]
    accuracies: Floats  # as measured on the degraded test text
    errors: Ints  # (accuracies, DURATIONS, misjudged and all)


def viseme_confusions(confusions: Confusions) -> Floats:
    """Pr(recognised | said) among the table's visemes. A pinch of doubt covers those never said."""
    size = len(viseme_table())
    member = np.zeros((len(confusions.labels), size))
    for row, label in zip(member, confusions.labels, strict=True):
        row[list(visemes_of_sounds([IPA.get(label, "")]))] = 1
    counts = member.T @ confusions.counts @ member + 0.1 + np.eye(size)
    return np.asarray(counts / counts.sum(1, keepdims=True))


def degrade(
    visemes: Ints, pattern: Floats, rate: float, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Spoil about `rate` of a string, most where the speaker does. Also gives each one's source."""
    wrong = pattern * (1 - np.eye(len(pattern)))
    proneness = wrong.sum(1)[visemes]
    chance, kind, choice = rng.random((3, len(visemes)))
    spoilt = chance < rate * proneness / proneness.mean()
    thresholds = (wrong.cumsum(1) / wrong.sum(1, keepdims=True))[visemes, :-1]
    other = (choice[:, None] > thresholds).sum(1)
    deleted, inserted = spoilt & (kind < _DELETED), spoilt & (kind > 1 - _INSERTED)
    pairs = np.column_stack([np.where(spoilt & ~inserted, other, visemes), other])
    kept = np.column_stack([~deleted, inserted])
    return pairs[kept], np.nonzero(kept)[0]


def simulate(
    texts: Mapping[str, Sequence[int]],
    pattern: Floats,
    accuracies: Sequence[float] = ACCURACIES,
    report: Report = ignore,
) -> Simulation:
    """Each quarter of the texts is tested in turn, by bigrams and an SVM made from the rest."""
    for name, visemes in texts.items():
        if not _LEAST_VISEMES <= len(visemes) <= _MOST_VISEMES:
            raise InputError(
                f"{name}: {len(visemes):,} sounds. Use a text of {_LEAST_VISEMES} to "
                f"{_MOST_VISEMES:,}, which is about 100 to 8,000 words."
            )
    whole = [np.array(visemes) for visemes in texts.values()]
    quarters = [np.array_split(text, _FOLDS) for text in whole]
    errors = np.zeros((len(accuracies), len(DURATIONS), 2), np.int64)
    measured = []
    for level, accuracy in enumerate(accuracies):
        report(Progress("Simulating", level / len(accuracies)))
        rng, found = np.random.default_rng(level), []
        rates = [_rate_for(text, pattern, accuracy) for text in whole]
        for fold in range(_FOLDS):
            training = [[q for i, q in enumerate(own) if i != fold] for own in quarters]
            # As in the paper, the bigrams come from the true text.
            tables = bigram_tables([[_stream(q, pattern, 0, rng) for q in own] for own in training])
            spoilt = [
                [_stream(q, pattern, rate, rng) for q in own]
                for own, rate in zip(training, rates, strict=True)
            ]
            back_end = BackEnd.fit(tables, spoilt)
            for language, (own, rate) in enumerate(zip(quarters, rates, strict=True)):
                for _ in range(_REPEATS if rate else 1):
                    stream = _stream(own[fold], pattern, rate, rng)
                    errors[level] += back_end.errors(stream, language)
                    found.append(_accuracy(own[fold], stream.visemes[0]))
        measured.append(np.mean(found))
    return Simulation(tuple(texts), np.array(measured), errors)


def _stream(text: Ints, pattern: Floats, rate: float, rng: np.random.Generator) -> Stream:
    visemes, sources = degrade(text, pattern, rate, rng)
    return Stream([visemes], [sources / VISEMES_PER_SECOND], len(text) / VISEMES_PER_SECOND)


def _accuracy(said: Ints, recognised: Ints) -> float:
    return 1 - Levenshtein.distance(said.tolist(), recognised.tolist()) / len(said)


def _rate_for(text: Ints, pattern: Floats, accuracy: float) -> float:
    """Errors can cancel and hide each other, so the rate that gives an accuracy is searched for."""
    rates, sample = np.linspace(0, 2.5, 26), text[:4000]
    spoilt = (degrade(sample, pattern, rate, np.random.default_rng(0))[0] for rate in rates)
    reached = np.minimum.accumulate([_accuracy(sample, each) for each in spoilt])
    return float(np.interp(-accuracy, -reached, rates))
