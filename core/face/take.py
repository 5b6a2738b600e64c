"""Takes: what is kept of a recording, and all that any later stage sees of the video."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints, Pixels, Seconds
from lipwise.core.face.landmarks import N_LANDMARKS
from lipwise.core.face.patch import PATCH_SHAPE

MAX_TAKE: Seconds = 60.0


@dataclass(frozen=True, eq=False)
class Mouth:
    """One frame in which a face was found."""

    time: Seconds
    landmarks: Floats  # (N_LANDMARKS, 3), in the picture's pixels
    placement: Floats  # (2, 3), from patch to picture
    patch: Pixels  # PATCH_SHAPE

    @classmethod
    def blank(cls) -> Mouth:
        """No one's mouth, but one that every stage accepts."""
        landmarks = np.random.default_rng(0).random((N_LANDMARKS, 3), np.float32)
        return cls(0.0, landmarks, np.eye(2, 3, dtype=np.float32), np.zeros(PATCH_SHAPE, np.uint8))

    def alone(self) -> Take:
        arrays = self.landmarks[None], self.placement[None], self.patch[None]
        return Take(np.array([self.time]), *arrays)


@dataclass(frozen=True, eq=False)
class Take:
    """A run of mouths. Frames with no face are gaps in `times`."""

    times: Floats
    landmarks: Floats
    placements: Floats
    patches: Pixels

    @classmethod
    def of(cls, mouths: Collection[Mouth]) -> Take:
        return cls(
            np.array([m.time for m in mouths], np.float64),
            np.array([m.landmarks for m in mouths], np.float32).reshape(-1, N_LANDMARKS, 3),
            np.array([m.placement for m in mouths], np.float32).reshape(-1, 2, 3),
            np.array([m.patch for m in mouths], np.uint8).reshape(-1, *PATCH_SHAPE),
        )

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Mouth]:
        return map(
            Mouth, self.times.tolist(), self.landmarks, self.placements, self.patches, strict=True
        )

    def between(self, start: Seconds, end: Seconds) -> Take:
        return self._only(np.flatnonzero((self.times >= start) & (self.times <= end)))

    def spanning(self, start: Seconds, end: Seconds) -> Take:
        """The frames between two times, and the nearest beyond each."""
        first, last = np.searchsorted(self.times, [start, end])
        return self._only(np.arange(max(0, first - 1), min(last + 1, len(self))))

    def thinned(self, most: int) -> Take:
        """At most so many frames, evenly spread."""
        return self._only(np.linspace(0, len(self) - 1, min(most, len(self))).astype(int))

    def _only(self, kept: Ints) -> Take:
        return Take(
            self.times[kept], self.landmarks[kept], self.placements[kept], self.patches[kept]
        )

    @property
    def duration(self) -> Seconds:
        return float(self.times[-1] - self.times[0]) if len(self) else 0.0
