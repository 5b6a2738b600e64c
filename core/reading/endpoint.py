"""When an utterance is over: a few rules, in seconds."""

from dataclasses import dataclass

from lipwise.core.units import Seconds

MAX_UTTERANCE: Seconds = 20.0
# A longer gap between faces is not bridged.
MAX_GAP: Seconds = 0.4
# An unfinished sentence survives a pause of 2 s.
GIVE_UP: Seconds = 2.3


@dataclass(frozen=True)
class Endpointing:
    """The best model is asked whether the sentence has ended each time a silence gets this long."""

    checks: tuple[Seconds, ...]

    @classmethod
    def for_grammar(cls, *, fixed_end: bool) -> "Endpointing":
        return cls((0.2, 0.36, 0.6, 1.0, GIVE_UP) if fixed_end else (0.52, 0.7, 1.0, GIVE_UP))

    def checks_passed(self, silence: Seconds) -> int:
        return sum(silence >= check for check in self.checks)


def must_end(silence: Seconds, length: Seconds) -> bool:
    return silence >= GIVE_UP or length >= MAX_UTTERANCE
