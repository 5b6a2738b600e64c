"""Linear discriminant analysis from sums, so that folds and alignments can share the work."""

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.parallel import IMPORTING


def discriminants(
    scatter: Floats, class_sums: Floats, counts: Floats, dimensions: int, *, ridge: float = 1e-3
) -> Floats:
    """The `(n, dimensions)` projection that best separates classes, at unit variance in them.

    `scatter` is `x.T @ x` over all rows, and `class_sums` has a row for each class.
    `ridge` is added to each variance inside the classes, as a share of their mean.
    """
    with IMPORTING:
        from scipy import linalg

    seen = counts > 0
    weighted = class_sums[seen] / np.sqrt(counts[seen, None])
    within = (scatter - weighted.T @ weighted) / counts.sum()
    within[np.diag_indices_from(within)] += ridge * np.trace(within) / len(within) + 1e-9
    weighted -= np.sqrt(counts[seen, None]) * class_sums.sum(0) / counts.sum()
    lower = linalg.cholesky(within, lower=True)
    white = linalg.solve_triangular(lower, weighted.T, lower=True)
    # The classes are often far fewer than the columns, and then their side is the cheaper one.
    by_class = white.shape[1] < len(white)
    gram = white.T @ white if by_class else white @ white.T
    kept = max(1, min(dimensions, white.shape[1] - 1, len(white)))
    _, vectors = linalg.eigh(gram, subset_by_index=(len(gram) - kept, len(gram) - 1))
    axes = (white @ vectors if by_class else vectors)[:, ::-1]
    axes = axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-12)
    return np.asarray(linalg.solve_triangular(lower.T, axes), np.float32)
