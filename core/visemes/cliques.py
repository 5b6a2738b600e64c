"""An exact search for the largest clique of a graph and, among equals, the heaviest.

A graph of 45 vertices can have 3**15 largest cliques, too many to visit one by one. Bron–Kerbosch
search with a pivot, remembered for each set of candidates, counts them without listing them. They
are then weighed in bulk, as a matrix product of their first halves with their second halves.

Sets of vertices are the bits of an integer.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.errors import InputError

# Far above what any graph of 45 vertices needs.
_MAX_SUBGRAPHS = 500_000
_MAX_CLIQUES = 200_000_000
_BLOCK = 128


class _Largest(NamedTuple):
    """A subgraph's largest cliques. Each is a branch's vertex and a largest clique of its rest."""

    size: int
    number: int
    branches: list[tuple[int, int]]


def clique_cover(weights: Ints) -> Iterator[list[int]]:
    """Take out the best clique again and again, until no edge is left.

    `weights` is symmetric, and positive where there is an edge. Its diagonal is zero.
    """
    search = _Search(weights)
    left = sum(1 << vertex for vertex, near in enumerate(search.neighbours) if near)
    while search.largest(left).size > 1:
        clique = search.heaviest(left)
        yield list(_members(clique))
        left &= ~clique


def _members(vertices: int) -> Iterator[int]:
    while vertices:
        lowest = vertices & -vertices
        yield lowest.bit_length() - 1
        vertices ^= lowest


def _too_tangled() -> InputError:
    return InputError("The confusions are too tangled to cluster exactly. Use at most 45 phonemes.")


class _Search:
    def __init__(self, weights: Ints) -> None:
        self.weights = weights.astype(np.float64)
        self.neighbours = [sum(1 << int(v) for v in np.flatnonzero(row)) for row in weights]
        self.known = {0: _Largest(0, 1, [])}

    def largest(self, candidates: int) -> _Largest:
        if found := self.known.get(candidates):
            return found
        if len(self.known) > _MAX_SUBGRAPHS:
            raise _too_tangled()
        # A largest clique holds the pivot, or a vertex that is not its neighbour.
        near_pivot = max(
            (self.neighbours[v] & candidates for v in _members(candidates)), key=int.bit_count
        )
        branches: list[tuple[int, int]] = []
        size, number, untried = 0, 0, candidates
        for vertex in _members(candidates & ~near_pivot):
            untried ^= 1 << vertex
            rest = untried & self.neighbours[vertex]
            if rest.bit_count() + 1 < size:
                continue
            below = self.largest(rest)
            if below.size + 1 > size:
                size, number, branches = below.size + 1, 0, []
            if below.size + 1 == size:
                number += below.number
                branches.append((1 << vertex, rest))
        found = self.known[candidates] = _Largest(size, number, branches)
        return found

    def heaviest(self, candidates: int) -> int:
        number = self.largest(candidates).number
        if number > _MAX_CLIQUES:
            raise _too_tangled()
        few = max(_BLOCK, math.isqrt(number))
        best, best_weight = 0, -1.0
        for rest, heads in self._beginnings(candidates, few).items():
            tails = self._beginnings(rest, 0)[0]
            in_tail, tail_weight = self._weigh(tails)
            for start in range(0, len(heads), _BLOCK):
                in_head, head_weight = self._weigh(heads[start : start + _BLOCK])
                totals = in_head @ self.weights @ in_tail.T
                totals += tail_weight
                head = int((totals.max(axis=1) + head_weight).argmax())
                tail = int(totals[head].argmax())
                if (weight := totals[head, tail] + head_weight[head]) > best_weight:
                    best, best_weight = heads[start + head] | tails[tail], weight
        return best

    def _beginnings(self, candidates: int, few: int) -> dict[int, list[int]]:
        """The largest cliques, each begun until at most `few` endings remain, by what remains."""
        begun = defaultdict(list)
        pending = [(0, candidates)]
        while pending:
            head, rest = pending.pop()
            below = self.known[rest]
            if not rest or below.number <= few:
                begun[rest].append(head)
            else:
                pending += [(head | vertex, after) for vertex, after in reversed(below.branches)]
        return begun

    def _weigh(self, cliques: list[int]) -> tuple[Floats, Floats]:
        """Each clique as a row of ones and zeros, and the total weight of its edges."""
        n = len(self.weights)
        packed = b"".join(clique.to_bytes(n // 8 + 1, "little") for clique in cliques)
        octets = np.frombuffer(packed, np.uint8).reshape(len(cliques), -1)
        rows = np.unpackbits(octets, axis=1, count=n, bitorder="little").astype(np.float64)
        return rows, (rows @ self.weights * rows).sum(axis=1) / 2
