"""From the sounds of any language to the phonemes that look most like them."""

import re
import unicodedata

from lipwise.core.vocabulary.phonemes import FROM_IPA

# The lips matter most, so rounding and place are kept where voicing and manner are not.
_OTHERS = {
    "uw": "y ʉ",
    "uh": "ʏ ø ɵ",
    "ow": "o",
    "aa": "aː",
    "er": "œ ɶ ɞ ɝ ɤ",
    "ax": "ɘ ɚ",
    "ih": "ɨ ᵻ ɯ",
    "b": "ɓ ʙ",
    "p": "ʘ",
    "m": "ɱ",
    "f": "ɸ",
    "v": "β ʋ ⱱ",
    "w": "ɥ ʍ",
    "t": "ʔ ʈ ǀ ǃ ǂ ǁ",
    "d": "ɖ ɗ",
    "n": "ɳ",
    "r": "ɾ ʁ ʀ ɽ ɻ ɺ",
    "l": "ɬ ɮ ɭ ɫ ʟ",
    "sh": "ʂ ɕ ɧ",
    "zh": "ʐ ʑ",
    "ch": "tɕ tʂ ʈʂ",
    "jh": "dʑ dʐ ɟ ʄ",
    "y": "ʝ",
    "k": "x c q χ",
    "g": "g ɣ ɢ ɠ ɰ",
    "ng": "ɴ",
    "hh": "ç ħ ʕ ɦ ʜ",
    "n y": "ɲ",
    "l y": "ʎ",
    # eSpeak's one-piece "fire" and "hour", and diphthongs as other languages write them.
    "ay ax": "aɪə",
    "aw ax": "aʊə",
    "ay": "ai",
    "aw": "au ɑʊ",
    "ey": "ei",
    "oy": "oɪ ɔʏ ɔø",
}
_NEAREST = {ipa: (phoneme,) for ipa, phoneme in FROM_IPA.items()} | {
    ipa: tuple(phonemes.split()) for phonemes, sounds in _OTHERS.items() for ipa in sounds.split()
}
_SOUND = re.compile("|".join(sorted(_NEAREST, key=len, reverse=True)))


def nearest(ipa: str) -> tuple[str, ...]:
    """Length, tone and nasality do not show on the lips, and are dropped."""
    bare = (c if c in _NEAREST else unicodedata.normalize("NFD", c)[0] for c in ipa)
    return tuple(phoneme for sound in _SOUND.findall("".join(bare)) for phoneme in _NEAREST[sound])
