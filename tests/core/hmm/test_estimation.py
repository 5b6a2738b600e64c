import numpy as np
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lipwise.core.hmm.gaussians import Gaussians, moments, pool
from lipwise.core.hmm.lda import discriminants


def labelled(n_classes, columns):
    rng = np.random.default_rng(0)
    classes = rng.integers(n_classes, size=600)
    centres = 3 + rng.normal(size=(n_classes, columns)) * np.linspace(2, 0.3, columns)
    mixing = np.eye(columns) + 0.15 * rng.normal(size=(columns, columns))
    return (centres[classes] + rng.normal(size=(600, columns))) @ mixing, classes


def test_scores_are_normal_log_densities():
    x, _ = labelled(3, 4)
    gaussians = Gaussians(x[:3], 0.5 + x[3:6] ** 2)
    expected = norm.logpdf(x[:, None], gaussians.means, gaussians.variances**0.5).sum(axis=2)
    np.testing.assert_allclose(gaussians.score(x), expected, rtol=1e-4)


def test_an_unseen_class_gets_the_overall_mean_and_the_pooled_variance():
    x, classes = labelled(3, 4)
    found = Gaussians.estimate(pool(moments(x), classes, 4))
    means = np.array([x[classes == n].mean(axis=0) for n in range(3)])
    np.testing.assert_allclose(found.means, [*means, x.mean(axis=0)], atol=1e-3)
    np.testing.assert_allclose(found.variances[3], (x - means[classes]).var(axis=0), rtol=1e-4)


def test_a_prior_counts_as_so_many_frames():
    statistics = moments(np.array([[2.0], [4.0]])).sum(axis=0, keepdims=True)
    prior = Gaussians(np.zeros((1, 1)), np.full((1, 1), 5.0))
    found = Gaussians.estimate(statistics, prior=prior, mean_weight=2, variance_weight=2)
    assert (found.means.item(), found.variances.item()) == (1.5, 3.0)


@pytest.mark.parametrize(("n_classes", "columns"), [(4, 8), (12, 5)])
def test_lda_matches_scikit_learn(n_classes, columns):
    x, classes = labelled(n_classes, columns)
    # The last class is never seen.
    counts = np.bincount(classes, minlength=n_classes + 1)
    found = discriminants(x.T @ x, pool(x, classes, n_classes + 1), counts, 3)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(x, classes).scalings_[:, :3]
    np.testing.assert_allclose(found * np.sign((found * expected).sum(0)), expected, atol=0.02)
