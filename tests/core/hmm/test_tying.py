import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from lipwise.core.hmm.gaussians import moments, pool
from lipwise.core.hmm.mixtures import Mixtures
from lipwise.core.hmm.tree import tie_contexts


def statistics(mean_of):
    rng = np.random.default_rng(0)
    left, right = rng.integers(4, size=(2, 4000))
    frames = (rng.standard_normal((4000, 2)) + mean_of(left, right)[:, None]).astype("f4")
    return pool(moments(frames), 5 * left + right, 25).reshape(5, 5, -1)


def test_the_tree_finds_the_contexts_that_matter():
    found = statistics(lambda left, right: 4.0 * np.isin(left, [0, 2]) + 9.0 * (right == 3))
    leaves = tie_contexts(found, least_frames=50, least_gain=30)
    truth = 2 * np.isin(np.arange(4), [0, 2])[:, None] + (np.arange(4) == 3)
    assert len(set(zip(leaves[:4, :4].flat, truth.flat, strict=True))) == leaves.max() + 1 == 4
    assert leaves[0, 4] == leaves[0, 0], "an unseen context goes with the larger part"


def test_contexts_that_make_no_difference_stay_tied():
    assert not tie_contexts(
        statistics(lambda left, _: 0.0 * left), least_frames=50, least_gain=30
    ).any()


def test_mixtures_fit_about_as_well_as_scikit_learns():
    rng = np.random.default_rng(0)
    frames = (rng.standard_normal((3000, 12)) + 3 * rng.integers(2, size=(3000, 1))).astype("f4")
    ours = Mixtures.fit(moments(frames), np.zeros(3000, int), 1).score(
        moments(frames), np.array([0])
    )
    theirs = GaussianMixture(2, covariance_type="diag", random_state=0).fit(frames).score(frames)
    assert ours.mean() == pytest.approx(theirs, abs=0.1)
