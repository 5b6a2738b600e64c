"""The 44 phonemes of British English, named as in the BEEP dictionary."""

import re
from collections.abc import Iterable

from lipwise.core.errors import InputError

SILENCE = "sil"

_VOWELS = {
    "aa": ("ɑː", "c[ar]"),
    "ae": ("æ", "c[a]t"),
    "ah": ("ʌ", "c[u]p"),
    "ao": ("ɔː", "s[aw]"),
    "aw": ("aʊ", "c[ow]"),
    "ax": ("ə", "[a]go"),
    "ay": ("aɪ", "p[ie]"),
    "ea": ("eə", "h[air]"),
    "eh": ("e", "b[e]d"),
    "er": ("ɜː", "h[er]"),
    "ey": ("eɪ", "d[ay]"),
    "ia": ("ɪə", "[ear]"),
    "ih": ("ɪ", "s[i]t"),
    "iy": ("iː", "s[ee]"),
    "oh": ("ɒ", "h[o]t"),
    "ow": ("əʊ", "t[oe]"),
    "oy": ("ɔɪ", "b[oy]"),
    "ua": ("ʊə", "t[our]"),
    "uh": ("ʊ", "b[oo]k"),
    "uw": ("uː", "bl[ue]"),
}
_CONSONANTS = {
    "b": ("b", "[b]at"),
    "ch": ("tʃ", "[ch]ip"),
    "d": ("d", "[d]og"),
    "dh": ("ð", "[th]is"),
    "f": ("f", "[f]an"),
    "g": ("ɡ", "[g]o"),
    "hh": ("h", "[h]at"),
    "jh": ("dʒ", "[j]am"),
    "k": ("k", "[k]ey"),
    "l": ("l", "[l]eg"),
    "m": ("m", "[m]at"),
    "n": ("n", "[n]et"),
    "ng": ("ŋ", "si[ng]"),
    "p": ("p", "[p]at"),
    "r": ("r", "[r]ed"),
    "s": ("s", "[s]un"),
    "sh": ("ʃ", "[sh]ip"),
    "t": ("t", "[t]op"),
    "th": ("θ", "[th]in"),
    "v": ("v", "[v]an"),
    "w": ("w", "[w]et"),
    "y": ("j", "[y]es"),
    "z": ("z", "[z]oo"),
    "zh": ("ʒ", "u[s]ual"),
}

VOWELS = tuple(_VOWELS)
CONSONANTS = tuple(_CONSONANTS)
PHONEMES = VOWELS + CONSONANTS
IPA = {phoneme: ipa for phoneme, (ipa, _) in (_VOWELS | _CONSONANTS).items()}
# A word with each sound, as the letters before it, its own, and those after.
EXAMPLE = {p: tuple(re.split(r"[\[\]]", word)) for p, (_, word) in (_VOWELS | _CONSONANTS).items()}
# Consonants from the lips to the throat, and then vowels from rounded through open to spread.
_ORDER = (
    "p b m f v w r th dh ch jh sh zh s z t d n l k g ng y hh "
    "uw uh ua ow ao oy oh aw aa ay ah er ae eh ey ea ia ax ih iy"
)
FRONT_TO_BACK = tuple(_ORDER.split())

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
