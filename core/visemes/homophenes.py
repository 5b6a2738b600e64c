"""Homophenes: words and phrases that look the same on the lips."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.lexicon import Lexicon
from lipwise.core.vocabulary.patterns import expand
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Patterns share this many sentences between them. A larger one is varied a slot at a time.
_MAX_SENTENCES = 2000
# Two phrases are close if at most one viseme in five differs, and at most two in all.
_VISEMES_PER_EDIT = 5
_MAX_EDITS = 2


@dataclass(frozen=True)
class SimilarPhrases:
    """Two phrases that are `distance` visemes apart: none if they look the same."""

    first: str
    second: str
    distance: int


def word_groups(lexicon: Lexicon, viseme_map: VisemeMap) -> list[tuple[str, ...]]:
    """The groups of two or more words that the map makes identical, the largest first."""
    groups = defaultdict(list)
    for word, phonemes in lexicon.items():
        groups[viseme_map.transcribe(phonemes)].append(word)
    return sorted((tuple(g) for g in groups.values() if len(g) > 1), key=len, reverse=True)


def phrase_groups(vocabulary: Vocabulary, viseme_map: VisemeMap) -> list[tuple[str, ...]]:
    """As `word_groups`, for whole phrases. Under free word order the phrases are the words."""
    return word_groups(_phrases(vocabulary), viseme_map)


def look_alikes(
    word_phonemes: Iterable[str], lexicon: Lexicon, viseme_map: VisemeMap
) -> tuple[str, ...]:
    """The words of `lexicon` that look like these phonemes, the word itself included."""
    look = viseme_map.transcribe(word_phonemes)
    return tuple(word for word, said in lexicon.items() if viseme_map.transcribe(said) == look)


def similar_phrases(
    vocabulary: Vocabulary, viseme_map: VisemeMap | None = None, *, limit: int = 100
) -> list[SimilarPhrases]:
    """The pairs of phrases that will be hardest to tell apart, the closest first.

    Before any recording there is no personal map, so the default is Lee's: the best published map
    for isolated words in Bear & Harvey's study.
    """
    viseme_map = viseme_map or pairing("lee", "lee")
    phrases = _phrases(vocabulary)
    texts = list(phrases)[:_MAX_SENTENCES]
    looks = [viseme_map.transcribe(phrases[text]) for text in texts]
    distance = cdist(looks, looks, scorer=Levenshtein.distance, score_cutoff=_MAX_EDITS)
    allowed = np.minimum([len(look) // _VISEMES_PER_EDIT for look in looks], _MAX_EDITS)
    first, second = np.nonzero(np.triu(distance <= np.maximum.outer(allowed, allowed), 1))
    closest = np.argsort(distance[first, second], kind="stable")[:limit]
    return [
        SimilarPhrases(texts[i], texts[j], int(distance[i, j]))
        for i, j in zip(first[closest], second[closest], strict=True)
    ]


def _phrases(vocabulary: Vocabulary) -> Lexicon:
    if vocabulary.free_order:
        return vocabulary.lexicon
    share = _MAX_SENTENCES // len(vocabulary.patterns)
    sentences = (words for pattern in vocabulary.patterns for words in expand(pattern, share))
    return {" ".join(words): vocabulary.phonemes_of(words) for words in sentences}
