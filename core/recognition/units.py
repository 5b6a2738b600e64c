"""The emission states of a speaker's HMMs, and how a map ties them.

Silence comes first, then each phoneme's states out of context, then each recorded word's own.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import PHONEMES
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Lips at rest, making ready to speak, settling afterwards, and doing anything else.
STILL, LEAD_IN, LEAD_OUT, FILLER = range(4)
N_SILENT = 4
STATES = 2
N_PLAIN = N_SILENT + STATES * len(PHONEMES)

_FIRST_STATE = {phoneme: N_SILENT + STATES * i for i, phoneme in enumerate(PHONEMES)}


class Word(NamedTuple):
    """Words that are spelt alike and said differently are different words."""

    spelling: str
    phonemes: tuple[str, ...]


Transcript = tuple[Word, ...]


def transcript_of(words: Iterable[str], vocabulary: Vocabulary) -> Transcript:
    spelt = list(words)
    return tuple(map(Word, spelt, vocabulary.sounds_of(spelt), strict=True))


def spellings(transcript: Iterable[Word]) -> tuple[str, ...]:
    return tuple(word.spelling for word in transcript)


def plain_states(phonemes: Iterable[str]) -> list[int]:
    return [_FIRST_STATE[phoneme] + step for phoneme in phonemes for step in range(STATES)]


class Units:
    def __init__(self, recorded: Iterable[Word]) -> None:
        self.words = tuple(dict.fromkeys(recorded))
        self._first: dict[Word, int] = {}
        plain = list(range(N_PLAIN))
        for word in self.words:
            self._first[word] = len(plain)
            plain += plain_states(word.phonemes)
        # For each state, the same state out of context.
        self.plain: Ints = np.array(plain)

    def __len__(self) -> int:
        return len(self.plain)

    def states_of(self, word: Word) -> list[int]:
        """A recorded word's own states. Any other word is built from its phonemes'."""
        if word not in self._first:
            return plain_states(word.phonemes)
        return list(range(self._first[word], self._first[word] + STATES * len(word.phonemes)))

    def tying(self, viseme_map: VisemeMap) -> Ints:
        """`(states,)`: for each, the plain state of the first phoneme of its viseme."""
        first: dict[str, str] = {}
        leaders = [first.setdefault(viseme_map.viseme_of(p), p) for p in PHONEMES]
        return np.array([*range(N_SILENT), *plain_states(leaders)])[self.plain]
