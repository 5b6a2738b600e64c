"""`mine`: Bear's strict clustering, on agreement over resampled takes in place of counts.

A few minutes of speech give too few confusions to count. So the takes and the words are resampled,
the phonemes of each sample are merged by resemblance, and two count as confused if they fall
together in most samples.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.visemes.cliques import clique_cover
from lipwise.core.visemes.resemblance import Tokens, distances, evidence_of
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import FRONT_TO_BACK, PHONEMES, VOWELS

MINE = "mine"
_SAMPLES = 64
_CONTEXT_STEADINESS = 2.0
# More speech tells more apart: visemes for each phoneme, at so many tokens.
_TOKENS, _COMPRESSION = (330, 3000), (0.39, 0.67)
_FEWEST, _MOST = 8, 22
# A merge blurs both phonemes' models, and costs more the more is known of them.
_MASS = 0.6
# A firm viseme comes out whole in this share of the samples, with so much evidence for each sound.
_FIRM, _FIRM_EVIDENCE = 0.95, 2.0


@dataclass(frozen=True, eq=False)
class PersonalMap:
    """The arrays are over `phonemes`: those that were recorded."""

    phonemes: tuple[str, ...]
    classes: tuple[tuple[str, ...], ...]
    recurrence: Floats  # for each class, the share of the samples that have just that class
    evidence: Floats
    distances: Floats
    halves: Floats  # (2, n, n): how often two fall together in each half of the takes, or NaN

    @cached_property
    def viseme_map(self) -> VisemeMap:
        return VisemeMap.from_classes(MINE, self.classes)

    @property
    def unseen(self) -> tuple[str, ...]:
        return tuple(phoneme for phoneme in FRONT_TO_BACK if phoneme not in self.phonemes)

    @cached_property
    def firm(self) -> tuple[str, ...]:
        """The labels of the visemes that another enrolment would very likely find again."""
        visemes = zip(self.viseme_map.visemes.items(), self.recurrence, strict=True)
        return tuple(
            label
            for (label, members), share in visemes
            if share >= _FIRM and self.evidence[self.places(members)].min() >= _FIRM_EVIDENCE
        )

    def places(self, phonemes: Iterable[str]) -> list[int]:
        """Of those that were recorded."""
        return [self.phonemes.index(each) for each in phonemes if each in self.phonemes]

    def most_typical(self, phonemes: Iterable[str]) -> int | None:
        """The place of the one that is nearest the others, if any was recorded."""
        if not (places := self.places(phonemes)):
            return None
        return places[(self.distances[np.ix_(places, places)] @ self.evidence[places]).argmin()]

    def doubts(self) -> dict[str, float]:
        """For every phoneme, how much one more token in a new word would add."""
        found = dict.fromkeys(self.unseen, 1.0)
        for members, share in zip(self.classes, self.recurrence, strict=True):
            for phoneme, known in zip(members, self.evidence[self.places(members)], strict=True):
                found[phoneme] = float((1.1 - share) / (1.1 + known))
        return found


def personal_map(tokens: Tokens) -> PersonalMap:
    seen = np.unique(tokens.phonemes)
    phonemes = tuple(PHONEMES[place] for place in seen)
    compression = np.interp(np.log(len(tokens.phonemes)), np.log(_TOKENS), _COMPRESSION)
    count = int(np.clip(round(compression * len(seen)), min(_FEWEST, 0.8 * len(seen)), _MOST))
    merges, samples = len(seen) - count, _samples(tokens, len(seen) - count, _SAMPLES)
    classes = _cliques(samples.mean(0), count)
    classes.sort(key=lambda members: min(FRONT_TO_BACK.index(phonemes[m]) for m in members))

    halves = np.full((2, len(seen), len(seen)), np.nan)
    # Takes that start alike are dealt out in turn, so that both halves hold much the same words.
    _, firsts = np.unique(tokens.takes, return_index=True)
    order = tokens.takes[firsts][np.argsort(tokens.contexts[firsts], kind="stable")]
    for half in range(min(2, len(order))):
        part = tokens.only(np.flatnonzero(np.isin(tokens.takes, order[half::2])))
        places = np.searchsorted(seen, np.unique(part.phonemes))
        fewer = merges * len(places) // len(seen)
        halves[half][np.ix_(places, places)] = _samples(part, fewer, _SAMPLES // 2).mean(0)

    members = [np.isin(np.arange(len(seen)), each) for each in classes]
    return PersonalMap(
        phonemes,
        tuple(tuple(sorted((phonemes[m] for m in c), key=FRONT_TO_BACK.index)) for c in classes),
        np.array([(samples[:, each.argmax()] == each).all(1).mean() for each in members]),
        evidence_of(tokens)[seen],
        distances(tokens, np.ones((1, len(tokens.phonemes))))[0],
        halves,
    )


def pooled_map(maps: Sequence[PersonalMap]) -> VisemeMap:
    """Ward's clustering of several speakers' mean distances, into as many visemes as is usual."""
    phonemes = sorted({phoneme for each in maps for phoneme in each.phonemes})
    sums, counts = np.zeros((2, len(phonemes), len(phonemes)))
    masses = np.zeros(len(phonemes))
    for each in maps:
        places = list(map(phonemes.index, each.phonemes))
        sums[np.ix_(places, places)] += each.distances
        counts[np.ix_(places, places)] += 1
        masses[places] += each.evidence
    vowel = np.isin(phonemes, VOWELS)
    mean = np.where(counts, sums / np.maximum(counts, 1), 1)
    squared = np.where(vowel[:, None] == vowel, mean**2, np.inf)
    merges = len(phonemes) - round(np.mean([len(each.classes) for each in maps]))
    together = ward(squared[None], masses**_MASS, np.array([merges]))[0]
    classes = dict.fromkeys(tuple(np.compress(row, phonemes).tolist()) for row in together)
    return VisemeMap.from_classes(MINE, classes)


def _samples(tokens: Tokens, merges: int, count: int) -> Bools:
    """`(count, n, n)`: which phonemes share a viseme, in each Bayesian bootstrap sample."""
    rng, seen = np.random.default_rng(0), np.unique(tokens.phonemes)
    draws = rng.exponential(size=(count, tokens.takes.max() + 1))[:, tokens.takes]
    draws *= rng.gamma(_CONTEXT_STEADINESS, size=(count, tokens.contexts.max() + 1))[
        :, tokens.contexts
    ]
    vowel = np.array([PHONEMES[place] in VOWELS for place in seen])
    squared = np.where(vowel[:, None] == vowel, distances(tokens, draws) ** 2, np.inf)
    masses = evidence_of(tokens)[seen] ** _MASS
    # No number of visemes is the right one, so that varies too.
    return ward(squared, masses, merges + np.arange(count) % 3 - 1)


def ward(squared: Floats, masses: Floats, merges: Ints) -> Bools:
    """Ward's clustering of weighted points, for a stack of squared distances at once.

    Gives `(stack, n, n)`: which points are together after each one's number of `merges`.
    """
    stack, n = np.arange(len(squared)), len(masses)
    mass, labels = np.tile(masses, (len(stack), 1)), np.tile(np.arange(n), (len(stack), 1))
    costs = squared * np.outer(masses, masses) / np.add.outer(masses, masses)
    costs[:, np.arange(n), np.arange(n)] = np.inf
    for step in range(merges.max()):
        least = costs.min((1, 2))
        at = stack[(step < merges) & np.isfinite(least)]
        i, j = np.divmod(costs[at].reshape(len(at), n * n).argmin(1), n)
        first, second, rest = mass[at, i, None], mass[at, j, None], mass[at]
        # Lance and Williams's update.
        joined = (first + rest) * costs[at, i] + (second + rest) * costs[at, j]
        costs[at, i] = costs[at, :, i] = (joined - rest * least[at, None]) / (first + second + rest)
        costs[at, j] = costs[at, :, j] = np.inf
        mass[at, i] += mass[at, j]
        labels[at] = np.where(labels[at] == j[:, None], i[:, None], labels[at])
    return np.asarray(labels[:, None] == labels[..., None])


def _cliques(together: Floats, most: int) -> list[list[int]]:
    """Where a majority of the samples leaves too many visemes, fewer will do."""
    votes = np.rint(_SAMPLES * together * (1 - np.eye(len(together)))).astype(int)
    for needed in range(_SAMPLES // 2, -1, -2):
        classes = list(clique_cover(np.where(votes > needed, votes, 0)))
        placed = {member for members in classes for member in members}
        classes += [[each] for each in range(len(votes)) if each not in placed]
        if len(classes) <= most:
            break
    return classes
