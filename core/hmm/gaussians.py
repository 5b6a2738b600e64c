"""Diagonal Gaussian emission models, and the statistics that they are estimated from."""

from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints

_VARIANCE_FLOOR = 1e-4


@numba.njit(cache=True, nogil=True)
def moments(features: Floats) -> Floats:
    """`(T, n)` to `(T, 1 + 2n)`, as `[1, x, x²]`. A Gaussian's log likelihood is linear in them."""
    length, width = features.shape
    found = np.ones((length, 1 + 2 * width), features.dtype)
    for t in range(length):
        for column in range(width):
            found[t, 1 + column] = features[t, column]
            found[t, 1 + width + column] = features[t, column] ** 2
    return found


def pool(statistics: Floats, classes: Ints, n_classes: int) -> Floats:
    """Sum `(T, n)` rows by class, to `(n_classes, n)`."""
    if len(classes) != len(statistics) or classes.max(initial=0) >= n_classes:
        raise ValueError(f"expected a class under {n_classes} for each of {len(statistics)} rows")
    pooled = np.zeros((n_classes, statistics.shape[1]))
    _add_rows(np.ascontiguousarray(statistics), classes.astype(np.intp), pooled)
    return pooled


@numba.njit(cache=True, nogil=True)
def _add_rows(rows: Floats, classes: Ints, sums: Floats) -> None:
    for index in range(len(rows)):
        row, total = rows[index], sums[classes[index]]
        for column in range(len(row)):
            total[column] += row[column]


@dataclass(frozen=True, eq=False)
class Gaussians:
    """One Gaussian an emission: `means` and `variances` are `(emissions, dimensions)`."""

    means: Floats
    variances: Floats

    @classmethod
    def estimate(
        cls,
        statistics: Floats,
        *,
        prior: Gaussians | None = None,
        mean_weight: float = 1e-3,
        variance_weight: float = 100.0,
    ) -> Gaussians:
        """MAP estimates from summed `moments`. The weights are the prior's worth in frames.

        The default prior is the overall mean with the pooled variance, so that an emission that
        was never seen still gets a usable model.
        """
        counts = statistics[:, :1]
        sums, squares = np.hsplit(statistics[:, 1:], 2)
        scatter = squares - sums**2 / np.maximum(counts, 1e-9)
        if prior is None:
            prior = cls(sums.sum(0) / counts.sum(), scatter.sum(0) / counts.sum())
        means = (sums + mean_weight * prior.means) / (counts + mean_weight)
        variances = (scatter + variance_weight * prior.variances) / (counts + variance_weight)
        return cls(means, np.maximum(variances, _VARIANCE_FLOOR))

    def __getitem__(self, emissions: Ints) -> Gaussians:
        return Gaussians(self.means[emissions], self.variances[emissions])

    def distinct(self, emissions: Ints) -> tuple[Ints, Ints]:
        """One of `emissions` for each distinct Gaussian, and every one's place among those."""
        rows = self.weights[emissions]
        keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        return emissions[first], places

    @cached_property
    def weights(self) -> Floats:
        """`moments(x) @ weights.T` is the log likelihood of `x` under each Gaussian."""
        precisions = 1 / self.variances
        constant = (self.means**2 * precisions + np.log(2 * np.pi * self.variances)).sum(1)
        columns = [-constant / 2, self.means * precisions, -precisions / 2]
        return np.column_stack(columns).astype(np.float32)

    def score(self, features: Floats) -> Floats:
        """Log likelihoods, `(frames, emissions)`."""
        return moments(features) @ self.weights.T
