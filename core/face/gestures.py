"""Nods and shakes of the head, which say yes and no with no hands."""

import enum
from collections import deque

import numpy as np

from lipwise.core.aliases import Seconds
from lipwise.core.face.landmarks import LOWER_LIP, UPPER_LIP, head_axes
from lipwise.core.face.take import Mouth


class Gesture(enum.Enum):
    SHAKE = 0  # about the axes of yaw and pitch
    NOD = 1


# So many swings, each of so many degrees. Once aside and back is only a glance.
_KINDS = ((Gesture.NOD, 2, 11.0), (Gesture.NOD, 3, 8.0), (Gesture.SHAKE, 3, 9.0))
_SWING: Seconds = 0.45
_ACROSS = 0.7  # the most movement about the other axis, as a share
# Heads move with speech, so while the lips open and close by this many face widths, the swings
# must be this much larger.
_SPEAKING, _EMPHATIC = 0.07, 1.6
# People nod on after they are understood, and that must not answer the next question too.
_REST: Seconds = 1.0
# A gesture is seen about this long after it starts.
DELAY: Seconds = 0.6


class Gestures:
    def __init__(self) -> None:
        self._poses: deque[tuple[Seconds, float, float, float]] = deque()
        self._seen: Seconds = -np.inf

    def push(self, time: Seconds, mouth: Mouth | None) -> Gesture | None:
        if mouth is None:
            return None
        back = head_axes(mouth.landmarks)[2]
        width = np.linalg.norm(back)
        yaw, pitch = np.degrees(np.arcsin(back[:2] / width))
        height = np.linalg.norm(mouth.landmarks[UPPER_LIP] - mouth.landmarks[LOWER_LIP]) / width
        self._poses.append((time, yaw, pitch, float(height)))
        while not 0 <= time - self._poses[0][0] <= 3 * _SWING:
            self._poses.popleft()
        poses = np.array(self._poses)
        emphasis = _EMPHATIC if np.ptp(poses[:, 3]) > _SPEAKING else 1.0
        for gesture, count, size in _KINDS:
            angles = poses[poses[:, 0] >= time - count * _SWING, 1:]
            own, other = angles[:, gesture.value], angles[:, 1 - gesture.value]
            if _swings(own.tolist(), emphasis * size) >= count and np.ptp(other) < _ACROSS * np.ptp(
                own
            ):
                is_new, self._seen = abs(time - self._seen) > _REST, time
                self._poses.clear()
                return gesture if is_new else None
        return None


def _swings(angles: list[float], size: float) -> int:
    """How many times in turn they rise or fall by `size`."""
    count, direction, low, high = 0, 0, angles[0], angles[0]
    for angle in angles:
        low, high = min(low, angle), max(high, angle)
        if direction <= 0 and angle - low > size:
            count, direction, high = count + 1, 1, angle
        elif direction >= 0 and high - angle > size:
            count, direction, low = count + 1, -1, angle
    return count
