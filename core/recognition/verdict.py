"""The two decisions of reading: what to make of a sentence, and when it is over.

Both are pure functions of a few numbers.
"""

import enum
import operator
from dataclasses import dataclass
from typing import NamedTuple

from lipwise.core.aliases import Seconds


class Verdict(enum.StrEnum):
    SURE = "sure"  # shown and spoken
    UNSURE = "unsure"  # offered, and neither spoken nor written down until it is chosen
    NO = "no"


CHOICES = 3
DOUBTFUL = 0.75  # a word with less confidence is marked
_SURE, _WORTH_OFFERING = 0.5, 0.03
_STRANGER_SURE = 0.98
_CLEAR_OF_RIVALS = 0.75
_MOST_WORDS = 0.55
_UNRECORDED_SHARE = 0.4


@dataclass(frozen=True)
class Evidence:
    in_vocabulary: float  # the chance that anything in the vocabulary was said
    words: tuple[float, ...]  # and then, the chance that each word is right
    unrecorded: int = 0  # of those words
    has_new_choice: bool = False  # an unrecorded phrase is on offer, and choosing would teach it
    is_phrase: bool = False  # from a plain list, so that it is right or wrong as a whole
    is_stranger: bool = False
    is_broken: bool = False  # the face was lost, or the lips stopped short of a sentence


def verdict_of(evidence: Evidence) -> Verdict:
    chance, words = evidence.in_vocabulary, evidence.words
    # Nothing yet shows how a new phrase looks, so a poor fit is no reason to keep it back.
    if evidence.is_broken or (chance <= _WORTH_OFFERING and not evidence.has_new_choice):
        return Verdict.NO
    if evidence.is_phrase or len(words) == 1:
        clear = not evidence.unrecorded and min(words) >= _CLEAR_OF_RIVALS
    else:
        # A doubtful word or two is marked, and does not cost the sentence.
        clear = evidence.unrecorded <= _UNRECORDED_SHARE * len(words)
        clear &= sum(words) >= _MOST_WORDS * len(words)
    enough = chance * min(words) >= _STRANGER_SURE if evidence.is_stranger else chance >= _SURE
    return Verdict.SURE if clear and enough else Verdict.UNSURE


MAX_UTTERANCE: Seconds = 20.0
# A longer gap between faces is not bridged.
MAX_GAP: Seconds = 0.4
# An unfinished sentence survives a pause of 2 s.
GIVE_UP: Seconds = 2.3
# The best model reads the stretch each time the words, or all movement, have stopped for this long.
CHECKS: tuple[Seconds, ...] = (0.2, 0.36, 0.52, 0.7, 1.0, 1.5, GIVE_UP)


class Ending(NamedTuple):
    """How things stand at a check or, as a rule, the least of each that ends an utterance."""

    stillness: Seconds = 0.0  # since the lips last moved
    silence: Seconds = 0.0  # since the last word, whatever the lips did then
    length: Seconds = 0.0  # of the movement so far
    duration: Seconds = 0.0  # of the words
    is_sure: bool = False
    is_final: bool = False  # clearly a whole sentence, and not a pause in one
    fixed_end: bool = False  # no sentence of the vocabulary is the start of another


ENDINGS = (
    Ending(silence=0.2, duration=1.0, is_sure=True, is_final=True, fixed_end=True),
    # A short phrase may be the start of other speech, so the lips must stop too.
    Ending(stillness=0.36, is_sure=True, is_final=True, fixed_end=True),
    Ending(stillness=0.52, is_sure=True, is_final=True),
    Ending(silence=1.5, is_sure=True, is_final=True),
    Ending(stillness=0.7, is_final=True),
    Ending(stillness=GIVE_UP),
    Ending(length=MAX_UTTERANCE),
)


def has_ended(now: Ending) -> bool:
    return any(all(map(operator.ge, now, rule, strict=True)) for rule in ENDINGS)


def may_have_ended(now: Ending) -> bool:
    """Whether to hold on to a reading, in case what the lips do next is another utterance."""
    hopeful = now._replace(is_sure=True, is_final=True, fixed_end=True)
    return (now.is_sure or now.is_final) and has_ended(hopeful)
