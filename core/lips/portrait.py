"""Drawing a mouth back from its parameters: equations 3 and 4 of Bear & Harvey, in colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from lipwise.core.aliases import Floats, Ints, Pixels
from lipwise.core.face.clip import SHOWN
from lipwise.core.face.landmarks import LIPS
from lipwise.core.face.patch import CENTRE, HEIGHT, WIDTH, in_patch, patch_to_bgr
from lipwise.core.face.take import Take
from lipwise.core.lips.lip_model import LipModel, evenly, leading, open_mean_lips
from lipwise.core.lips.warp import pixel_map, triangulate

_COLUMNS = leading(8, 20, 8)
_TAKES, _FRAMES_PER_TAKE = 40, 40
_RIDGE = 1.0
# Standard deviations. Beyond this a linear model draws what no mouth can do.
_REACH = 3.5
_EDGE = np.array([(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2)])
_BORDER = _EDGE * (WIDTH / 2 + 8, HEIGHT / 2 + 8) - 8.5


@dataclass(frozen=True, eq=False)
class Portrait:
    """Lip points and shape-free colour, each linear in the parameters and a constant."""

    mesh: Floats
    triangles: Ints
    points: Floats
    colours: Floats

    @classmethod
    def fit(cls, lips: LipModel, takes: Sequence[Take]) -> Portrait:
        takes = [take.thinned(_FRAMES_PER_TAKE) for take in evenly(takes, _TAKES)]
        mesh = np.vstack([open_mean_lips(takes) + CENTRE, _BORDER])
        triangles = triangulate(mesh)
        points = np.vstack([in_patch(take.landmarks[:, LIPS], take.placements) for take in takes])
        patches = np.vstack([take.patches for take in takes])
        colours = [
            _warp(patch_to_bgr(patch), triangles, np.vstack([shape, _BORDER]), mesh, 1).ravel()
            for patch, shape in zip(patches, points, strict=True)
        ]
        rows = _with_constant(np.vstack([lips.project(take).parameters for take in takes]))
        ridge = np.diag([*[_RIDGE] * len(_COLUMNS), 0.0])
        solve = np.linalg.solve(rows.T @ rows + ridge, rows.T).astype(np.float32)
        # Half precision is plenty for a picture, and keeps the stored model small.
        stored = (solve @ np.array(colours, np.float32)).astype(np.float16).astype(np.float32)
        return cls(mesh, triangles, solve @ points.reshape(len(points), -1), stored)

    def lips(self, parameters: Floats) -> Floats:
        """The `(40, 2)` lip points of `(N_PARAMETERS,)`, in patch pixels."""
        return np.asarray(_with_constant(parameters[None]) @ self.points).reshape(-1, 2)

    def draw(self, parameters: Floats, *, zoom: int = 4) -> Pixels:
        """A BGR picture of the mouth, 56 by 42 times `zoom`."""
        colours = _with_constant(parameters[None]) @ self.colours
        texture = colours.clip(0, 255).astype(np.uint8).reshape(HEIGHT, WIDTH, 3)
        shape = np.vstack([self.lips(parameters), _BORDER])
        picture = _warp(texture, self.triangles, self.mesh, shape, zoom)
        rows, columns = (slice(part.start * zoom, part.stop * zoom) for part in SHOWN)
        return np.ascontiguousarray(picture[rows, columns])


def _with_constant(parameters: Floats) -> Floats:
    used = parameters[:, _COLUMNS].clip(-_REACH, _REACH)
    return np.column_stack([used, np.ones(len(used), np.float32)])


def _warp(picture: Pixels, triangles: Ints, source: Floats, target: Floats, zoom: int) -> Pixels:
    places = pixel_map(
        triangles, source, (target + 0.5) * zoom - 0.5, (WIDTH * zoom, HEIGHT * zoom)
    )
    x, y = np.moveaxis(places, 2, 0).astype(np.float32)
    warped = cv2.remap(picture, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)
