"""The speaker's own takes as templates, to tell whether some words were really said.

The HMMs say which sentence fits best. Any speech fits one of them, but only the real thing moves
as the takes did. Movement is compared in two views. The fine one tells phrases apart best, but a
poor picture lowers every similarity in it. The steady one keeps only what survives such pictures,
so it can be held to a limit.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.dtw import warped_cost
from lipwise.core.lips.features import stacked_deltas
from lipwise.core.lips.lip_model import ALL_MODES, MODES, tilted
from lipwise.core.recognition.graphs import Span
from lipwise.core.recognition.units import Transcript

_OFFSETS = range(-8, 9, 4)
_GAINS = tilted(ALL_MODES, 0.15)
N_STEADY = 40
# The columns of each view in a row of `Templates.directions`.
STEADY, FINE = slice(N_STEADY), slice(N_STEADY, None)
STEP = 2  # frames
_AROUND = 5  # frames either side of the words
_STALL = 0.15
KEPT, _NEAREST = 6, 2  # takes of each word or phrase
# A word can be judged alone only from this many takes, of this many rows.
_LEAST_TAKES, _LEAST_ROWS = 3, 6


@dataclass(frozen=True, eq=False)
class Template:
    example: int
    transcript: Transcript
    rows: Floats
    starts: Ints  # the row at which each word but the first starts


@dataclass(frozen=True)
class Match:
    similarity: float  # the mean cosine to the nearest takes: NaN if no word was ever recorded
    ends: tuple[float, ...] = ()  # the same for the first and last words, where they can be judged


@dataclass(frozen=True, eq=False)
class Templates:
    steady: Floats  # from the deltas to the steady view
    templates: tuple[Template, ...] = ()

    def without(self, examples: Sequence[int]) -> Templates:
        kept = tuple(each for each in self.templates if each.example not in examples)
        return replace(self, templates=kept)

    def directions(self, frames: Floats) -> Floats:
        """Which way the lips move around each of `(T, N_PARAMETERS)` frames, in both views.

        Each is a unit vector, so steady light and expression drop out, as does the size.
        """
        deltas = wide_deltas(frames)
        views = deltas @ self.steady, deltas[:, len(_GAINS) : -len(_GAINS)]
        return np.hstack([v / (np.linalg.norm(v, axis=1, keepdims=True) + 1e-6) for v in views])

    def match(
        self, directions: Floats, transcript: Transcript, spans: Sequence[Span], view: slice
    ) -> Match:
        """A sentence that was recorded whole is matched whole, and any other word by word."""
        rows, starts = spoken_rows(directions, spans)
        if transcript in self._pieces:
            return Match(_nearest(rows, self._pieces[transcript], view))
        words, lengths, ends = [], [], []
        for place, (word, part) in enumerate(zip(transcript, np.split(rows, starts), strict=True)):
            if pieces := self._pieces.get((word,)):
                words.append(_nearest(part, pieces, view))
                lengths.append(len(part))
                is_telling = sum(len(piece) >= _LEAST_ROWS for piece in pieces) >= _LEAST_TAKES
                if is_telling and place in (0, len(transcript) - 1):
                    ends.append(words[-1])
        return Match(float(np.average(words, weights=lengths)) if words else np.nan, tuple(ends))

    def agreement(self, transcript: Transcript) -> float:
        """The similarity of a sentence's takes to each other: NaN with fewer than two."""
        takes = self._pieces.get(transcript, [])
        if len(takes) < 2:
            return np.nan
        each = (_nearest(take, takes[:i] + takes[i + 1 :], STEADY) for i, take in enumerate(takes))
        return float(np.mean(list(each)))

    @cached_property
    def _pieces(self) -> dict[Transcript, list[Floats]]:
        whole: dict[Transcript, list[Floats]] = defaultdict(list)
        inside: dict[Transcript, list[Floats]] = defaultdict(list)
        for template in self.templates:
            whole[template.transcript].append(template.rows)
            parts = np.split(template.rows, template.starts)
            for word, part in zip(template.transcript, parts, strict=True):
                inside[word,].append(part)
        return {key: found[:KEPT] for key, found in (inside | whole).items()}


def wide_deltas(frames: Floats) -> Floats:
    return stacked_deltas(frames[:, MODES] * _GAINS, _OFFSETS)


def spoken_rows(directions: Floats, spans: Sequence[Span]) -> tuple[Floats, Ints]:
    """The words' `(rows, n)` without pauses, and the row where each word but the first starts."""
    bounds = np.array([(span.start, span.end) for span in spans])
    bounds[0, 0], bounds[-1, 1] = max(0, bounds[0, 0] - _AROUND), bounds[-1, 1] + _AROUND
    rows = np.vstack([directions[start:end] for start, end in bounds])[::STEP]
    return rows, -(-np.cumsum(np.diff(bounds[:-1])) // STEP)


def _nearest(rows: Floats, pieces: Sequence[Floats], view: slice) -> float:
    distances = (np.subtract(1, rows[:, view] @ piece[:, view].T) for piece in pieces)
    costs = sorted(warped_cost(each, stall=_STALL) for each in distances)
    return 1 - float(np.mean(costs[:_NEAREST]))
