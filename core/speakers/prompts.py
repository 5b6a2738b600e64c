"""What to ask a speaker to say, so that stopping at any point leaves a balanced enrolment."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.vocabulary.patterns import Pattern, Slot, phrase_pattern, words_in
from lipwise.core.vocabulary.phonemes import PHONEMES
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Under free word order: the most words of text in a prompt, and how many loose words make one.
_TEXT_WORDS = 7
_LOOSE_WORDS = 4
# What rare phonemes add to a word's need: enough to order equally recorded words.
_PHONEME_WEIGHT = 0.25
# Chance varies a word's neighbours, so that it is not always recorded in one context.
_JITTER = 0.15


def balanced_prompts(
    vocabulary: Vocabulary,
    count: int,
    *,
    recorded: Iterable[Sequence[str]] = (),
    focus: Collection[str] = (),
    seed: int = 0,
) -> list[tuple[str, ...]]:
    """`count` sentences, each the one that adds most to those `recorded` and those before it.

    If the vocabulary has any of the `focus` words, every sentence holds one of them.
    """
    patterns = _prompt_patterns(vocabulary)
    focused = [pattern for pattern in patterns if any(word in focus for word in words_in(pattern))]
    coverage = _Coverage(vocabulary, focused or patterns, set(focus), np.random.default_rng(seed))
    for sentence in recorded:
        coverage.add(sentence)
    return [coverage.next_prompt() for _ in range(count)]


def _prompt_patterns(vocabulary: Vocabulary) -> list[Pattern]:
    """The vocabulary's patterns or, for free order, pieces of its text and strings of the rest."""
    if not vocabulary.free_order:
        return list(vocabulary.patterns)
    pieces = []
    for sentence in map(words_in, vocabulary.source):
        n = math.ceil(len(sentence) / _TEXT_WORDS)
        pieces += [
            sentence[len(sentence) * i // n : len(sentence) * (i + 1) // n] for i in range(n)
        ]
    patterns = list(dict.fromkeys(phrase_pattern(piece) for piece in pieces if len(piece) > 1))
    in_text = {word for pattern in patterns for word in words_in(pattern)}
    if loose := tuple(word for word in vocabulary.lexicon if word not in in_text):
        patterns.append((loose,) * min(_LOOSE_WORDS, len(loose)))
    return patterns


class _Coverage:
    """How often each word, phoneme and phrase has been said, and what is needed next."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        patterns: list[Pattern],
        focus: set[str],
        rng: np.random.Generator,
    ) -> None:
        self.patterns, self.focus, self.rng = patterns, focus, rng
        self.in_rounds = not vocabulary.free_order
        self.index = {word: i for i, word in enumerate(vocabulary.lexicon)}
        self.sounds = np.array(
            [[p in said for p in PHONEMES] for said in vocabulary.lexicon.values()], float
        )
        self.said = np.zeros(len(self.index))
        self.skipped = Counter[Slot]()
        self.repeats = np.zeros(len(patterns))

        # The words of all the patterns end to end, for `reduceat`.
        written = [words_in(pattern) for pattern in patterns]
        self.words = np.array([self.index[word] for words in written for word in words])
        self.lengths = np.array([len(words) for words in written])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.has_choices = np.array([max(map(len, pattern)) > 1 for pattern in patterns])
        self.phrases = {tuple(w): i for i, w in enumerate(written) if not self.has_choices[i]}

    def add(self, sentence: Sequence[str]) -> None:
        np.add.at(self.said, [self.index[word] for word in sentence if word in self.index], 1)
        if (phrase := self.phrases.get(tuple(sentence))) is not None:
            self.repeats[phrase] += 1

    def next_prompt(self) -> tuple[str, ...]:
        rarity = self.sounds @ (1 / (1 + self.said @ self.sounds)) / self.sounds.sum(axis=1)
        bonus = _PHONEME_WEIGHT * rarity + _JITTER * self.rng.random(len(self.said))
        need = (1 + bonus) / (1 + self.said) ** 2
        sentence: list[str] = []
        for slot in self._neediest_pattern(need):
            sentence += self._neediest_choice(slot, need, sentence).split()
        self.add(sentence)
        return tuple(sentence)

    def _neediest_pattern(self, need: Floats) -> Pattern:
        needs = need[self.words]
        # A pattern with choices can say its neediest words. A phrase has to say them all.
        gain = np.where(
            self.has_choices,
            np.maximum.reduceat(needs, self.starts),
            np.add.reduceat(needs, self.starts) / self.lengths,
        )
        # No phrase is asked for again until the others have caught up with it.
        rarest = np.minimum.reduceat(self.said[self.words], self.starts)
        rounds = np.where(self.has_choices | (not self.in_rounds), rarest, self.repeats)
        return self.patterns[np.where(rounds == rounds.min(), gain, -1).argmax()]

    def _neediest_choice(self, slot: Slot, need: Floats, so_far: list[str]) -> str:
        def priority(choice: str) -> tuple[bool, bool, float]:
            words = choice.split()
            needs = [need[self.index[word]] for word in words] or [(1 + self.skipped[slot]) ** -2]
            new = set(words).difference(so_far)
            return not self.focus.isdisjoint(new), bool(new) or not words, max(needs)

        choice = max(slot, key=priority)
        if not choice:
            self.skipped[slot] += 1
        return choice
