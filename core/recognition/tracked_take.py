"""A take without its pictures: all that the studies need, and all that the demo speaker has."""

from dataclasses import dataclass

from lipwise.core.recognition.units import Transcript
from lipwise.core.units import Floats
from lipwise.core.vision.features import Track


@dataclass(frozen=True, eq=False)
class TrackedTake:
    transcript: Transcript
    track: Track
    measures: Floats  # the nine physical measures, at the track's times
