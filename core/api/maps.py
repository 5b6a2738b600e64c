"""Finding, making and comparing maps."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lipwise.core.aliases import AnyPath
from lipwise.core.progress import Report, ignore
from lipwise.core.visemes import catalogue
from lipwise.core.visemes.bear import bear_maps, garbage
from lipwise.core.visemes.confusions import read_confusions
from lipwise.core.visemes.published import PublishedMap, all_pairings, consonant_maps, vowel_maps
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map, write_map

if TYPE_CHECKING:
    from lipwise.core.api.lipreader import Lipreader
    from lipwise.core.studies.map_study import MapStudy


@dataclass(frozen=True)
class Clustering:
    maps: dict[str, VisemeMap]
    garbage: tuple[str, ...]  # the phonemes that were never output


def find_map(name: AnyPath) -> VisemeMap:
    """`phonemes`, CONSONANTS+VOWELS or a map file."""
    return catalogue.find_map(os.fspath(name), {})


def save_map(viseme_map: VisemeMap, file: AnyPath) -> None:
    """As lines if the name ends in `.txt` or `.csv`, and otherwise as JSON."""
    write_map(viseme_map, os.fspath(file))


def published_maps() -> dict[str, list[PublishedMap]]:
    return {"Consonants": [*consonant_maps().values()], "Vowels": [*vowel_maps().values()]}


def standard_maps() -> list[VisemeMap]:
    """`phonemes`, and every pairing of a published consonant map with a vowel map."""
    return [phoneme_map(), *all_pairings()]


def cluster(matrix: AnyPath) -> Clustering:
    """Bear's maps from a CSV file: true phonemes down its side, recognised ones along its top."""
    confusions = read_confusions(os.fspath(matrix))
    return Clustering(bear_maps(confusions), garbage(confusions))


def compare(
    lipreader: Lipreader,
    *,
    folds: int = 10,
    maps: Iterable[VisemeMap | AnyPath] = (),
    others: Iterable[Lipreader] = (),
    report: Report = ignore,
) -> MapStudy:
    """Every usual map and any more `maps`, cross-validated on the speaker's takes.

    The maps of `others` are tried too, each alone and pooled.
    """
    from lipwise.core.studies.across import borrowed_maps
    from lipwise.core.studies.map_study import study_of

    more = [each if isinstance(each, VisemeMap) else lipreader.find_map(each) for each in maps]
    more += borrowed_maps([(o.name, o.model) for o in others if o.name != lipreader.name])
    return study_of(lipreader.speaker, lipreader.model, report, folds, more)
