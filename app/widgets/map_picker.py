"""Choosing a map by name."""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox

from lipwise.app.widgets.controls import refill
from lipwise.core.visemes.published import consonant_maps, vowel_maps
from lipwise.core.visemes.stories import title_of

# The paper's best and worst, ahead of the other pairings.
_NOTED = ("lee+lee", "woodward+disney", "hazen+hazen", "jeffers+jeffers")


def refill_maps(target: QComboBox, own: Iterable[str], chosen: str, nothing: str = "") -> None:
    """With `nothing`, the first choice has that text and an empty name."""
    pairings = (
        f"{consonants}+{vowels}" for consonants in consonant_maps() for vowels in vowel_maps()
    )
    names = dict.fromkeys([*own, "phonemes", *_NOTED, *pairings])
    choices = [(title_of(name), name) for name in names]
    refill(target, [(nothing, ""), *choices] if nothing else choices, chosen)
    target.view().setMinimumWidth(250)
