"""Pronouncing dictionaries, as BEEP, CMUdict and HTK write them."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.tables import read_text
from lipwise.core.vocabulary.lexicon import Dictionary
from lipwise.core.vocabulary.phonemes import VOWELS, parse_phonemes, phoneme_named
from lipwise.core.vocabulary.phrase import Sounds

_MAX_CHARACTERS = 30_000_000
_SAMPLE = 200
# The word, a variant's number, HTK's output symbol and probability, the phonemes, and a comment.
_ENTRY = re.compile(
    r"""["\\]?([^\s#;]\S*?)"?(?:\(\d+\))?\s+(?:\[[^\]]*\]\s*)?(?:[01]?\.?\d+\s+)?([^#]+)"""
)
# CMUdict's unstressed vowels, and the symbols of TIMIT that HTK's examples use.
_SPELLINGS = {"ah0": "ax", "er0": "ax", "axr": "ax", "ix": "ih", "ux": "uw", "dx": "t"}
_SPELLINGS |= {"el": "l", "em": "m", "en": "n", "sp": "", "sil": ""}


def read_dictionary(path: Path, words: Collection[str]) -> Dictionary:
    """The pronunciations that it has of some words."""
    # The odd word of CMUdict is in Latin-1, which must not cost the rest.
    lines = read_text(path, limit=_MAX_CHARACTERS, errors="replace").lower().split("\n")
    found: dict[str, dict[Sounds, None]] = {}
    for number, line in enumerate(lines, 1):
        entry = _ENTRY.match(line.strip())
        if entry and entry[1] in words and (symbols := _symbols(entry[2])):
            sounds = parse_phonemes(symbols, f"{path}, line {number}")
            found.setdefault(entry[1], {})[sounds] = None
    if not found:
        raise InputError(
            f"{path}: has none of the words. Give a word and its phonemes on each line: bin b ih n"
        )
    return {word: tuple(sounds) for word, sounds in found.items()}


def is_dictionary(lines: Sequence[str]) -> bool:
    kept = [line for line in map(str.strip, lines[:_SAMPLE]) if line[:1] not in "#;"]
    entries = (_ENTRY.match(line.lower()) for line in kept)
    said = [list(map(phoneme_named, _symbols(entry[2]))) for entry in entries if entry]
    spelt = [s for s in said if len(s) > 1 and all(s) and not set(s).isdisjoint(VOWELS)]
    # Single letters are phonemes too, so a list of initials needs a vowel's label to count.
    has_label = any(re.search(r"\s(aa|ae|a[oxy]|e[hy]|i[hy]|uw)\d?\b", s.lower()) for s in kept)
    return has_label and len(spelt) > 0.7 * len(kept)


def _symbols(text: str) -> list[str]:
    return list(filter(None, (_SPELLINGS.get(symbol, symbol) for symbol in text.split())))
