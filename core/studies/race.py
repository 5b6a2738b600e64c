"""What different maps make of the same words."""

from collections.abc import Sequence

import numpy as np

from lipwise.core.visemes.homophenes import phrase_groups, word_groups
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

USUAL_LANES = ("mine", "phonemes", "B2", "B3", "lee+lee", "woodward+disney")
MAX_LANES = len(USUAL_LANES)
_CANDIDATES = 200


def telling_sentences(
    vocabulary: Vocabulary, maps: Sequence[VisemeMap], count: int
) -> list[tuple[str, ...]]:
    """Sentences that some of the maps can tell from all others, and some cannot."""
    rng = np.random.default_rng(0)
    candidates = list(dict.fromkeys(vocabulary.grammar.sample(rng) for _ in range(_CANDIDATES)))
    has_slots = any(len(slot) > 1 for pattern in vocabulary.patterns for slot in pattern)
    by_word = has_slots or vocabulary.free_order
    groups = [
        word_groups(vocabulary.lexicon, m) if by_word else phrase_groups(vocabulary, m)
        for m in maps
    ]
    tied = [{member for group in found for member in group} for found in groups]

    def disagreement(sentence: tuple[str, ...]) -> float:
        parts = sentence if by_word else [" ".join(sentence)]
        return float(np.mean([np.var([part in each for each in tied]) for part in parts]))

    return sorted(candidates, key=disagreement, reverse=True)[:count] if maps else []
