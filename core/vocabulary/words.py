"""From text as people type it to the words that are said."""

import re
import unicodedata

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

_SPELLINGS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "`": "'", "&": " and ", "\xad": ""})
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)")
_WORD = re.compile(r"\d+\.\d+|[^ .']+(?:'[^ .']+)*")


def tokenise(text: str) -> tuple[str, ...]:
    """Lower-case words without punctuation. `7` becomes `seven`; `42` and `3.5` stay one word."""
    text = unicodedata.normalize("NFKC", text.replace("´", "'")).lower().translate(_SPELLINGS)
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    # By category, since the \w of `re` leaves out the vowel marks of many scripts.
    text = "".join(c if c in ".'" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return tuple(_spelt(word) for word in _WORD.findall(text))


def split_digits(word: str) -> tuple[str, ...]:
    """A word read digit by digit: `42` as four two, and `f2` as f two."""
    return tuple(_spelt(part) for part in re.findall(r"\d|\D+", word))


def _spelt(word: str) -> str:
    return DIGITS[int(word)] if len(word) == 1 and word.isdecimal() else word
