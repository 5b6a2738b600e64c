"""Moving pictures of a mouth, for people to watch."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lipwise.core.aliases import Pixels, Seconds
from lipwise.core.face.patch import PATCH_SHAPE, patch_to_bgr
from lipwise.core.face.take import Take

RATE = 25
# Of the patch, the part that is always face.
SHOWN = (slice(6, 48), slice(4, 60))
_QUALITY = 92
_CRISPNESS = np.float32(0.8)


@dataclass(frozen=True, eq=False)
class Clip:
    """Patches at RATE, one above another in a JPEG picture."""

    strip: Pixels
    start: Seconds = 0.0  # in its take

    @classmethod
    def of(cls, take: Take, start: Seconds, end: Seconds) -> Clip:
        times = start + np.arange(round((end - start) * RATE) + 1) / RATE
        nearest = np.interp(times, take.times, np.arange(len(take))).round().astype(int)
        strip = np.vstack(list(take.patches[nearest]))
        packed = cv2.imencode(".jpg", strip, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
        return cls(packed.ravel(), float(start))

    @cached_property
    def duration(self) -> Seconds:
        return (len(self.patches()) - 1) / RATE

    def at(self, moment: Seconds) -> Pixels:
        """The BGR picture so long after the start."""
        return enlarged(self.patches()[round(RATE * min(moment, self.duration))])

    def patches(self) -> Pixels:
        strip = np.asarray(cv2.imdecode(self.strip, cv2.IMREAD_GRAYSCALE), np.uint8)
        return strip.reshape(-1, *PATCH_SHAPE)


def enlarged(patch: Pixels, zoom: int = 5) -> Pixels:
    """A BGR picture of the mouth, 56 by 42 times `zoom`, with its edges kept crisp."""
    small = patch_to_bgr(patch)[SHOWN]
    large = cv2.resize(small, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    grey = cv2.cvtColor(large, cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = grey - cv2.GaussianBlur(grey, (0, 0), 1.5 * zoom)
    return np.asarray((large + _CRISPNESS * detail[..., None]).clip(0, 255), np.uint8)
