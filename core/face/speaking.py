"""Which of several faces in a video is the one that speaks."""

import numpy as np

from lipwise.core.aliases import Seconds
from lipwise.core.face.face_mesh import Square
from lipwise.core.face.landmarks import in_head_frame
from lipwise.core.face.tracker import Tracker
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame

_MOST_FACES = 4
_WATCHED: Seconds = 12.0
_EVERY: Seconds = 0.11
# A face is still if its lips move less than this share of the liveliest face's.
_STILL = 0.4
_INNER_UPPER, _INNER_LOWER = 25, 35


def still_faces(first: Frame, video: VideoFile, end: Seconds, tracker: Tracker) -> list[Square]:
    """Those to pass over, by a look ahead from `first`. One face alone costs no look."""
    faces = tracker.faces(first.image)[:_MOST_FACES]
    if len(faces) < 2:
        return []
    movements = []
    for face in faces:
        tracker.reset(avoiding=[other for other in faces if other is not face])
        openings, due = [], first.time
        for time, picture in video.since(first.time):
            if time > min(end, first.time + _WATCHED):
                break
            if time >= due:
                due = time + _EVERY
                if mouth := tracker.track(picture(), time):
                    heights = in_head_frame(mouth.landmarks)[:, 1]
                    openings.append(heights[_INNER_LOWER] - heights[_INNER_UPPER])
        movements.append(np.abs(np.diff(openings)).mean() if len(openings) > 1 else 0.0)
    pairs = zip(faces, movements, strict=True)
    return [face for face, movement in pairs if movement < _STILL * max(movements)]
