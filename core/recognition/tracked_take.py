"""A take without its pictures: all that the studies need, and all that the demo speaker has."""

from dataclasses import dataclass

from lipwise.core.aliases import Floats
from lipwise.core.lips.features import Track
from lipwise.core.recognition.units import Transcript


@dataclass(frozen=True, eq=False)
class TrackedTake:
    transcript: Transcript
    track: Track
    measures: Floats  # the nine physical measures, at the track's times
