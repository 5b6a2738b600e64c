"""How the same mouth looks from another seat, under another lamp: measured, or made up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import SHAPE
from lipwise.core.face.patch import BLACK, CENTRE, HEIGHT, WHITE, WIDTH, in_patch
from lipwise.core.face.take import Take
from lipwise.core.lips.lip_model import evenly

_PIXELS = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), -1).astype(np.float32)
_X, _Y = np.moveaxis(_PIXELS - CENTRE, -1, 0) / 20
# A face is curved, so turning it bends the patch as well as stretching it.
_FIELDS = np.stack([np.ones_like(_X), _X, _Y, *np.tanh([_X * _X, _X * _Y, _Y * _Y]) - 0.3], -1)
# The spread of each field's share in a random look: pixels across and down, and log brightness.
_BENDS = np.array([[0.8, 0.8, 0.6, 0.7, 0.5, 0.5], [0.8, 0.0, 1.2, 1.5, 0.5, 1.0]]).T
_SHADES = np.array([0.0, 0.13, 0.09, 0.06, 0.0, 0.06])
_BRIGHTNESS = np.maximum(np.arange(256, dtype=np.float32) - BLACK, 1) / (WHITE - BLACK)
_MOUTH = (slice(15, 42), slice(14, 50))
_TAKES, _FRAMES_PER_TAKE = 60, 40


@dataclass(frozen=True, eq=False)
class Look:
    flow: Floats  # (HEIGHT, WIDTH, 2): from each pixel to where it was before
    gamma: float
    shade: Floats  # (HEIGHT, WIDTH): gains, after the gamma
    bias: Floats | float = 0.0  # how far the tracker's SHAPE points stray from the flow

    @classmethod
    def random(cls, rng: np.random.Generator) -> Look:
        flow = _FIELDS @ rng.normal(0, _BENDS * rng.uniform(0.3, 1.4))
        shade = np.exp(_FIELDS @ rng.normal(0, _SHADES))
        return cls(flow, np.exp(rng.normal(0, 0.3)), shade / shade.max())

    @classmethod
    def between(cls, earlier: Sequence[Take], later: Sequence[Take]) -> Look:
        """From their mean pictures alone, so a few sentences are enough, whatever they say."""
        old, new = _Average.of(earlier), _Average.of(later)
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        flow = finder.calc(new.outline(), old.outline(), None)  # type: ignore[call-overload]
        flow = _blurred(cv2.resize(flow, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) / 2, 2)
        gamma = new.contrast / old.contrast
        shade = np.exp(_blurred(new.picture - gamma * _warped(old.picture, _PIXELS + flow), 2))
        look = cls(flow, gamma, shade)
        return replace(look, bias=new.points - old.points - look._shifts(old.points))

    def applied(self, take: Take, shake: Floats | None = None) -> Take:
        """`shake` is how far each frame's patch is misplaced, in its own pixels."""
        shake = np.zeros((len(take), 2), np.float32) if shake is None else shake
        tone = np.asarray((WHITE - BLACK) * _BRIGHTNESS**self.gamma, np.float32)
        places, shade = (_PIXELS + self.flow).astype(np.float32), self.shade.astype(np.float32)
        patches = take.patches.copy()
        for picture, (x, y) in zip(patches[:, :HEIGHT], shake.tolist(), strict=True):
            moved = _warped(tone.take(picture), np.asarray(cv2.add(places, (x, y, 0, 0))))
            picture[:] = cv2.convertScaleAbs(moved * shade, beta=BLACK)
        axes = take.placements[:, :, :2].swapaxes(1, 2)
        landmarks, placements = take.landmarks.copy(), take.placements.copy()
        landmarks[:, SHAPE, :2] += self._shifts(_points(take)) @ axes
        placements[:, None, :, 2] += shake[:, None] @ axes
        return Take(take.times, landmarks, placements, patches)

    def _shifts(self, points: Floats) -> Floats:
        x, y = np.moveaxis(points.round().astype(int), -1, 0)
        return np.asarray(self.bias - self.flow[y.clip(0, HEIGHT - 1), x.clip(0, WIDTH - 1)])


@dataclass(frozen=True, eq=False)
class _Average:
    picture: Floats  # of log brightness
    contrast: float  # of single frames, as averaging blurs
    points: Floats

    @classmethod
    def of(cls, takes: Sequence[Take]) -> _Average:
        takes = [take.thinned(_FRAMES_PER_TAKE) for take in evenly(takes, _TAKES)]
        patches = np.vstack([take.patches[:, :HEIGHT] for take in takes])
        pictures = np.log(_BRIGHTNESS)[patches]
        contrast = np.std([_detail(_blurred(picture, 1))[_MOUTH] for picture in pictures])
        points = np.vstack([_points(take) for take in takes]).mean(0)
        return cls(pictures.mean(0), float(contrast) + 1e-4, points)

    def outline(self) -> Pixels:
        """Free of the light, and doubled in size, for the optical flow."""
        detail = _detail(self.picture)
        large = cv2.resize(detail, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        return np.asarray((128 + 35 * large / (detail[_MOUTH].std() + 1e-4)).clip(0, 255), np.uint8)


def _points(take: Take) -> Floats:
    return in_patch(take.landmarks[:, SHAPE], take.placements)


def _warped(picture: Floats, places: Floats) -> Floats:
    return np.asarray(cv2.remap(picture, places, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE))


def _blurred(picture: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma))


def _detail(picture: Floats) -> Floats:
    return picture - _blurred(picture, 4)
