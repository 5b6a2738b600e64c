"""The 44 phonemes of British English, named as in the BEEP dictionary."""

import re
from collections.abc import Iterable

from lipwise.core.errors import InputError

SILENCE = "sil"

_VOWELS = {
    "aa": ("ɑː", "father"),
    "ae": ("æ", "cat"),
    "ah": ("ʌ", "cup"),
    "ao": ("ɔː", "saw"),
    "aw": ("aʊ", "cow"),
    "ax": ("ə", "about"),
    "ay": ("aɪ", "my"),
    "ea": ("eə", "hair"),
    "eh": ("e", "bed"),
    "er": ("ɜː", "bird"),
    "ey": ("eɪ", "day"),
    "ia": ("ɪə", "ear"),
    "ih": ("ɪ", "sit"),
    "iy": ("iː", "see"),
    "oh": ("ɒ", "hot"),
    "ow": ("əʊ", "go"),
    "oy": ("ɔɪ", "boy"),
    "ua": ("ʊə", "tour"),
    "uh": ("ʊ", "book"),
    "uw": ("uː", "blue"),
}
_CONSONANTS = {
    "b": ("b", "bat"),
    "ch": ("tʃ", "chip"),
    "d": ("d", "dog"),
    "dh": ("ð", "this"),
    "f": ("f", "fish"),
    "g": ("ɡ", "goat"),
    "hh": ("h", "hat"),
    "jh": ("dʒ", "jam"),
    "k": ("k", "key"),
    "l": ("l", "leg"),
    "m": ("m", "mat"),
    "n": ("n", "net"),
    "ng": ("ŋ", "sing"),
    "p": ("p", "pat"),
    "r": ("r", "red"),
    "s": ("s", "sun"),
    "sh": ("ʃ", "ship"),
    "t": ("t", "top"),
    "th": ("θ", "thin"),
    "v": ("v", "van"),
    "w": ("w", "wet"),
    "y": ("j", "yes"),
    "z": ("z", "zoo"),
    "zh": ("ʒ", "measure"),
}

VOWELS = tuple(_VOWELS)
CONSONANTS = tuple(_CONSONANTS)
PHONEMES = VOWELS + CONSONANTS
IPA = {phoneme: ipa for phoneme, (ipa, _) in (_VOWELS | _CONSONANTS).items()}
EXAMPLE = {phoneme: word for phoneme, (_, word) in (_VOWELS | _CONSONANTS).items()}

# IPA without length marks, with the other spellings that dictionaries and eSpeak use.
FROM_IPA = {ipa.rstrip("ː"): phoneme for phoneme, ipa in IPA.items()} | {
    "a": "ae",
    "ɐ": "ax",
    "ɛ": "eh",
    "ɛə": "ea",
    "iə": "ia",
    "oʊ": "ow",
    "ɹ": "r",
    "ʧ": "ch",
    "ʤ": "jh",
}


def phoneme_named(symbol: str) -> str | None:
    """The phoneme that a person means by `sh`, `SH`, `/ʃ/` or `IY1`, if any."""
    symbol = re.sub("[/:ːˈˌ]", "", symbol).lower()
    if symbol in IPA:
        return symbol
    if symbol[:-1] in VOWELS and symbol[-1] in "012":
        return symbol[:-1]
    return FROM_IPA.get(symbol)


def parse_phonemes(symbols: str | Iterable[str], where: str) -> tuple[str, ...]:
    """Phonemes as typed, with spaces between or in a list. `where` starts the error's line."""
    phonemes = []
    for symbol in symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols:
        phoneme = phoneme_named(symbol)
        if phoneme is None:
            raise InputError(
                f"{where}: {symbol[:40]!r} is not a phoneme. "
                f"Use these, with spaces between: {' '.join(PHONEMES)}"
            )
        phonemes.append(phoneme)
    return tuple(phonemes)
