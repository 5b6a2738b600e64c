"""What each map is called in plain words, and where it comes from."""

from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.published import consonant_maps, vowel_maps

_OWN = {
    MINE: ("Personal map", "From this speaker's takes: sounds that keep on looking alike."),
    "B1": ("Tight, mixed (B1)", "Bear's rule: sounds that were all mistaken for each other."),
    "B2": ("Tight groups (B2)", "Bear's tight groups, with vowels kept apart from consonants."),
    "B3": ("Loose, mixed (B3)", "Bear's tight groups, with each lone sound added to the nearest."),
    "B4": ("Loose groups (B4)", "Bear's loose groups, with vowels kept apart from consonants."),
    "B2-pruned": ("Clear groups (B2-pruned)", "Bear's tight groups, without the rare mistakes."),
    "phonemes": ("Every sound apart", "No two sounds are taken to look alike (phonemes)."),
}


def title_of(name: str) -> str:
    if "+" in name:
        return " + ".join(dict.fromkeys(name.title().split("+")))
    return _OWN[name][0] if name in _OWN else name


def story_of(name: str) -> str:
    """Who made it, when, and from what."""
    if "+" not in name:
        return _OWN[name][1] if name in _OWN else "A map of your own making."
    first, second = name.split("+")
    consonants, vowels = consonant_maps()[first].story, vowel_maps()[second].story
    return consonants if first == second else f"Consonants: {consonants} Vowels: {vowels}"
