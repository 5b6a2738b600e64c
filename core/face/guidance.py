"""Plain advice on the picture. It never stops anything."""

from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Pixels
from lipwise.core.face.landmarks import SHAPE, head_axes
from lipwise.core.face.take import Mouth

NO_FACE = "No face"
_LEAST_WIDTH = 50  # pixels between the cheekbones; the patch has 80
_MOST_TURN = np.sin(np.radians(30))
_LEAST_RATE = 12
# Darkness is judged by the brightest things in the whole picture, never by the skin.
_LEAST_HIGHLIGHT = 60


@dataclass(frozen=True)
class Guidance:
    """For each thing that is checked, what to do about it: nothing if it is fine."""

    distance: str = ""
    pose: str = ""
    light: str = ""
    rate: str = ""

    @property
    def hint(self) -> str:
        return self.light or self.distance or self.pose or self.rate


def guidance(image: Pixels, mouth: Mouth | None, frame_rate: float) -> Guidance:
    step = max(1, max(image.shape) // 80)
    highlight = np.sort(image[::step, ::step].max(2), axis=None)[-10:].mean()
    light = "Too dark" if highlight < _LEAST_HIGHLIGHT else ""
    rate = "Slow camera: more light may help" if 0 < frame_rate < _LEAST_RATE else ""
    if mouth is None:
        return Guidance(NO_FACE, NO_FACE, light, rate)
    across, _, back = head_axes(mouth.landmarks)
    width, lips = np.linalg.norm(across), mouth.landmarks[SHAPE, :2]
    distance = "Come closer" if width < _LEAST_WIDTH else ""
    if lips.min() < 0 or (lips.max(0) > image.shape[1::-1]).any():
        distance = "Bring your mouth and chin into the picture"
    pose = "Face the camera" if np.linalg.norm(back[:2]) > _MOST_TURN * width else ""
    return Guidance(distance, pose, light, rate)
