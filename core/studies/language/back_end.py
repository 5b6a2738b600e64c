"""From strings of visemes to a language: bigram scores, and an SVM over them (§3.3)."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lipwise.core.aliases import Floats, Ints, Seconds
from lipwise.core.parallel import IMPORTING
from lipwise.core.studies.language.visemes import viseme_table
from lipwise.core.vocabulary.bigram import estimate_bigram

DURATIONS = (1, 3, 7, 30, 60)
_MOST_SEGMENTS = 1500  # of each duration and language; an SVM's time grows with their square
_GAMMA = 0.06  # a broad kernel, since the SVM may have only a minute of speech


@dataclass(frozen=True, eq=False)
class Stream:
    """What each recogniser made of some speech: its visemes, and when each began."""

    visemes: Sequence[Ints]
    times: Sequence[Floats]
    duration: Seconds

    @classmethod
    def joined(cls, streams: Sequence[Stream]) -> Stream:
        offsets = np.cumsum([0.0, *(stream.duration for stream in streams)])
        shifted = ([t + at for t in s.times] for s, at in zip(streams, offsets, strict=False))
        visemes = list(map(np.concatenate, zip(*(s.visemes for s in streams), strict=True)))
        return cls(visemes, list(map(np.concatenate, zip(*shifted, strict=True))), offsets[-1])

    def segments(self, length: Seconds) -> Floats:
        """The (start, end) of whole segments, one after another."""
        starts = np.arange(int(self.duration // length)) * float(length)
        return np.column_stack([starts, starts + length])


def bigram_tables(by_language: Sequence[Sequence[Stream]]) -> Floats:
    """log Pr(next | this), as (recognisers, languages, visemes, visemes)."""
    tokens = range(len(viseme_table()))
    tables = []
    for recogniser, streams in itertools.product(
        range(len(by_language[0][0].visemes)), by_language
    ):
        bigram = estimate_bigram([s.visemes[recogniser].tolist() for s in streams], tokens=tokens)
        tables.append([[bigram.log_prob(a, b) for b in tokens] for a in tokens])
    return np.reshape(tables, (-1, len(by_language), len(tokens), len(tokens)))


def scores_of(tables: Floats, stream: Stream, segments: Floats) -> Floats:
    """For each segment, each recogniser's string under each language's bigram, per viseme."""
    columns = []
    for table, visemes, times in zip(tables, stream.visemes, stream.times, strict=True):
        sums = np.pad(table[:, visemes[:-1], visemes[1:]].cumsum(1), ((0, 0), (1, 0)))
        first, last = times[1:].searchsorted(segments.T)
        means = (sums[:, last] - sums[:, first]) / np.maximum(last - first, 1)
        columns.append(np.where(last > first, means, -np.log(table.shape[-1])).T)
    return np.hstack(columns)


@dataclass(frozen=True, eq=False)
class BackEnd:
    """The SVM is kept as its training scores and refitted, so that nothing need be pickled."""

    tables: Floats
    scores: Floats
    languages: Ints

    @classmethod
    def fit(cls, tables: Floats, by_language: Sequence[Sequence[Stream]]) -> BackEnd:
        """The streams should not be those that the bigrams, or the recognisers, learnt from."""
        scores, languages = [], []
        for language, streams in enumerate(by_language):
            stream = Stream.joined(streams)
            for length in {min(duration, stream.duration) for duration in DURATIONS[:3]}:
                scores.append(scores_of(tables, stream, stream.segments(length)[:_MOST_SEGMENTS]))
                languages += [language] * len(scores[-1])
        return cls(tables, np.vstack(scores), np.array(languages))

    @cached_property
    def _svm(self) -> Any:
        with IMPORTING:
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler
            from sklearn.svm import SVC

        svm = SVC(kernel="rbf", gamma=_GAMMA, class_weight="balanced")
        return make_pipeline(StandardScaler(), svm).fit(self.scores, self.languages)

    def evidence(self, stream: Stream, segments: Floats) -> Floats:
        """The SVM's margin for each language, as (segments, languages). The largest wins."""
        margins = self._svm.decision_function(scores_of(self.tables, stream, segments))
        return np.asarray(margins if margins.ndim == 2 else np.column_stack([-margins, margins]))

    def errors(self, stream: Stream, language: int) -> Ints:
        """`(len(DURATIONS), 2)`: the segments misjudged, and the segments in all."""
        counts = np.zeros((len(DURATIONS), 2), np.int64)
        for row, length in zip(counts, DURATIONS, strict=True):
            if len(segments := stream.segments(length)):
                row[:] = (
                    (self.evidence(stream, segments).argmax(1) != language).sum(),
                    len(segments),
                )
        return counts
