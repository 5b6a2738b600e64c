"""The only module that touches MediaPipe: find faces, and mesh one."""

import warnings
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from lipwise.core.aliases import Floats, Pixels
from lipwise.core.face.landmarks import MESH_INDICES
from lipwise.core.parallel import IMPORTING


@dataclass(frozen=True)
class Square:
    """A square in a picture, by its centre, in pixels."""

    x: float
    y: float
    side: float

    def distance(self, other: "Square") -> float:
        return max(abs(self.x - other.x), abs(self.y - other.y))


class FaceMesh:
    """MediaPipe's long-range face detector and its refined mesh. Pictures are RGB."""

    def __init__(self) -> None:
        warnings.filterwarnings("ignore", message="SymbolDatabase.GetPrototype")
        with IMPORTING:
            from mediapipe.python import solution_base
            from mediapipe.python.solutions import face_detection, face_mesh

        # The pinned release compiles a new named tuple for each frame, only to set its attributes.
        # That holds the GIL, and keeps two trackers from running side by side.
        solution_base.collections = SimpleNamespace(namedtuple=lambda *_: SimpleNamespace())
        self._detector = face_detection.FaceDetection(model_selection=1)
        self._mesh = face_mesh.FaceMesh(max_num_faces=1, refine_landmarks=True)

    def find(self, picture: Pixels) -> list[Square]:
        """Every face in the picture."""
        height, width = picture.shape[:2]
        found = self._detector.process(picture).detections or []
        boxes = [face.location_data.relative_bounding_box for face in found]
        return [
            Square(
                (b.xmin + b.width / 2) * width, (b.ymin + b.height / 2) * height, b.width * width
            )
            for b in boxes
        ]

    def fit(self, picture: Pixels) -> Floats | None:
        """`(N_LANDMARKS, 3)` in a square picture, as fractions of its side."""
        faces = self._mesh.process(picture).multi_face_landmarks
        if not faces:
            return None
        points = map(faces[0].landmark.__getitem__, MESH_INDICES)
        return np.array([(point.x, point.y, point.z) for point in points], np.float32)

    def forget(self) -> None:
        """Drop the face being followed. A blank picture does so without reloading the models."""
        self._mesh.process(np.zeros((64, 64, 3), np.uint8))

    def close(self) -> None:
        self._detector.close()
        self._mesh.close()
