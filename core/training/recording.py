"""A take with what was said in it."""

import hashlib
import time
from dataclasses import dataclass

from lipwise.core.face.take import Take
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.lips.measures import measures_of
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.recognition.units import Transcript

# The sitting of takes that were gathered one at a time, in use.
NO_SITTING = 0


def new_sitting() -> int:
    return time.time_ns()


def made_at(take_id: str) -> float:
    """In seconds since 1970."""
    return int(take_id.partition("-")[0]) / 1e9


def fingerprint_in(take_id: str) -> str:
    """The same for two takes of the same video."""
    return take_id.partition("-")[2]


@dataclass(frozen=True, eq=False)
class Recording:
    id: str  # the time of making, then the fingerprint
    transcript: Transcript
    take: Take
    sitting: int

    @classmethod
    def of(cls, transcript: Transcript, take: Take, sitting: int) -> Recording:
        fingerprint = hashlib.sha256(take.patches.tobytes()).hexdigest()[:12]
        return cls(f"{time.time_ns():020d}-{fingerprint}", transcript, take, sitting)

    @property
    def fingerprint(self) -> str:
        return fingerprint_in(self.id)

    def tracked(self, lips: LipModel) -> TrackedTake:
        return TrackedTake(
            self.transcript, lips.project(self.take), measures_of(self.take.landmarks)
        )
