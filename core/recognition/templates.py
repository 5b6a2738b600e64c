"""The speaker's own takes as templates, to tell whether some words were really said.

The HMMs say which sentence fits best. Any speech fits one of them, but only the real thing moves
as the takes did. Movement is compared in two views. The fine one tells phrases apart best, but a
poor picture lowers every similarity in it. The steady one keeps only what survives such pictures,
so it can be held to a limit.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lipwise.core.hmm.dtw import warped_cost
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.alignment import Alignment
from lipwise.core.recognition.graphs import Span
from lipwise.core.recognition.units import N_SILENT, Transcript
from lipwise.core.units import Floats, Ints
from lipwise.core.vision.features import splice
from lipwise.core.vision.lip_model import ALL_MODES, MODES, tilted

_OFFSETS = range(-8, 9, 4)
_GAINS = tilted(ALL_MODES, 0.15)
_N_STEADY = 40
# The columns of each view in a row of `Templates.directions`.
STEADY, FINE = slice(_N_STEADY), slice(_N_STEADY, None)
_STEP = 2  # frames
_AROUND = 5  # frames either side of the words
_STALL = 0.15
_KEPT, _NEAREST = 6, 2  # takes of each word or phrase


@dataclass(frozen=True, eq=False)
class Template:
    example: int
    transcript: Transcript
    rows: Floats
    starts: Ints  # the row at which each word but the first starts


@dataclass(frozen=True)
class Match:
    similarity: float  # the mean cosine to the nearest takes: NaN if no word was ever recorded
    words: tuple[float, ...] = ()  # the same for each recorded word, if matched word by word


@dataclass(frozen=True, eq=False)
class Templates:
    steady: Floats  # from the deltas to the steady view
    templates: tuple[Template, ...] = ()

    @classmethod
    def fit(cls, alignment: Alignment, copies: Sequence[tuple[int, Floats]]) -> "Templates":
        """Enough examples for each word and each repeated sentence, the newest first.

        `copies` are the indices of some examples, each with the frames of an altered copy.
        """
        empty = cls(_steadiest(alignment, copies))
        repeats = Counter(example.transcript for example in alignment.examples)
        counts, kept = Counter[object](), []
        for index, example in reversed(list(enumerate(alignment.examples))):
            transcript = example.transcript
            keys = [*transcript, *[transcript] * (repeats[transcript] > 1)]
            if min(counts[key] for key in keys) < _KEPT:
                counts.update(keys)
                rows, starts = _spoken(empty.directions(example.frames), alignment.spans[index])
                # Coarse steps lose nothing, and the stored model packs to a third of the size.
                kept.append(Template(index, transcript, np.round(256 * rows) / 256, starts))
        return replace(empty, templates=tuple(kept))

    def without(self, examples: Sequence[int]) -> "Templates":
        kept = tuple(each for each in self.templates if each.example not in examples)
        return replace(self, templates=kept)

    def directions(self, frames: Floats) -> Floats:
        """Which way the lips move around each of `(T, N_PARAMETERS)` frames, in both views.

        Each is a unit vector, so steady light and expression drop out, as does the size.
        """
        deltas = _deltas(frames)
        views = deltas @ self.steady, deltas[:, len(_GAINS) : -len(_GAINS)]
        return np.hstack([v / (np.linalg.norm(v, axis=1, keepdims=True) + 1e-6) for v in views])

    def match(
        self, directions: Floats, transcript: Transcript, spans: Sequence[Span], view: slice
    ) -> Match:
        """A sentence that was recorded whole is matched whole, and any other word by word."""
        rows, starts = _spoken(directions, spans)
        if transcript in self._pieces:
            return Match(_nearest(rows, self._pieces[transcript], view))
        parts = zip(transcript, np.split(rows, starts), strict=True)
        known = [(part, self._pieces[word,]) for word, part in parts if (word,) in self._pieces]
        words = [_nearest(part, pieces, view) for part, pieces in known]
        lengths = [len(part) for part, _ in known]
        return Match(float(np.average(words, weights=lengths)) if known else np.nan, tuple(words))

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
        return {key: found[:_KEPT] for key, found in (inside | whole).items()}


def _deltas(frames: Floats) -> Floats:
    return np.diff(splice(frames[:, MODES] * _GAINS, _OFFSETS), axis=1).reshape(len(frames), -1)


def _steadiest(alignment: Alignment, copies: Sequence[tuple[int, Floats]]) -> Floats:
    """The directions in which speech moves most for each unit of a poor picture's error."""
    with IMPORTING:
        from scipy.linalg import eigh

    moved, erred = [], []
    for index, frames in copies:
        speech = alignment.states[index] >= N_SILENT
        moved.append(_deltas(alignment.examples[index].frames)[speech][::_STEP])
        erred.append(_deltas(frames)[speech][::_STEP] - moved[-1])
    signal, noise = (rows.T @ rows / len(rows) for rows in map(np.vstack, (moved, erred)))
    noise += (noise.diagonal().mean() + 1e-6) * np.eye(len(noise))
    _, vectors = eigh(signal, noise, subset_by_index=(len(noise) - _N_STEADY, len(noise) - 1))
    return np.asarray(vectors, np.float32)


def _spoken(directions: Floats, spans: Sequence[Span]) -> tuple[Floats, Ints]:
    """The rows of the words, pauses left out, and where each word but the first starts."""
    bounds = np.array([(span.start, span.end) for span in spans])
    bounds[0, 0], bounds[-1, 1] = max(0, bounds[0, 0] - _AROUND), bounds[-1, 1] + _AROUND
    rows = np.vstack([directions[start:end] for start, end in bounds])[::_STEP]
    return rows, -(-np.cumsum(np.diff(bounds[:-1])) // _STEP)


def _nearest(rows: Floats, pieces: Sequence[Floats], view: slice) -> float:
    distances = (np.subtract(1, rows[:, view] @ piece[:, view].T) for piece in pieces)
    costs = sorted(warped_cost(each, stall=_STALL) for each in distances)
    return 1 - float(np.mean(costs[:_NEAREST]))
