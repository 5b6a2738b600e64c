"""How a speaker's own map differs from another, beyond what chance does to it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lipwise.core.visemes.personal import PersonalMap
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap
from lipwise.core.vocabulary.phonemes import FRONT_TO_BACK

Pair = tuple[str, str]
# The least gap between the two maps, as a share of the samples.
_CLEAR = 0.6


@dataclass(frozen=True)
class Differences:
    """Pairs of phonemes, the clearest first."""

    separates: tuple[Pair, ...]  # which the other map merges
    merges: tuple[Pair, ...]  # and which it separates


def differences(own: PersonalMap, other: PersonalMap | VisemeMap) -> Differences:
    """Each half of the takes must differ from the other map by more than from the other half."""
    mine, theirs = own.viseme_map, other if isinstance(other, VisemeMap) else other.viseme_map
    shared = [p for p in FRONT_TO_BACK if GARBAGE not in (mine.viseme_of(p), theirs.viseme_of(p))]
    found: dict[bool, list[tuple[float, Pair]]] = {True: [], False: []}
    for pair in combinations(shared, 2):
        merged, they_merge = (len(set(each.transcribe(pair))) == 1 for each in (mine, theirs))
        if merged == they_merge:
            continue
        here = own.halves.T[*own.places(pair)]
        there = (
            np.full(2, float(they_merge))
            if isinstance(other, VisemeMap)
            else other.halves.T[*other.places(pair)]
        )
        gap = np.min(np.subtract.outer(here, there) * (1 if merged else -1))
        if gap > max(_CLEAR, np.ptp(here), np.ptp(there)):
            apart = own.distances[*own.places(pair)]
            found[merged].append((apart if merged else -apart, pair))
    separates, merges = (tuple(pair for _, pair in sorted(found[kind])) for kind in (False, True))
    return Differences(separates, merges)
