"""A take with what was said in it, and its stored form.

The stored form is durable: every later release must read it.
"""

import hashlib
import json
import time
from dataclasses import dataclass

import numpy as np

from lipwise.core.language.phonemes import PHONEMES
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.recognition.units import Transcript, Word
from lipwise.core.speakers.archive import read_arrays, write_arrays
from lipwise.core.vision.landmarks import N_LANDMARKS
from lipwise.core.vision.lip_model import LipModel
from lipwise.core.vision.measures import measures_of
from lipwise.core.vision.patch import PATCH_SHAPE
from lipwise.core.vision.take import MAX_TAKE, Take

# A take of the greatest length, at 240 frames a second.
MAX_TAKE_BYTES = 100_000_000
MAX_TAKE_PHONEMES = 1500
# The sitting of takes that were gathered one at a time, in use.
NO_SITTING = 0


def new_sitting() -> int:
    return time.time_ns()


@dataclass(frozen=True, eq=False)
class Recording:
    id: str  # the time of making, then the fingerprint
    transcript: Transcript
    take: Take
    sitting: int

    @classmethod
    def of(cls, transcript: Transcript, take: Take, sitting: int) -> "Recording":
        fingerprint = hashlib.sha256(take.patches.tobytes()).hexdigest()[:12]
        return cls(f"{time.time_ns():020d}-{fingerprint}", transcript, take, sitting)

    @property
    def fingerprint(self) -> str:
        """The same for two takes of the same video."""
        return self.id.partition("-")[2]

    def tracked(self, lips: LipModel) -> TrackedTake:
        return TrackedTake(
            self.transcript, lips.project(self.take), measures_of(self.take.landmarks)
        )

    def to_bytes(self) -> bytes:
        about = json.dumps({"words": self.transcript, "sitting": self.sitting})
        return write_arrays({"about": np.frombuffer(about.encode(), np.uint8), **vars(self.take)})

    @classmethod
    def from_bytes(cls, take_id: str, data: bytes) -> "Recording":
        """Raises ValueError for anything but a sound take."""
        arrays = read_arrays(data, limit=MAX_TAKE_BYTES)
        try:
            about = json.loads(arrays.pop("about").tobytes())
            transcript = tuple(Word(word, tuple(phonemes)) for word, phonemes in about["words"])
            recording = cls(take_id, transcript, Take(**arrays), int(about["sitting"]))
            sound = recording._is_sound()
        except (KeyError, TypeError, OverflowError, RecursionError) as error:
            raise ValueError("not a take") from error
        if not sound:
            raise ValueError("not a sound take")
        return recording

    def _is_sound(self) -> bool:
        take, count = self.take, len(self.take)
        layout = (
            (take.times, np.float64, (count,)),
            (take.landmarks, np.float32, (count, N_LANDMARKS, 3)),
            (take.placements, np.float32, (count, 2, 3)),
            (take.patches, np.uint8, (count, *PATCH_SHAPE)),
        )
        phonemes = [phoneme for word in self.transcript for phoneme in word.phonemes]
        with np.errstate(all="ignore"):
            return bool(
                count
                and all(
                    array.dtype == kind and array.shape == shape for array, kind, shape in layout
                )
                and all(np.isfinite(array).all() for array in (take.times, take.placements))
                and (np.diff(take.times) > 0).all()
                and take.duration <= MAX_TAKE
                and (np.abs(np.linalg.det(take.placements[:, :, :2])) > 1e-6).all()
                and np.isfinite(measures_of(take.landmarks)).all()
                and all(isinstance(spelling, str) and said for spelling, said in self.transcript)
                and 0 < len(phonemes) <= MAX_TAKE_PHONEMES
                and set(phonemes) <= set(PHONEMES)
            )
