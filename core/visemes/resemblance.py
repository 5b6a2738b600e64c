"""How alike each two phonemes look on one speaker's lips."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.visemes.published import consonant_maps, vowel_maps
from lipwise.core.vocabulary.phonemes import PHONEMES

# More takes of one word say less and less about its phonemes elsewhere: at most this many tokens.
_PER_CONTEXT = 4
_POSE_SHARE = 0.65
# Phonemes said in few words lie far out by chance, so distance from the centre counts for less.
_FLATTENING = 0.7
# The published maps are worth this many tokens, and fewer the more the speaker contradicts them.
_PRIOR_TOKENS, _CONTRADICTION = 4.0, 0.7
_PRIOR_PULL = 0.75


@dataclass(frozen=True, eq=False)
class Tokens:
    """A row for each time that a phoneme was said."""

    phonemes: Ints  # places in PHONEMES
    takes: Ints
    contexts: Ints  # the same for the same place in the same word
    movements: Floats  # what the HMMs see
    poses: Floats  # the lips themselves, whitened

    @property
    def weights(self) -> Floats:
        return _PER_CONTEXT / (np.bincount(self.contexts)[self.contexts] + _PER_CONTEXT - 1)

    def only(self, kept: Ints) -> Tokens:
        return Tokens(*(column[kept] for column in vars(self).values()))


def evidence_of(tokens: Tokens) -> Floats:
    """`(len(PHONEMES),)`: how many independent tokens each phoneme's are worth."""
    return np.bincount(tokens.phonemes, tokens.weights, len(PHONEMES))


def distances(tokens: Tokens, draws: Floats) -> Floats:
    """`(draws, n, n)` between the recorded phonemes, for `(draws, tokens)` weights.

    A usual distance is 1. Each is drawn towards what the published maps expect.
    """
    seen, places = np.unique(tokens.phonemes, return_inverse=True)
    weights = draws * tokens.weights
    squared = np.zeros((len(draws), len(seen), len(seen)))
    for rows, share in ((tokens.movements, 1 - _POSE_SHARE), (tokens.poses, _POSE_SHARE)):
        members = (places == place for place in range(len(seen)))
        means = np.stack(
            [weights[:, m] @ rows[m] / weights[:, m].sum(1, keepdims=True) for m in members], 1
        )
        means -= means.mean(1, keepdims=True)
        means /= np.linalg.norm(means, axis=2, keepdims=True) ** _FLATTENING + 1e-9
        sizes = (means**2).sum(2)
        apart = np.maximum(sizes[:, None] + sizes[..., None] - 2 * means @ means.swapaxes(1, 2), 0)
        squared += share * apart / (apart.mean((1, 2), keepdims=True) + 1e-9)
    own, expected = np.sqrt(squared), 1 - _PRIOR_PULL * _published()[np.ix_(seen, seen)]
    scarcity = 1 / evidence_of(tokens)[seen]
    worth = 2 / (scarcity[:, None] + scarcity)
    prior = _PRIOR_TOKENS / (1 + worth * (own - expected) ** 2 / _CONTRADICTION)
    return np.asarray((worth * own + prior * expected) / (worth + prior) * (1 - np.eye(len(seen))))


@cache
def _published() -> Floats:
    """Of the published maps that list both of two phonemes, the share that merge them."""
    listed, merged = np.ones((2, len(PHONEMES), len(PHONEMES))) * [[[1]], [[0.15]]]
    for each in (*consonant_maps().values(), *vowel_maps().values()):
        members = np.array([[p in viseme for p in PHONEMES] for viseme in each.classes], float)
        listed += np.outer(members.sum(0), members.sum(0))
        merged += members.T @ members
    return np.asarray(merged / listed)
