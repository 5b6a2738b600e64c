"""A speaker's own visemes, from their phoneme confusions (Bear & Harvey 2017, section 4)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.visemes.cliques import clique_cover
from lipwise.core.visemes.confusions import Confusions
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import SILENCE, VOWELS, phoneme_named

BEAR_NAMES = ("B1", "B2", "B3", "B4", "B2-pruned")
# With much data nearly every pair is confused once. B2-pruned ignores a pair whose two confusion
# rates sum to less than this.
CHANCE_RATE = 0.1


@dataclass(frozen=True)
class Step:
    """One decision: the phonemes that it places, why, and the classes once it is made."""

    phonemes: tuple[str, ...]
    reason: str
    classes: tuple[tuple[str, ...], ...]
    relaxed: bool = False


def bear_maps(confusions: Confusions) -> dict[str, VisemeMap]:
    """The four maps of Table 17, and B2 without chance confusions."""
    steps = {}
    for strict, relaxed, split in (("B1", "B3", False), ("B2", "B4", True)):
        steps[relaxed] = clustering_steps(confusions, split=split, relaxed=True)
        steps[strict] = [step for step in steps[relaxed] if not step.relaxed]
    steps["B2-pruned"] = clustering_steps(confusions, split=True, relaxed=False, pruned=True)
    return {
        name: VisemeMap.from_classes(name, steps[name][-1].classes if steps[name] else ())
        for name in BEAR_NAMES
    }


def garbage(confusions: Confusions) -> tuple[str, ...]:
    """The phonemes that the recogniser never output."""
    outputs = zip(confusions.labels, confusions.counts.sum(axis=0), strict=True)
    return tuple(label for label, count in outputs if not count and label != SILENCE)


def clustering_steps(
    confusions: Confusions, *, split: bool, relaxed: bool, pruned: bool = False
) -> list[Step]:
    """The clustering, a decision at a time.

    `split` keeps vowels and consonants apart, `relaxed` adds the second pass of section 4.2, and
    `pruned` ignores chance confusions.
    """
    unseen = garbage(confusions)
    # Sorted, so that ties fall the same way whatever the order of the matrix.
    labels = sorted(set(confusions.labels) - {SILENCE, *unseen})
    weights = _pair_confusions(confusions, labels, split=split, pruned=pruned)
    classes: list[list[int]] = []
    steps = []

    def names(members: Iterable[int]) -> tuple[str, ...]:
        return tuple(labels[member] for member in sorted(members))

    def record(members: list[int], reason: str, *, second_pass: bool = False) -> None:
        placed = names(members)
        steps.append(
            Step(placed, f"{_list(placed)} {reason}", tuple(map(names, classes)), second_pass)
        )

    if unseen:
        steps.append(Step(unseen, f"Never recognised, so put in the garbage: {_list(unseen)}.", ()))

    # Section 4.1: single-phoneme visemes, then mutually confused sets, then what is left.
    for phoneme in np.flatnonzero(~weights.any(axis=1)).tolist():
        classes.append([phoneme])
        record([phoneme], "is confused with nothing that it may join, so it is a viseme by itself.")
    for clique in clique_cover(weights):
        classes.append(clique)
        total = _times(int(weights[np.ix_(clique, clique)].sum()) // 2)
        record(clique, f"are the largest set left that are all confused with each other ({total}).")
    placed = {member for members in classes for member in members}
    left_over = [phoneme for phoneme in range(len(labels)) if phoneme not in placed]
    for phoneme in left_over:
        classes.append([phoneme])
        record([phoneme], "is confused only with phonemes already placed, so it stands alone.")

    # Section 4.2. No two left-overs are confused with each other, so their order does not matter.
    for phoneme in left_over if relaxed else ():
        classes.remove([phoneme])
        totals = [weights[phoneme, members].sum() for members in classes]
        closest = classes[int(np.argmax(totals))]
        total = _times(int(max(totals)))
        reason = f"joins {_list(names(closest))}, with which it is confused most ({total})."
        closest.append(phoneme)
        record([phoneme], reason, second_pass=True)
    return steps


def _pair_confusions(
    confusions: Confusions, labels: list[str], *, split: bool, pruned: bool
) -> Ints:
    """N{a|b} + N{b|a} for each pair of `labels` that may share a viseme, and otherwise zero."""
    kept = np.array([confusions.labels.index(label) for label in labels], np.intp)
    counts = confusions.counts[np.ix_(kept, kept)].astype(np.int64)
    allowed = ~np.eye(len(labels), dtype=bool)
    if split:
        vowel = np.array([phoneme_named(label) in VOWELS for label in labels], bool)
        allowed &= vowel[:, None] == vowel
    if pruned:
        rates = counts / np.maximum(confusions.counts.sum(axis=1)[kept, None], 1)
        # Rounded, so that 0.01 + 0.09 is not under 0.1.
        allowed &= (rates + rates.T).round(12) >= CHANCE_RATE
    return np.where(allowed, counts + counts.T, 0)


def _list(phonemes: Iterable[str]) -> str:
    return " ".join(f"/{phoneme}/" for phoneme in phonemes)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"
