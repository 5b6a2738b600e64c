"""State graphs: the networks that training aligns to and the decoder searches."""

import graphlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lipwise.core.aliases import Floats, Ints


@dataclass(frozen=True, eq=False)
class StateGraph:
    """States that emit come first. Junctions follow, each after the junctions that lead to it.

    The arcs into state `s` are `first[s]:first[s + 1]` of `sources` and `log_probs`.
    """

    emissions: Ints  # the distinct emission models in use; scores come in this order
    columns: Ints  # for each emitting state, its place in `emissions`
    tags: Ints  # for each emitting state, whatever the builder wants to know again
    first: Ints
    sources: Ints
    log_probs: Floats
    start: int
    final: Floats  # for each state, the log probability of ending there
    endings: Ints  # for each state, which of `build`'s sets of final states it is in

    @property
    def n_states(self) -> int:
        return len(self.final)

    @property
    def arrays(self) -> tuple[Ints, Ints, Ints, Floats]:
        return self.columns, self.first, self.sources, self.log_probs

    @cached_property
    def chains(self) -> tuple[Floats, Ints, Floats]:
        """The arcs into emitting states, arranged so that most can be searched many at a time.

        For each state, the log probabilities of staying in it and of coming from the one before.
        Then the other arcs: their targets and sources, and their log probabilities.
        """
        count = len(self.columns)
        targets = np.repeat(np.arange(count), np.diff(self.first[: count + 1]))
        sources, log_probs = self.sources[: len(targets)], self.log_probs[: len(targets)]
        steps = targets - sources
        along, is_near = np.full((2, count), -np.inf, np.float32), (steps == 0) | (steps == 1)
        np.maximum.at(along, (steps[is_near], targets[is_near]), log_probs[is_near])
        others = np.column_stack([targets, sources])[~is_near].astype(np.uint32)
        return along, others, log_probs[~is_near]

    def emissions_of(self, states: Ints) -> Ints:
        return np.asarray(self.emissions[self.columns[states]])

    def scaled(self, factor: float) -> StateGraph:
        """The same graph, with every log probability multiplied."""
        return replace(self, log_probs=self.log_probs * factor, final=self.final * factor)


class GraphBuilder:
    """Collects states and arcs in any order. Junctions take no time and may form no cycle."""

    def __init__(self) -> None:
        self._emissions: list[int] = []
        self._tags: list[int] = []
        self._arcs: list[tuple[int, int, float]] = []

    def state(self, emission: int, *, tag: int = 0) -> int:
        self._emissions.append(emission)
        self._tags.append(tag)
        return len(self._emissions) - 1

    def junction(self) -> int:
        return self.state(-1)

    def arc(self, source: int, target: int, log_prob: float = 0.0) -> None:
        self._arcs.append((source, target, log_prob))

    def build(self, start: int, *finals: dict[int, float]) -> StateGraph:
        """`start` is a junction. Each of `finals` is an ending: log probabilities, by state."""
        emissions = self._emissions
        emitting = [state for state, emission in enumerate(emissions) if emission >= 0]
        before: dict[int, list[int]] = {s: [] for s, e in enumerate(emissions) if e < 0}
        for source, target, _ in self._arcs:
            if source in before and target in before:
                before[target].append(source)
        order = emitting + list(graphlib.TopologicalSorter(before).static_order())
        place = np.argsort(order).astype(np.int32)

        arcs = np.array(self._arcs).reshape(-1, 3)
        sources, targets = place[arcs[:, :2].T.astype(int)]
        by_target = np.argsort(targets, kind="stable")
        final = np.full(len(order), -np.inf, np.float32)
        endings = np.full(len(order), -1)
        for ending, states in enumerate(finals):
            final[place[list(states)]], endings[place[list(states)]] = list(states.values()), ending
        used, columns = np.unique(np.array(emissions)[emitting], return_inverse=True)
        return StateGraph(
            emissions=used,
            columns=columns.astype(np.int32),
            tags=np.array(self._tags)[emitting],
            first=np.searchsorted(targets[by_target], np.arange(len(order) + 1)).astype(np.int32),
            sources=sources[by_target],
            log_probs=arcs[by_target, 2].astype(np.float32),
            start=int(place[start]),
            final=final,
            endings=endings,
        )
