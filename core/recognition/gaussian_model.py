"""The Gaussian HMMs of a speaker, for every map at once.

What is kept is one transform and each state's sums. A map only says which states to pool.
The features are deltas over ±120 ms, so they need no mean, and hold under any steady light.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.hmm.gaussians import Gaussians, moments, pool
from lipwise.core.hmm.lda import discriminants
from lipwise.core.lips.features import RATE, stacked_deltas
from lipwise.core.lips.lip_model import leading
from lipwise.core.recognition.units import FILLER, N_PLAIN, N_SILENT, STATES, Units
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap, phoneme_map
from lipwise.core.vocabulary.phonemes import PHONEMES

LOOKAHEAD = 6
_OFFSETS = np.arange(-LOOKAHEAD, LOOKAHEAD + 1, 2)
# Neighbouring frames say much the same, so their log likelihoods are scaled down.
SCALE = 0.2
# What a prior is worth, in frames. Variances are best nearly tied.
_MEAN_WEIGHT = 3.0
VARIANCE_WEIGHT = 1000.0
_FILLER_BREADTH = 4.0
# For each column that a frame of speech has to pay for.
_RIDGE = 2.0


@dataclass(frozen=True, eq=False)
class Size:
    """Which lip parameters the Gaussians see, and how many discriminants they keep."""

    columns: Ints
    dimensions: int

    @classmethod
    def for_speech(cls, n_frames: int) -> Size:
        """More than the data can support costs far more accuracy than less does."""
        seconds = np.log([10, 30, 80, 320, 1000])
        sizes = (
            (6, 8, 8, 12, 12),
            (10, 12, 12, 24, 28),
            (12, 16, 16, 24, 30),
            (16, 20, 20, 30, 36),
        )
        here = np.log(max(n_frames, 1) / RATE)
        shape, appearance, crop, kept = (round(float(np.interp(here, seconds, s))) for s in sizes)
        return cls(leading(shape, appearance, crop), kept)


def deltas(frames: Floats, columns: Ints, at: Ints | None = None) -> Floats:
    """`(T, 6 * len(columns))`: steps of 40 ms, over LOOKAHEAD frames either side of each."""
    return stacked_deltas(frames, columns, _OFFSETS, np.arange(len(frames)) if at is None else at)


@dataclass(frozen=True, eq=False)
class Sums:
    """All that a transform is fitted from. Folds add and subtract."""

    scatter: Floats
    by_state: Floats  # a count, then the sum of the deltas

    @classmethod
    def of(cls, rows: Floats, states: Ints, units: Units, scatter: Floats | None = None) -> Sums:
        scatter = (rows.T @ rows).astype(np.float64) if scatter is None else scatter
        counts = np.bincount(states, minlength=len(units))
        return cls(scatter, np.column_stack([counts, pool(rows, states, len(units))]))

    def __sub__(self, other: Sums) -> Sums:
        return Sums(self.scatter - other.scatter, self.by_state - other.by_state)

    def transform(self, classes: Ints, dimensions: int) -> Floats:
        sums = pool(self.by_state, classes, len(classes))
        ridge = _RIDGE * len(self.scatter) / float(sums[N_SILENT:, 0].sum())
        return discriminants(self.scatter, sums[:, 1:], sums[:, 0], dimensions, ridge=ridge)


@dataclass(frozen=True, eq=False)
class GaussianModel:
    units: Units
    columns: Ints
    transform: Floats
    statistics: Floats  # summed moments of the features, for each state

    @classmethod
    def fit(
        cls, units: Units, size: Size, sums: Sums, rows: Sequence[Floats], states: Sequence[Ints]
    ) -> GaussianModel:
        """From the `deltas` of some takes, their aligned states, and the sums of both."""
        transform = sums.transform(np.arange(len(units)), size.dimensions)
        features = np.vstack([take @ transform for take in rows])
        statistics = pool(moments(features), np.concatenate(states), len(units))
        return cls(units, size.columns, transform, statistics)

    def features(self, frames: Floats, at: Ints | None = None) -> Floats:
        """`(T, dimensions)` discriminants of `(T, N_PARAMETERS)` frames, or of those `at` some."""
        return _product(deltas(frames, self.columns, at), self.transform)

    def recorded_phonemes(self) -> tuple[str, ...]:
        counts = np.bincount(self.units.plain, self.statistics[:, 0], N_PLAIN)[N_SILENT::STATES]
        return tuple(phoneme for phoneme, count in zip(PHONEMES, counts, strict=True) if count)

    def plain(self, viseme_map: VisemeMap) -> Gaussians:
        """The paper's viseme HMMs: a Gaussian for each state, shared within a viseme."""
        return tied_gaussians(self.statistics, self.units.tying(viseme_map))

    def in_context(self, viseme_map: VisemeMap) -> Gaussians:
        """Each recorded word's own copy of its visemes' states, adapted from them."""
        visemes = self.plain(self.completed(viseme_map))
        own = self.statistics * (np.arange(len(self.units)) >= N_PLAIN)[:, None]
        return Gaussians.estimate(
            own, prior=visemes, mean_weight=_MEAN_WEIGHT, variance_weight=VARIANCE_WEIGHT
        )

    def completed(self, viseme_map: VisemeMap) -> VisemeMap:
        """The map with its garbage placed, so that words never recorded get useful models.

        A recorded phoneme stands alone. Any other joins the first recorded one of its Lee class.
        """
        recorded, lee = self.recorded_phonemes(), pairing("lee", "lee")
        for phoneme in sorted(PHONEMES, key=lambda p: p not in recorded):
            if viseme_map.viseme_of(phoneme) == GARBAGE:
                mates = (p for p in recorded if lee.viseme_of(p) == lee.viseme_of(phoneme))
                mate = None if phoneme in recorded else next(mates, None)
                viseme_map = viseme_map.moved(phoneme, mate and viseme_map.viseme_of(mate))
        return viseme_map

    def phonemes(self) -> Gaussians:
        return self.plain(phoneme_map())


class GaussianScorer:
    """Tied states get the very same score, so homophenes tie exactly."""

    def __init__(
        self, model: GaussianModel, gaussians: Gaussians, states: Ints | None = None
    ) -> None:
        self._model = model
        states = np.arange(len(model.units)) if states is None else states
        distinct, self._columns = gaussians.distinct(states)
        self._weights = np.ascontiguousarray(np.float32(SCALE) * gaussians.weights[distinct].T)

    def __call__(self, frames: Floats, speech: Bools | None = None) -> Floats:
        """`(T, states)` scores of `(T, N_PARAMETERS)` frames."""
        return self.of_moments(moments(self._model.features(frames)))

    def of_moments(self, sequence: Floats) -> Floats:
        return _product(sequence, self._weights).take(self._columns, 1)


def _product(rows: Floats, matrix: Floats) -> Floats:
    """A stream's few rows are multiplied before BLAS would have finished packing the matrix."""
    return np.asarray(np.vecmat(rows, matrix) if len(rows) < 4 else rows @ matrix)


def tied_gaussians(
    statistics: Floats,
    tying: Ints,
    variance_weight: float = VARIANCE_WEIGHT,
    *,
    aligning: bool = False,
) -> Gaussians:
    """A Gaussian for each state, from the statistics of all that are tied to it.

    When `aligning`, speech takes its prior from speech alone. Takes of one short word are mostly
    stillness, which would make their words so narrow that the filler took their frames.
    """
    pooled = pool(statistics, tying, len(tying))
    # The filler is any movement at all, and so broad that speech is better explained by words.
    pooled[FILLER] = 0
    gaussians = Gaussians.estimate(pooled, variance_weight=variance_weight)
    if aligning:
        apart = Gaussians.estimate(pooled[N_SILENT:], variance_weight=variance_weight)
        gaussians.means[N_SILENT:], gaussians.variances[N_SILENT:] = apart.means, apart.variances
    speech = Gaussians.estimate(pooled[N_SILENT:].sum(0, keepdims=True))
    gaussians.means[FILLER] = speech.means[0]
    gaussians.variances[FILLER] = _FILLER_BREADTH * speech.variances[0]
    return gaussians[tying]
