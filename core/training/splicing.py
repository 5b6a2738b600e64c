"""Endless new sentences for a network to learn from, spliced from the recorded words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.network import Batch
from lipwise.core.lips.features import interpolate
from lipwise.core.recognition.ensemble import STRIDE
from lipwise.core.recognition.units import STILL
from lipwise.core.training.alignment import Alignment

_EDGE = 18  # frames of silence kept either side of a sentence
_BATCHES_AT_ONCE = 16
_BLOCK = 40  # steps that share an offset and a gain


@dataclass(frozen=True)
class Variation:
    batch: int = 384
    splice: float = 0.7  # the chance that a word comes from another take
    altered: float = 0.8  # and that it comes from any copy but the true one
    hold: float = 0.02  # the chance that the lips freeze after a word
    pace: float = 0.1
    offset: float = 0.5
    gain: float = 0.1
    noise: float = 0.2
    balance: float = 1.0


class Splicer:
    """`copies` is `(copies, frames, inputs)`: every example end to end, altered in several ways.

    `weights` says how often to draw on each example: for zero, never.
    """

    def __init__(
        self, alignment: Alignment, copies: Floats, weights: Floats, variation: Variation
    ) -> None:
        self._variation = variation
        self._n_copies, self._length, n_inputs = copies.shape
        self._frames = copies.reshape(-1, n_inputs)
        self._states = np.concatenate(alignment.states)
        offsets = np.cumsum([0, *map(len, alignment.states)])
        takes = np.flatnonzero(weights).tolist()
        counts = Counter(word for i in takes for word in alignment.examples[i].transcript)
        pieces: list[tuple[int, int, int, float]] = []
        for take in takes:
            spans, words = alignment.spans[take], alignment.examples[take].transcript
            first, last = max(0, spans[0].start - _EDGE), len(alignment.states[take])
            cuts = [
                first,
                *(s.start for s in spans),
                spans[-1].end,
                min(last, spans[-1].end + _EDGE),
            ]
            # Rare words are drawn more often than they were said.
            odds = [1.0, *(counts[word] ** -variation.balance for word in words), 0.0]
            places = [*range(len(words) + 1), -1]
            for start, end, place, odd in zip(cuts, cuts[1:], places, odds, strict=False):
                pieces.append((offsets[take] + start, end - start, place, odd * weights[take]))
        self._starts, self._lengths, self._places = np.array(pieces)[:, :3].T.astype(int)
        self._odds = np.array(pieces)[:, 3]

    def batches(self, rng: np.random.Generator) -> Iterator[Batch]:
        size = self._variation.batch
        noise = rng.standard_normal((2 * size, self._frames.shape[1]), np.float32)
        noise *= self._variation.noise
        while True:
            frames, states = self._strip(size * _BATCHES_AT_ONCE, rng)
            for start in range(0, len(frames) - size + 1, size):
                part = slice(start, start + size)
                yield frames[part] + noise[rng.integers(size) :][:size], states[part]

    def _draw(self, place: int, count: int, rng: np.random.Generator) -> Ints:
        pieces = np.flatnonzero(self._places == place)
        return rng.choice(pieces, count, p=self._odds[pieces] / self._odds[pieces].sum())

    def _sentences(self, count: int, rng: np.random.Generator) -> Ints:
        """Pieces in a row. Each word is the next of its take, or any take's word in that place."""
        columns = [self._draw(0, count, rng)]
        while (going := (columns[-1] >= 0) & (self._places[columns[-1]] >= 0)).any():
            following = np.where(going, columns[-1] + 1, -1)
            swap = going & (self._places[following] > 0)
            swap &= rng.random(count) < self._variation.splice
            if swap.any():
                following[swap] = self._draw(len(columns), int(swap.sum()), rng)
            columns.append(following)
        pieces = np.column_stack(columns).ravel()
        return np.asarray(pieces[pieces >= 0])

    def _strip(self, steps: int, rng: np.random.Generator) -> Batch:
        variation = self._variation
        per_sentence = self._lengths.sum() / (self._places == 0).sum() / STRIDE
        pieces = self._sentences(int(steps / per_sentence) + 2, rng)
        runs = np.cumsum(np.diff(pieces, prepend=-2) != 1) - 1
        sentences = np.cumsum(self._places[pieces] == 0) - 1
        paces = rng.normal(0, variation.pace, (2, len(pieces)))
        rates = STRIDE * np.exp(paces[0, sentences] + 0.6 * paces[1])
        spoken = self._lengths[pieces] / rates
        held = (rng.random(len(pieces)) < variation.hold) * rng.uniform(4, 16, len(pieces))
        edges = np.cumsum(np.concatenate([[0], spoken + held]))

        piece = np.searchsorted(edges, np.arange(int(edges[-1])), "right") - 1
        elapsed = np.arange(len(piece)) - edges[piece]
        places = self._starts[pieces[piece]] + np.minimum(elapsed, spoken[piece]) * rates[piece]
        places = np.minimum(places, self._length - 1)
        states = np.where(elapsed > spoken[piece], STILL, self._states[places.astype(int)])
        altered = rng.random(len(pieces)) < variation.altered
        copy = (altered * rng.integers(self._n_copies, size=len(pieces)))[runs[piece]]
        frames = interpolate(self._frames, places + copy * self._length)

        blocks = np.arange(len(frames)) // _BLOCK
        shape = blocks[-1] + 1, frames.shape[1]
        frames += (variation.offset * rng.standard_normal(shape, np.float32))[blocks]
        frames *= np.exp(variation.gain * rng.standard_normal((shape[0], 1), np.float32))[blocks]
        return frames, states
