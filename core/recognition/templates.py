"""The speaker's own takes as templates, to tell whether some words were really said.

The HMMs say which sentence fits best. Any speech fits one of them, but only the real thing moves
as the takes did. Movement is compared in two views. The fine one tells phrases apart best, but a
poor picture lowers every similarity in it. The steady one keeps only what survives such pictures,
so it can be held to a limit.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.dtw import warped_costs
from lipwise.core.lips.features import stacked_deltas
from lipwise.core.lips.lip_model import ALL_MODES, MODES, tilted
from lipwise.core.recognition.graphs import Span
from lipwise.core.recognition.units import Transcript

_OFFSETS, _COLUMNS = np.arange(-8, 9, 4), np.arange(MODES.stop)
_GAINS = tilted(ALL_MODES, 0.15)
N_STEADY = 40
# The columns of each view in a template's rows.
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

    def directions(self, frames: Floats, at: Ints, view: slice) -> Floats:
        """Which way the lips move `at` some of `(T, N_PARAMETERS)` frames, in one view.

        Each is a unit vector, so steady light and expression drop out, as does the size.
        """
        deltas = wide_deltas(frames, at)
        rows = deltas @ self.steady if view is STEADY else deltas[:, len(_GAINS) : -len(_GAINS)]
        return np.asarray(rows / (np.sqrt(np.vecdot(rows, rows))[:, None] + 1e-6))

    def match(
        self, frames: Floats, transcript: Transcript, spans: Sequence[Span], view: slice
    ) -> Match:
        """A sentence that was recorded whole is matched whole, and any other word by word."""
        at, starts = spoken_frames(spans, len(frames))
        rows = self.directions(frames, at, view)
        if transcript in self._pieces:
            return Match(_nearest(self._pieces[transcript].costs(rows, view)))
        total, count, ends = 0.0, 0, []
        bounds = itertools.pairwise([0, *starts.tolist(), len(rows)])
        for place, (word, (start, end)) in enumerate(zip(transcript, bounds, strict=True)):
            if pieces := self._pieces.get((word,)):
                similarity = _nearest(pieces.costs(rows[start:end], view))
                total, count = total + similarity * (end - start), count + end - start
                if place in (0, len(transcript) - 1) and pieces.are_telling:
                    ends.append(similarity)
        return Match(total / count if count else np.nan, tuple(ends))

    def agreement(self, transcript: Transcript) -> float:
        """The similarity of a sentence's takes to each other: NaN with fewer than two."""
        return pieces.agreement if (pieces := self._pieces.get(transcript)) else np.nan

    @cached_property
    def _pieces(self) -> dict[Transcript, _Pieces]:
        whole: dict[Transcript, list[Floats]] = defaultdict(list)
        inside: dict[Transcript, list[Floats]] = defaultdict(list)
        for template in self.templates:
            whole[template.transcript].append(template.rows)
            parts = np.split(template.rows, template.starts)
            for word, part in zip(template.transcript, parts, strict=True):
                inside[word,].append(part)
        return {key: _Pieces(found[:KEPT]) for key, found in (inside | whole).items()}


@dataclass(frozen=True, eq=False)
class _Pieces:
    """The takes of one word or sentence."""

    takes: Sequence[Floats]

    def costs(self, rows: Floats, view: slice) -> list[float]:
        stacked, bounds = self._stacked
        return list(warped_costs(1 - stacked[:, view] @ rows.T, bounds, _STALL).tolist())

    @cached_property
    def are_telling(self) -> bool:
        return sum(len(take) >= _LEAST_ROWS for take in self.takes) >= _LEAST_TAKES

    @cached_property
    def agreement(self) -> float:
        if len(self.takes) < 2:
            return np.nan
        costs = [self.costs(take[:, STEADY], STEADY) for take in self.takes]
        return fmean(_nearest(each[:own] + each[own + 1 :]) for own, each in enumerate(costs))

    @cached_property
    def _stacked(self) -> tuple[Floats, Ints]:
        return np.vstack(self.takes), np.cumsum([0, *map(len, self.takes)])


def wide_deltas(frames: Floats, at: Ints) -> Floats:
    return stacked_deltas(frames[:, MODES] * _GAINS, _COLUMNS, _OFFSETS, at)


def spoken_frames(spans: Sequence[Span], length: int) -> tuple[Ints, Ints]:
    """The frames that stand for the words, and the one at which each word but the first starts."""
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    starts[0], ends[-1] = max(0, starts[0] - _AROUND), ends[-1] + _AROUND
    words = [range(start, min(end, length)) for start, end in zip(starts, ends, strict=True)]
    before = np.array(list(itertools.accumulate(map(len, words[:-1]))), np.intp)
    return np.array(list(itertools.chain(*words))[::STEP]), -(-before // STEP)


def _nearest(costs: Sequence[float]) -> float:
    return 1 - fmean(sorted(costs)[:_NEAREST])
