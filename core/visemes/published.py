"""The published maps of Bear & Harvey's Tables 2 and 3, and their 120 pairings."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lipwise.core.errors import InputError
from lipwise.core.visemes.viseme_map import VisemeMap


@dataclass(frozen=True)
class PublishedMap:
    """One author's consonant or vowel classes. `notes` tells how slips in the table were read."""

    name: str
    year: int | None
    story: str
    classes: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.title()

    @property
    def compression_factor(self) -> float:
        return VisemeMap.from_classes(self.name, self.classes).compression_factor


def consonant_maps() -> Mapping[str, PublishedMap]:
    """The 15 consonant maps, by lower-case name."""
    return _read("consonants")


def vowel_maps() -> Mapping[str, PublishedMap]:
    """The 8 vowel maps, by lower-case name."""
    return _read("vowels")


def pairing(consonants: str | PublishedMap, vowels: str | PublishedMap) -> VisemeMap:
    """Both maps' classes as one map. A consonant that both list stays with the consonants."""
    first, second = _named(consonants, "consonants"), _named(vowels, "vowels")
    taken = {phoneme for members in first.classes for phoneme in members}
    rest = ([p for p in members if p not in taken] for members in second.classes)
    return VisemeMap.from_classes(f"{first.name}+{second.name}", [*first.classes, *rest])


def all_pairings() -> list[VisemeMap]:
    return [
        pairing(consonants, vowels) for consonants in consonant_maps() for vowels in vowel_maps()
    ]


def _named(wanted: str | PublishedMap, kind: str) -> PublishedMap:
    if isinstance(wanted, PublishedMap):
        return wanted
    maps = _read(kind)
    if found := maps.get(wanted.strip().lower()):
        return found
    raise InputError(f"{wanted!r} is not a published map of {kind}. Use one of {', '.join(maps)}.")


@cache
def _read(kind: str) -> Mapping[str, PublishedMap]:
    data = tomllib.loads(
        (files("lipwise.resources") / "maps" / "published.toml").read_text("utf-8")
    )
    return {
        name: PublishedMap(
            name=name,
            year=data["sources"][name].get("year"),
            story=data["sources"][name]["story"],
            classes=tuple(tuple(members.split()) for members in entry["classes"]),
            notes=tuple(entry.get("notes", ())),
        )
        for name, entry in data[kind].items()
    }
