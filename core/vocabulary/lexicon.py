"""Where pronunciations come from: the user, then the bundled lists, then eSpeak."""

import re
import string
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from lipwise.core.vocabulary import espeak
from lipwise.core.vocabulary.patterns import Pattern, Slot
from lipwise.core.vocabulary.phrase import Sounds

Lexicon = Mapping[str, Sounds]
# Each word's pronunciations, the usual one first.
Dictionary = Mapping[str, tuple[Sounds, ...]]

_ONLY_LETTERS = frozenset(string.ascii_lowercase) - {"a", "i"}
# Figures, signs and abbreviations, but for a digit that stands alone.
_UNSPELT = re.compile(r"\d[^\s]*\w|\w\d|[-−]\d|[#%+/=@°]|\w\.\w|\b[A-Z][a-z]{0,3}\.\s+\w")


@cache
def bundled_lexicon() -> Lexicon:
    """The words of the bundled vocabularies, and the common words."""
    return {**_read("common.txt"), **_read("bundled.txt")}


@cache
def common_words() -> Lexicon:
    """Short everyday words, in which to look for look-alikes."""
    return {word: bundled_lexicon()[word] for word in _read("common.txt")}


def pronunciations(
    words: Iterable[str], known: Lexicon | None = None, language: str = ""
) -> Lexicon:
    """Phonemes for each word, from `known` if it is there. One that cannot be said gets none."""
    wanted = dict.fromkeys(words)
    found = {**({} if language else bundled_lexicon()), **(known or {})}
    found |= espeak.pronounce((word for word in wanted if word not in found), language)
    return {word: found[word] for word in wanted}


def sounds_of_a(source: Sequence[Pattern]) -> tuple[Sounds, ...]:
    """The article, the letter or both. It is the letter where other letters stand, or at an end."""

    def places(wanted: Iterable[str]) -> set[tuple[Slot, bool]]:
        return {
            (before, not after or not _ONLY_LETTERS.isdisjoint(after))
            for pattern in source
            for before, slot, after in zip(
                [(), *pattern], pattern, [*pattern[1:], ()], strict=False
            )
            if not set(slot).isdisjoint(wanted)
        }

    others = places(_ONLY_LETTERS)
    kinds = {place[1] or place in others for place in places("a")} or {False}
    return tuple(("ey",) if is_letter else ("ax",) for is_letter in sorted(kinds))


def needs_reading(written: str) -> bool:
    """Whether a phrase is said otherwise than its words are, one by one."""
    signs = ("Sc", "Sm", "No")
    return bool(_UNSPELT.search(written)) or any(unicodedata.category(c) in signs for c in written)


def shared_out(whole: Sounds, words: Sequence[Sounds]) -> tuple[Sounds, ...]:
    """A phrase's phonemes, cut where its words' own end. Nothing, if there are too few."""
    if len(whole) < len(words):
        return ()
    blocks = Levenshtein.opcodes([phoneme for word in words for phoneme in word], whole)
    ends = [(0, 0), *((block.src_end, block.dest_end) for block in blocks)]
    theirs, ours = np.transpose(ends)
    cuts = np.interp(list(accumulate(map(len, words[:-1]))), theirs, ours).round()
    # Each word keeps a phoneme.
    least = np.arange(1, len(words))
    cuts = np.maximum.accumulate((cuts - least).clip(0, len(whole) - len(words))) + least
    return tuple(whole[a:b] for a, b in pairwise([0, *cuts.astype(int).tolist(), len(whole)]))


@cache
def _read(name: str) -> Lexicon:
    text = (files("lipwise.resources") / "vocabularies" / "lexicon" / name).read_text("utf-8")
    entries = (line.split() for line in text.splitlines() if line and not line.startswith("#"))
    return {word: tuple(phonemes) for word, *phonemes in entries}
