"""Where pronunciations come from: the bundled lists first, then eSpeak."""

import string
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from lipwise.core.vocabulary import espeak

Lexicon = Mapping[str, tuple[str, ...]]

_ONLY_LETTERS = frozenset(string.ascii_lowercase) - {"a", "i"}


@cache
def bundled_lexicon() -> Lexicon:
    """The words of the bundled vocabularies, and the common words."""
    return {**_read("common.txt"), **_read("bundled.txt")}


@cache
def common_words() -> Lexicon:
    """Short everyday words, in which to look for look-alikes."""
    return {word: bundled_lexicon()[word] for word in _read("common.txt")}


def pronunciations(words: Iterable[str], known: Lexicon | None = None) -> Lexicon:
    """Phonemes for each word, from `known` if it is there. One that cannot be said gets none."""
    wanted = dict.fromkeys(words)
    found = dict(bundled_lexicon())
    # Among other letters, "a" is the letter and not the article.
    if "b" in wanted or len(_ONLY_LETTERS.intersection(wanted)) >= 3:
        found["a"] = ("ey",)
    found |= known or {}
    found |= espeak.pronounce(word for word in wanted if word not in found)
    return {word: found[word] for word in wanted}


@cache
def _read(name: str) -> Lexicon:
    text = (files("lipwise.resources") / "vocabularies" / "lexicon" / name).read_text("utf-8")
    entries = (line.split() for line in text.splitlines() if line and not line.startswith("#"))
    return {word: tuple(phonemes) for word, *phonemes in entries}
