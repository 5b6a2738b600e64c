"""Finding a map by what the user calls it."""

import os
import re
from collections.abc import Mapping

from lipwise.core.errors import InputError
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map, read_map


def find_map(name_or_file: str, own: Mapping[str, VisemeMap]) -> VisemeMap:
    """One of a speaker's `own` maps, `phonemes`, CONSONANTS+VOWELS or a file, in that order."""
    name = name_or_file.strip().casefold()
    for own_name, viseme_map in own.items():
        if own_name.casefold() == name:
            return viseme_map
    if name == "phonemes":
        return phoneme_map()
    if name in map(str.casefold, (MINE, *BEAR_NAMES)):
        raise InputError(
            f"{name_or_file} is made from one speaker's own takes. "
            "Name an enrolled speaker, as in --speaker demo."
        )
    if authors := re.fullmatch(r"([a-z ]*)\+([a-z ]*)", name):
        return pairing(authors[1], authors[2])
    if os.path.lexists(name_or_file) or re.search(r"[./\\]", name):
        return read_map(name_or_file)
    raise InputError(
        f"{name_or_file!r} is not a map. Use {', '.join(own or (MINE, *BEAR_NAMES))}, phonemes, "
        "a map file, or CONSONANTS+VOWELS such as lee+lee."
    )
