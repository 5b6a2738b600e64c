"""A speaker's shape and appearance model (Bear & Harvey §3.3, equations 2 to 4).

Beside the paper's two streams there are two that see what the landmarks miss: a fixed crop of the
mouth, and its edges. Each stream averages the two halves of the mouth. That makes it blind to
mirroring, and nearly so to side light and to a turn of the head.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.face.landmarks import LIPS, MIRROR, SHAPE, in_head_frame, symmetric
from lipwise.core.face.patch import CENTRE, in_patch
from lipwise.core.face.take import Take
from lipwise.core.face.tracking import TrackedFrame
from lipwise.core.lips.build import N_BUILD, build_of
from lipwise.core.lips.edges import edges
from lipwise.core.lips.features import Track
from lipwise.core.lips.sampling import sample
from lipwise.core.lips.warp import barycentric
from lipwise.core.parallel import IMPORTING

ALL_MODES = (12, 28, 48, 40)
# The parameters are each stream's modes, and then the face's build.
MODES, BUILD = slice(0, sum(ALL_MODES)), slice(sum(ALL_MODES), None)
N_PARAMETERS = sum(ALL_MODES) + N_BUILD
_MAX_TAKES = 120
_FRAMES_PER_TAKE = 100
_OPENING = 2.5  # patch pixels


def leading(shape: int, appearance: int, crop: int, edge: int = 0) -> Ints:
    """The columns of each stream's largest modes."""
    starts, sizes = np.cumsum([0, *ALL_MODES[:-1]]), (shape, appearance, crop, edge)
    return np.concatenate([start + np.arange(n) for start, n in zip(starts, sizes, strict=True)])


def tilted(streams: Sequence[int], tilt: float) -> Floats:
    """A gain for each stream's leading modes. Whitening made the small, noisy ones too loud."""
    return np.concatenate([np.arange(1, n + 1) ** -tilt for n in streams]).astype(np.float32)


def _grid(x: Floats, y: Floats) -> Floats:
    return np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])


# The crop is finest at the teeth and tongue, and reaches the cheeks and chin.
_RIGHT_CROP = _grid(12 * np.sinh(np.arange(0.5, 17) / 11), 9 * np.sinh(np.arange(-14, 18) / 10))
_RIGHT_LIPS = _grid(np.arange(0.5, 32), np.arange(-20.0, 25))
_CROP = (np.vstack([_RIGHT_CROP, _RIGHT_CROP * [-1, 1]]) + CENTRE).T.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Modes:
    """Whitened principal components."""

    mean: Floats
    projection: Floats

    @classmethod
    def fit(cls, takes: Sequence[Floats], count: int) -> Modes:
        with IMPORTING:
            from sklearn.decomposition import PCA

        # What differs between takes is light and pose, and the modes are for speech.
        rows = np.vstack([take - take.mean(0) for take in takes], dtype=np.float64)
        pca = PCA(min(count, len(rows)), svd_solver="covariance_eigh").fit(rows)
        spread = np.sqrt(pca.explained_variance_ + 1e-6 * pca.explained_variance_[0] + 1e-12)
        projection = np.zeros((rows.shape[1], count), np.float32)
        projection[:, : len(spread)] = pca.components_.T / spread
        return cls(np.vstack(takes).mean(0), projection)

    def project(self, rows: Floats) -> Floats:
        return (rows - self.mean) @ self.projection


@dataclass(frozen=True, eq=False)
class LipModel:
    warp: Floats  # for each pixel of the right half of the mean lips, weights on the lip points
    shape: Modes
    appearance: Modes
    crop: Modes
    edge: Modes | None = None  # only the networks use it

    @classmethod
    def fit(cls, takes: Sequence[Take], *, with_edges: bool = True) -> LipModel:
        takes = [take.thinned(_FRAMES_PER_TAKE) for take in evenly(takes, _MAX_TAKES)]
        warp = barycentric(open_mean_lips(takes), _RIGHT_LIPS)
        halves = _halves(warp)
        streams = zip(*(_streams(take, halves, with_edges) for take in takes), strict=True)
        return cls(warp, *map(Modes.fit, streams, ALL_MODES, strict=False))

    @cached_property
    def _both_halves(self) -> Floats:
        return _halves(self.warp)

    def project(self, take: Take) -> Track:
        modes = filter(None, (self.shape, self.appearance, self.crop, self.edge))
        streams = _streams(take, self._both_halves, bool(self.edge))
        rows = list(map(Modes.project, modes, streams, strict=True))
        build = build_of(take.landmarks, in_head_frame(take.landmarks))
        return Track(take.times, np.concatenate([*rows, build], axis=1))


def evenly(takes: Sequence[Take], most: int) -> list[Take]:
    return [takes[i] for i in np.linspace(0, len(takes) - 1, min(most, len(takes))).astype(int)]


def open_mean_lips(takes: Sequence[Take]) -> Floats:
    """The `(40, 2)` mean lips about the patch's centre, parted so that the teeth get pixels."""
    points = np.vstack([in_patch(take.landmarks[:, LIPS], take.placements) for take in takes])
    lips = symmetric(points.mean(0) - CENTRE)
    lips[:, 1] -= np.tile(_OPENING * np.sin(np.arange(20) * np.pi / 10), 2)
    return lips


def _halves(warp: Floats) -> Floats:
    return np.ascontiguousarray(np.vstack([warp, warp[:, MIRROR[LIPS]]]).T)


def _streams(take: Take, warp: Floats, with_edges: bool) -> list[Floats]:
    shape = symmetric(in_head_frame(take.landmarks)[:, SHAPE, :2]).reshape(len(take), -1)
    lips = in_patch(take.landmarks[:, LIPS], take.placements).swapaxes(1, 2)
    warped = (lips.reshape(-1, len(warp)) @ warp).reshape(len(take), 2, -1)
    streams = [shape, sample(take.patches, warped), sample(take.patches, _CROP[None])]
    return [*streams, edges(take.patches)] if with_edges else streams


def track_of(lips: LipModel, tracked: Iterator[TrackedFrame]) -> tuple[Track, Floats]:
    """The parameters of a video of any length, and the time of every frame."""
    times, seen, rows = [], [], []
    for time, mouth in tracked:
        times.append(time)
        if mouth:
            seen.append(time)
            rows.append(lips.project(mouth.alone()).parameters[0])
    return Track(np.array(seen), np.array(rows)), np.array(times)
