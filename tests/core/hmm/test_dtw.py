import numpy as np
import pytest

from lipwise.core.hmm.dtw import warped_cost, warped_costs


def totals(costs, stall, row=0, column=0, weight=2):
    """The cost of every path from a cell to the last one."""
    if row >= len(costs) or column >= len(costs[0]):
        return []
    here = weight * costs[row][column] + stall * (weight == 1)
    if (row + 1, column + 1) == costs.shape:
        return [here]
    steps = ((1, 1, 2), (1, 0, 1), (0, 1, 1))
    return [
        here + rest for a, b, w in steps for rest in totals(costs, stall, row + a, column + b, w)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_warping_finds_the_cheapest_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    costs, stall = rng.random(rng.integers(1, 6, 2)), seed % 3 / 4
    expected = min(totals(costs, stall)) / sum(costs.shape)
    assert warped_cost(costs, stall=stall) == pytest.approx(expected)
    assert warped_cost(costs.T, stall=stall) == pytest.approx(expected)


def test_nothing_to_warp_is_an_error():
    with pytest.raises(ValueError, match="at least one row"):
        warped_cost(np.zeros((0, 3)))


def test_stacked_matrices_are_warped_apart():
    costs, bounds = np.random.default_rng(0).random((9, 4), np.float32), np.array([0, 2, 3, 9])
    parts = np.split(costs, bounds[1:-1])
    expected = [min(totals(part, 0.2)) / sum(part.shape) for part in parts]
    assert warped_costs(costs, bounds, 0.2) == pytest.approx(expected)
