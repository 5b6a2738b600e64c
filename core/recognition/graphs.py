"""From a grammar or a transcript to the state graph that the decoder searches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.hmm.graph import GraphBuilder, StateGraph
from lipwise.core.hmm.viterbi import Path
from lipwise.core.recognition.units import FILLER, LEAD_IN, LEAD_OUT, STILL, Transcript, Units, Word
from lipwise.core.vocabulary.grammar import Grammar

# A state's tag is its word's index, or one of these. UNFINISHED is a pause where no sentence ends.
BEFORE, PAUSE, UNFINISHED, AFTER = -1, -2, -3, -4
# A state's activity: zero in silence, or movement after the sentence, or movement before its end.
TRAILING, UNENDED = 1, 2

_STEP = math.log(0.5)
_PAUSE = -8.0
_FILLER = -8.0
# A flat start knows so little that it would explain speech away as pauses.
_PAUSE_IN_TRAINING = -15.0


@dataclass(frozen=True)
class Span:
    """A word of a path, by its index in the graph's words, over frames `start` to `end`."""

    word: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class WordGraph:
    words: tuple[Word, ...]
    states: StateGraph

    @cached_property
    def firsts(self) -> Ints:
        """For each word, the first that is spelt so."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(word.spelling, i) for i, word in enumerate(self.words)])

    @cached_property
    def activity(self) -> Ints:
        """For each emitting state."""
        tags, emissions = self.states.tags, self.states.emissions[self.states.columns]
        moving = (tags >= 0) | (emissions == FILLER)
        return np.where(moving, np.where(tags == AFTER, TRAILING, UNENDED), 0)

    def tags(self, path: Path) -> Ints:
        return self.states.tags[path.states]

    def emissions(self, path: Path) -> Ints:
        return self.states.emissions_of(path.states)

    def spans(self, path: Path) -> list[Span]:
        tags = self.tags(path)
        starts = [0, *(np.flatnonzero(path.joined[1:]) + 1).tolist()]
        ends = [*starts[1:], len(tags)]
        return [Span(int(tags[a]), a, b) for a, b in zip(starts, ends, strict=True) if tags[a] >= 0]

    def text(self, path: Path | None) -> tuple[str, ...]:
        return tuple(self.words[span.word].spelling for span in self.spans(path)) if path else ()


def grammar_graph(
    grammar: Grammar,
    said: Mapping[str, Sequence[tuple[str, tuple[str, ...]]]],
    units: Units,
    *,
    word_log_prob: float = 0.0,
    ranked: bool = False,
) -> WordGraph:
    """Any sentence of the grammar, with silence around it and pauses between its words.

    `said` gives the words that each of its labels may be. If `ranked`, each final state of the
    grammar is an ending of its own.
    """
    words = tuple(dict.fromkeys(Word(*each) for ways in said.values() for each in ways))
    index: dict[object, int] = {word: i for i, word in enumerate(words)}
    builder = GraphBuilder()
    arrivals = [builder.junction() for _ in range(grammar.n_states)]
    departures = [builder.junction() for _ in range(grammar.n_states)]
    start = _start(builder, arrivals[0])
    entries: dict[tuple[str, int], int] = {}
    for arc in grammar.arcs:
        if arc.word is None:
            builder.arc(arrivals[arc.source], arrivals[arc.target], arc.log_prob)
            continue
        if (arc.word, arc.target) not in entries:
            entry = builder.junction()
            for tag in map(index.__getitem__, said[arc.word]):
                chain(builder, units.states_of(words[tag]), tag, entry, arrivals[arc.target])
            entries[arc.word, arc.target] = entry
        log_prob = arc.log_prob + word_log_prob
        builder.arc(departures[arc.source], entries[arc.word, arc.target], log_prob)
    for state, (arrival, departure) in enumerate(zip(arrivals, departures, strict=True)):
        builder.arc(arrival, departure)
        if state and grammar.outgoing[state]:
            tag = PAUSE if state in grammar.endings else UNFINISHED
            _pause(builder, arrival, departure, _PAUSE, tag)
    ends: list[int] = []
    for state, log_prob in grammar.finals.items():
        ends += [builder.junction()] if ranked or not ends else []
        builder.arc(arrivals[state], ends[-1], log_prob)
    return WordGraph(words, _finish(builder, start, ends))


def transcript_graph(transcript: Transcript, units: Units) -> WordGraph:
    builder = GraphBuilder()
    here = builder.junction()
    start = _start(builder, here)
    for tag, word in enumerate(transcript):
        if tag:
            arrival, here = here, builder.junction()
            builder.arc(arrival, here)
            _pause(builder, arrival, here, _PAUSE_IN_TRAINING, UNFINISHED)
        entry, here = here, builder.junction()
        chain(builder, units.states_of(word), tag, entry, here)
    return WordGraph(transcript, _finish(builder, start, [here]))


def chain(builder: GraphBuilder, emissions: list[int], tag: int, source: int, target: int) -> None:
    for emission in emissions:
        state = builder.state(emission, tag=tag)
        builder.arc(source, state, _STEP)
        builder.arc(state, state, _STEP)
        source = state
    builder.arc(source, target)


def _pause(builder: GraphBuilder, source: int, target: int, log_prob: float, tag: int) -> None:
    """Stillness, which the lips may settle into and start from, or reach and leave at once."""
    settle, still, ready = (builder.state(e, tag=tag) for e in (LEAD_OUT, STILL, LEAD_IN))
    builder.arc(source, settle, log_prob)
    builder.arc(source, still, log_prob)
    for a, b in ((settle, settle), (settle, still), (still, still), (still, ready), (ready, ready)):
        builder.arc(a, b, _STEP)
    builder.arc(still, target)
    builder.arc(ready, target)


def _silence(builder: GraphBuilder, source: int, tag: int) -> list[int]:
    """Silent states, in any order."""
    emissions = (STILL, LEAD_IN, LEAD_OUT, FILLER)
    states = [builder.state(emission, tag=tag) for emission in emissions]
    for emission, state in zip(emissions, states, strict=True):
        usual = emission in (STILL, LEAD_IN if tag == BEFORE else LEAD_OUT)
        for other in (source, *states):
            builder.arc(other, state, _STEP if usual or other == state else _FILLER)
    return states


def _start(builder: GraphBuilder, first: int) -> int:
    start = builder.junction()
    for state in (start, *_silence(builder, start, BEFORE)):
        builder.arc(state, first)
    return start


def _finish(builder: GraphBuilder, start: int, ends: list[int]) -> StateGraph:
    finals = [dict.fromkeys([end, *_silence(builder, end, AFTER)], 0.0) for end in ends]
    return builder.build(start, *finals)
