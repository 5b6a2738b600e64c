"""The only module that touches MediaPipe: find faces, and mesh one.

Stored takes hold the points of the attention mesh (Grishchenko et al., 2020), which MediaPipe's
landmarker task cannot run, and would smooth. So its embedder task runs that network, and the face
is followed here.
"""

import importlib
import sys
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from typing import Any

import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import LIPS, MESH_INDICES
from lipwise.core.face.patch import sampled
from lipwise.core.parallel import IMPORTING

# The mesh network sees an upright square of this many pixels, and this many times the face's size.
_VIEW_PIXELS, _VIEW_PER_FACE = 192, 1.5
# Its lip and eye outputs refine these points of the mesh. Each lip ring has its lower half first.
_RING = np.array([0, *range(19, 9, -1), *range(1, 10)])
_LIP_POINTS = np.array(MESH_INDICES[LIPS])[[*_RING, *_RING + 20]]
_EYE_CORNERS, _CORNER_ROWS = ([33, 133], [263, 362]), [0, 8]
_OUTER_CORNERS = [33, 263]


@dataclass(frozen=True)
class Square:
    """A square in a picture, by its centre, in pixels."""

    x: float
    y: float
    side: float
    score: float = 1.0  # the detector's

    def distance(self, other: Square) -> float:
        return max(abs(self.x - other.x), abs(self.y - other.y))


class FaceMesh:
    """MediaPipe's face detectors and its refined mesh. Pictures are RGB."""

    def __init__(self) -> None:
        _import_without_pyplot()
        with IMPORTING:
            from mediapipe import Image, ImageFormat
            from mediapipe.tasks.python import BaseOptions, vision

        def network(name: str) -> Any:
            file = files("lipwise.models") / "face" / f"face_{name}.tflite"
            return BaseOptions(model_asset_buffer=file.read_bytes())

        self._image = partial(Image, ImageFormat.SRGB)
        self._far, self._near = (
            vision.FaceDetector.create_from_options(vision.FaceDetectorOptions(network(name)))
            for name in ("detection_full_range_sparse", "detection_short_range")
        )
        self._mesh = vision.ImageEmbedder.create_from_options(
            vision.ImageEmbedderOptions(network("landmark_with_attention"))
        )
        self._view: Floats | None = None

    def find(self, picture: Pixels) -> list[Square]:
        """Every face in the picture."""
        return [_square(face) for face in self._far.detect(self._image(picture)).detections]

    def fit(self, picture: Pixels) -> Floats | None:
        """The whole mesh, `(468, 3)` in pixels. It is looked for where it last was."""
        view = self._first_view(picture) if self._view is None else self._view
        self.forget()
        if view is None:
            return None
        upright = sampled(picture, view, (_VIEW_PIXELS, _VIEW_PIXELS))
        outputs = self._mesh.embed(self._image(upright)).embeddings
        mesh, lips, *eyes, _, _, presence = (output.embedding for output in outputs)
        if presence[0] <= 0:
            return None
        points = mesh.reshape(-1, 3)
        points[_LIP_POINTS, :2] = lips.reshape(-1, 2)[: len(_LIP_POINTS)]
        for corners, eye in zip(_EYE_CORNERS, eyes, strict=True):
            points[corners, :2] = eye.reshape(-1, 2)[_CORNER_ROWS]
        points[:, :2] = points[:, :2] @ view[:, :2].T + view[:, 2]
        points[:, 2] *= np.hypot(*view[:, 0])
        low, high = points[:, :2].min(0), points[:, :2].max(0)
        x, y = (low + high) / 2
        self._view = _view_of(Square(x, y, (high - low).max()), points[_OUTER_CORNERS, :2])
        return np.asarray(points, np.float32)

    def forget(self) -> None:
        """Drop the face being followed."""
        self._view = None

    def close(self) -> None:
        for task in (self._far, self._near, self._mesh):
            task.close()

    def _first_view(self, picture: Pixels) -> Floats | None:
        faces = self._near.detect(self._image(picture)).detections
        if not faces:
            return None
        eyes = np.array([(eye.x, eye.y) for eye in faces[0].keypoints[:2]])
        return _view_of(_square(faces[0]), eyes * picture.shape[1::-1])


@cache
def _import_without_pyplot() -> None:
    """MediaPipe imports pyplot, at 45 MB, for one function that Lipwise never calls."""
    with IMPORTING:
        mode, chooser = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
        sys.set_lazy_imports_filter(lambda importer, name, names: name == "matplotlib.pyplot")
        sys.set_lazy_imports("all")
        try:
            importlib.import_module("mediapipe")
        finally:
            sys.set_lazy_imports(mode)
            sys.set_lazy_imports_filter(chooser)


def _square(detection: Any) -> Square:
    box = detection.bounding_box
    return Square(
        box.origin_x + box.width / 2,
        box.origin_y + box.height / 2,
        box.width,
        detection.categories[0].score,
    )


def _view_of(face: Square, eyes: Floats) -> Floats:
    """`(2, 3)`: from the network's pixels to the picture's, with the `(2, 2)` eyes level."""
    across = eyes[1] - eyes[0]
    x, y = across / np.hypot(*across) * face.side * _VIEW_PER_FACE / _VIEW_PIXELS
    turn = np.array([[x, -y], [y, x]])
    return np.column_stack([turn, (face.x, face.y) - turn.sum(1) * _VIEW_PIXELS / 2])
