"""Word graphs: which sentences can be said, and how likely each is.

The decoder holds one copy of a word's HMM for each distinct (word, target), so the builders send
as many arcs as they can to the same state.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lipwise.core.vocabulary.bigram import estimate_bigram
from lipwise.core.vocabulary.patterns import Pattern, Slot

# For each state. Overlapping patterns could otherwise make exponentially many sets of them.
_MOST_SETS = 4


@dataclass(frozen=True)
class Arc:
    """A step that says `word` or, where that is None, nothing."""

    source: int
    target: int
    word: str | None
    log_prob: float


@dataclass(frozen=True)
class Grammar:
    """Sentences lead from state 0 to one of `finals`, which gives the log probability of ending.

    Empty arcs form no cycle, and every sentence has at least one word.
    """

    n_states: int
    arcs: tuple[Arc, ...]
    finals: Mapping[int, float] = field(hash=False)

    @cached_property
    def outgoing(self) -> list[list[Arc]]:
        """The arcs that leave each state."""
        arcs: list[list[Arc]] = [[] for _ in range(self.n_states)]
        for arc in self.arcs:
            arcs[arc.source].append(arc)
        return arcs

    @cached_property
    def endings(self) -> set[int]:
        """The states at which what has been said may be a whole sentence."""
        leading = {state for state in range(self.n_states) if self._ends(self._closure([state]))}
        return leading | self._closure(self.finals)

    @cached_property
    def fixed_end(self) -> bool:
        """Whether no sentence is the start of another. If that is too hard to tell, no."""
        start = frozenset(self._closure([0]))
        seen, pending = {start}, [start]
        while pending and len(seen) <= _MOST_SETS * self.n_states:
            states = pending.pop()
            onward: defaultdict[str, list[int]] = defaultdict(list)
            for arc in (arc for state in states for arc in self.outgoing[state]):
                if arc.word is not None:
                    onward[arc.word].append(arc.target)
            if onward and self._ends(states):
                return False
            new = {frozenset(self._closure(targets)) for targets in onward.values()} - seen
            seen |= new
            pending += new
        return not pending

    def accepts(self, words: Iterable[str]) -> bool:
        states = self._closure([0])
        for word in words:
            arcs = (arc for state in states for arc in self.outgoing[state])
            states = self._closure(arc.target for arc in arcs if arc.word == word)
        return self._ends(states)

    def sample(self, rng: np.random.Generator) -> tuple[str, ...]:
        """A random sentence, each step taken in proportion to its probability."""
        words: list[str] = []
        state = 0
        while True:
            arcs = self.outgoing[state]
            odds = np.exp([*(arc.log_prob for arc in arcs), self.finals.get(state, -math.inf)])
            step = rng.choice(len(odds), p=odds / odds.sum())
            if step == len(arcs):
                return tuple(words)
            state, word = arcs[step].target, arcs[step].word
            if word is not None:
                words.append(word)

    def _ends(self, states: Set[int]) -> bool:
        return not states.isdisjoint(self.finals)

    def _closure(self, states: Iterable[int]) -> set[int]:
        """`states`, and those that empty arcs reach from them."""
        reached = set(states)
        pending = list(reached)
        while pending:
            for arc in self.outgoing[pending.pop()]:
                if arc.word is None and arc.target not in reached:
                    reached.add(arc.target)
                    pending.append(arc.target)
        return reached


def pattern_grammar(patterns: Iterable[Pattern]) -> Grammar:
    """Equally likely patterns, as chains of slots that share their beginnings.

    Each ends in a state of its own, so that a search can rank them.
    """
    whole = list(dict.fromkeys(patterns))
    if not whole or any(all("" in slot for slot in pattern) for pattern in whole):
        raise ValueError("Expected patterns that each need at least one word.")
    new_states = itertools.count(1)
    arcs: list[Arc] = []
    finals = {}
    pending = [(0, whole)]
    while pending:
        state, rests = pending.pop()
        branches: defaultdict[Slot, list[Pattern]] = defaultdict(list)
        for rest in rests:
            if rest:
                branches[rest[0]].append(rest[1:])
            else:
                finals[state] = -math.log(len(rests))
        for slot, tails in branches.items():
            target = next(new_states)
            pending.append((target, tails))
            log_prob = math.log(len(tails) / len(rests) / len(slot))
            for choice in slot:
                words: Sequence[str | None] = choice.split() or [None]
                path = [state, *(next(new_states) for _ in words[1:]), target]
                for i, word in enumerate(words):
                    arcs.append(Arc(path[i], path[i + 1], word, 0.0 if i else log_prob))
    return Grammar(next(new_states), tuple(arcs), finals)


def loop_grammar(words: Iterable[str], *, mean_length: float = 4.0) -> Grammar:
    """One or more of `words` in any order, as in a string of digits."""
    distinct = list(dict.fromkeys(words))
    first, go_on = -math.log(len(distinct)), math.log(1 - 1 / mean_length)
    arcs = [Arc(state, 1, word, first + state * go_on) for state in (0, 1) for word in distinct]
    return Grammar(2, tuple(arcs), {1: -math.log(mean_length)})


def bigram_grammar(sentences: Iterable[Sequence[str]], *, words: Iterable[str] = ()) -> Grammar:
    """Any order of the sentences' words and `words`: a state for each, and one to back off to."""
    bigram = estimate_bigram(sentences, tokens=words)
    known = [word for word in bigram.unigram if word is not None]
    state = {word: index for index, word in enumerate([None, *known])}
    hub = len(state)
    arcs = [Arc(hub, state[word], word, bigram.unigram[word]) for word in known]
    for previous, source in state.items():
        arcs.append(Arc(source, hub, None, bigram.back_off.get(previous, 0.0)))
        for word, log_prob in bigram.seen.get(previous, {}).items():
            if word is not None:
                arcs.append(Arc(source, state[word], word, log_prob))
    # Words carry their own ending, since a final hub would accept the empty sentence.
    finals = {state[word]: bigram.log_prob(word, None) for word in known}
    return Grammar(hub + 1, tuple(arcs), finals)
