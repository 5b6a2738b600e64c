import itertools

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.visemes import cliques
from lipwise.core.visemes.bear import bear_maps, clustering_steps, garbage
from lipwise.core.visemes.confusions import Confusions

TABLE_10 = Confusions(
    ("p1", "p2", "p3", "p4", "p5", "p6", "p7"),
    np.array(
        [
            [1, 0, 0, 0, 0, 0, 4],
            [0, 0, 0, 2, 0, 0, 0],
            [1, 0, 0, 0, 0, 0, 1],
            [0, 2, 1, 0, 2, 0, 0],
            [3, 0, 1, 1, 1, 0, 0],
            [0, 0, 0, 0, 0, 4, 0],
            [1, 0, 3, 0, 0, 0, 1],
        ]
    ),
)
TABLE_14 = {"p6", "p1 p3 p7", "p2 p4", "p5"}
TABLE_16 = {"p6", "p1 p3 p5 p7", "p2 p4"}


def classes(confusions, name):
    return {" ".join(members) for members in bear_maps(confusions)[name].visemes.values()}


@pytest.mark.parametrize("seed", range(3))
def test_table_10_gives_tables_14_and_16_in_any_order(seed):
    order = np.random.default_rng(seed).permutation(7)
    shuffled = Confusions(
        tuple(TABLE_10.labels[i] for i in order), TABLE_10.counts[order][:, order]
    )
    assert classes(shuffled, "B1") == classes(shuffled, "B2") == TABLE_14
    assert classes(shuffled, "B3") == classes(shuffled, "B4") == TABLE_16


def test_the_steps_follow_the_papers_example():
    steps = clustering_steps(TABLE_10, split=False, relaxed=True)
    assert [" ".join(step.phonemes) for step in steps] == ["p6", "p1 p3 p7", "p2 p4", "p5", "p5"]
    assert steps[-1].relaxed and "4 times" in steps[-1].reason


@pytest.mark.parametrize("vowel", ["iy", "iː", "IY1"])
def test_b2_and_b4_keep_vowels_from_consonants(vowel):
    confusions = Confusions((vowel, "m", "p"), np.ones((3, 3), int))
    assert classes(confusions, "B1") == classes(confusions, "B3") == {f"{vowel} m p"}
    assert classes(confusions, "B2") == classes(confusions, "B4") == {vowel, "m p"}


def test_silence_and_phonemes_never_output_join_no_viseme():
    confusions = Confusions(("p", "b", "sil"), np.array([[5, 0, 1], [5, 0, 1], [1, 0, 9]]))
    assert garbage(confusions) == ("b",)
    assert classes(confusions, "B3") == {"p"}
    assert classes(Confusions(("p",), np.zeros((1, 1), int)), "B1") == set()


@pytest.mark.parametrize(("errors", "expected"), [(8, {"b", "p"}), (9, {"b p"})])
def test_pruning_drops_pairs_whose_rates_sum_to_under_a_tenth(errors, expected):
    confusions = Confusions(("b", "p"), np.array([[99, 1], [errors, 100 - errors]]))
    assert classes(confusions, "B2-pruned") == expected
    assert classes(confusions, "B2") == {"b p"}


@pytest.mark.parametrize("block", [1, 128])
@pytest.mark.parametrize("seed", range(12))
def test_each_clique_is_the_best_by_brute_force(monkeypatch, seed, block):
    # Small blocks make a small graph take the route of a large one.
    monkeypatch.setattr(cliques, "_BLOCK", block)
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.integers(1, 9, (10, 10)) * (rng.random((10, 10)) < 0.3 + seed / 18), 1)
    weights += weights.T

    def merit(members):
        edges = [weights[pair] for pair in itertools.combinations(members, 2)]
        return (len(members), sum(edges)) if edges and all(edges) else (0, 0)

    def best(left):
        return max(merit(c) for n in range(len(left) + 1) for c in itertools.combinations(left, n))

    left = set(range(10))
    for clique in cliques.clique_cover(weights):
        assert left.issuperset(clique) and merit(clique) == best(left)
        left -= set(clique)
    assert best(left) == (0, 0)


def test_45_densely_confused_phonemes():
    # Fifteen trios, each confused with all the others, give the most largest cliques: 3**15.
    trio, place = np.divmod(np.random.default_rng(0).permutation(45), 3)
    counts = (trio[:, None] != trio) * (1 + (place[:, None] == place))
    labels = np.array([f"p{n:02d}" for n in range(45)])
    expected = {" ".join(labels[place == n]) for n in range(3)}
    assert classes(Confusions(tuple(labels), counts), "B1") == expected


def test_a_search_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(cliques, "_MAX_SUBGRAPHS", 1)
    with pytest.raises(InputError, match="too tangled"):
        bear_maps(TABLE_10)
