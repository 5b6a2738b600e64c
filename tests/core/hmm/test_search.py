"""Viterbi and forward-backward, against every path listed and against hmmlearn."""

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from scipy.special import logsumexp

from lipwise.core.hmm.forward_backward import posteriors
from lipwise.core.hmm.gaussians import Gaussians, moments
from lipwise.core.hmm.graph import GraphBuilder
from lipwise.core.hmm.training import force_align, reestimate
from lipwise.core.hmm.viterbi import Viterbi, best_path


class RandomGraph:
    """Four emitting states and three junctions, made in a random order and tagged by number."""

    def __init__(self, seed, frames):
        rng = np.random.default_rng(seed)
        self.emissions = rng.permutation([-1, -1, -1, 0, 2, 2, 5])
        junctions = rng.permutation(np.flatnonzero(self.emissions < 0)).tolist()
        self.start = junctions[seed % 2]
        self.finals = {int(state): -rng.random() for state in rng.choice(7, 3, replace=False)}
        self.arcs = [
            (a, b, -2 * rng.random())
            for a in range(7)
            for b in range(7)
            if rng.random() < 0.45
            and not (a in junctions and b in junctions[: junctions.index(a) + 1])
        ]
        self.scores = rng.normal(size=(frames, 6))
        self.builder = builder = GraphBuilder()
        for state, emission in enumerate(self.emissions):
            builder.junction() if emission < 0 else builder.state(emission, tag=state)
        for arc in self.arcs:
            builder.arc(*arc)
        self.graph = builder.build(self.start, self.finals)
        self.used_scores = self.scores[:, self.graph.emissions]

    def paths(self, *, complete):
        """Each path's log probability, emitting states and `joined` flags."""
        pending = [(self.start, 0.0, [], [])]
        while pending:
            state, total, states, joined = pending.pop()
            at_junction, done = self.emissions[state] < 0, len(states) == len(self.scores)
            if done and (state in self.finals if complete else not at_junction):
                yield total + (self.finals[state] if complete else 0), states, joined
            for target, log_prob in (arc[1:] for arc in self.arcs if arc[0] == state):
                if self.emissions[target] < 0:
                    pending.append((target, total + log_prob, states, joined))
                elif not done:
                    onward = total + log_prob + self.scores[len(states), self.emissions[target]]
                    pending.append((target, onward, [*states, target], [*joined, at_junction]))


@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_viterbi_finds_the_best_of_all_paths(seed, complete):
    case = RandomGraph(seed, 4)
    search = Viterbi(case.graph, memory=4)
    search.push(case.used_scores)
    found, paths = search.best(complete=complete), list(case.paths(complete=complete))
    assert (found is None) == (not paths)
    if paths:
        best = pytest.approx(max(paths)[0], abs=1e-4)
        assert found.log_prob == best
        # States that share an emission can make two paths tie.
        assert (best, case.graph.tags[found.states].tolist(), found.joined.tolist()) in paths


@pytest.mark.parametrize("seed", range(15))
def test_each_ending_is_ranked_by_its_best_path(seed):
    case, best = RandomGraph(seed, 4), []
    finals = [{state: log_prob} for state, log_prob in case.finals.items()]
    search = Viterbi(case.builder.build(case.start, *finals), memory=4)
    search.push(case.used_scores)
    for case.finals in finals:
        best += sorted(path[0] for path in case.paths(complete=True))[-1:]
    found = [path.log_prob for path in search.ranked(2)]
    assert found == pytest.approx(sorted(best, reverse=True)[:2], abs=1e-4)


@pytest.mark.parametrize("seed", range(15))
def test_posteriors_sum_over_all_paths(seed):
    case = RandomGraph(seed, 4)
    paths = list(case.paths(complete=True))
    total = logsumexp([-np.inf, *(path[0] for path in paths)])
    expected = np.zeros((4, 7))
    for log_prob, states, _ in paths:
        expected[range(4), states] += np.exp(log_prob - total)
    gamma, likelihood = posteriors(case.graph, case.used_scores)
    assert likelihood == pytest.approx(total, abs=1e-4)
    np.testing.assert_allclose(gamma, expected[:, case.graph.tags], atol=1e-4)


@pytest.mark.parametrize("memory", [1, 7, 60])
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_chunks_in_a_ring_give_the_end_of_the_whole_path(seed, memory):
    case = RandomGraph(seed, 60)
    whole = best_path(case.graph, case.used_scores)
    search = Viterbi(case.graph, memory=memory)
    search.push(case.used_scores[::-1])
    search.reset()
    assert search.best(complete=False) is None
    for chunk in np.split(case.used_scores, [0, 1, 2, 13, 13, 41]):
        search.push(chunk)
    found = search.best(complete=True)
    assert found.states.tolist() == whole.states[-memory:].tolist()
    assert found.joined.tolist() == whole.joined[-memory:].tolist()
    assert found.log_prob == pytest.approx(whole.log_prob)


def test_scores_of_the_wrong_width_are_refused():
    case = RandomGraph(0, 4)
    for search in (best_path, posteriors):
        with pytest.raises(ValueError, match="expected 3 wide"):
            search(case.graph, case.scores)


def test_a_sequence_too_short_for_its_graph_has_no_path():
    builder = GraphBuilder()
    start, first, last = builder.junction(), builder.state(0), builder.state(0)
    builder.arc(start, first)
    builder.arc(first, last)
    graph, scores = builder.build(start, {last: 0.0}), np.zeros((1, 1))
    gamma, likelihood = posteriors(graph, scores)
    assert (best_path(graph, scores), gamma.any(), likelihood) == (None, False, -np.inf)


@pytest.fixture(params=range(3))
def ergodic(request):
    """One random HMM as hmmlearn's model and as a graph with Gaussians, and frames from it."""
    rng = np.random.default_rng(request.param)
    gaussians = Gaussians(rng.normal(size=(4, 3)), rng.uniform(0.5, 2, (4, 3)))
    model = GaussianHMM(4, n_iter=1, init_params="", params="mc", covars_prior=0)
    model.startprob_, model.transmat_ = rng.dirichlet(np.ones(4)), rng.dirichlet(np.ones(4), 4)
    model.means_, model.covars_ = gaussians.means, gaussians.variances
    builder = GraphBuilder()
    states, start = [builder.state(n) for n in range(4)], builder.junction()
    for source, row in enumerate([*model.transmat_, model.startprob_]):
        for target in states:
            builder.arc(source, target, np.log(row[target]))
    frames, _ = model.sample(120, random_state=request.param)
    return model, builder.build(start, dict.fromkeys(states, 0.0)), gaussians, frames


def test_alignment_and_posteriors_match_hmmlearn(ergodic):
    model, graph, gaussians, frames = ergodic
    (path,) = force_align(gaussians, np.arange(4), [graph], [moments(frames)])
    log_prob, states = model.decode(frames)
    assert path.states.tolist() == states.tolist()
    assert path.log_prob == pytest.approx(log_prob, rel=1e-5)
    gamma, likelihood = posteriors(graph, gaussians.score(frames))
    np.testing.assert_allclose(gamma, model.predict_proba(frames), atol=1e-4)
    assert likelihood == pytest.approx(model.score(frames), rel=1e-5)


def test_a_baum_welch_pass_matches_hmmlearn(ergodic):
    model, graph, gaussians, frames = ergodic
    # The Gaussians are stored in another order, which the tying undoes.
    tying = np.array([2, 0, 3, 1])
    sequences = np.split(moments(frames), [50])
    statistics, likelihood = reestimate(gaussians[tying.argsort()], tying, [graph] * 2, sequences)
    assert likelihood == pytest.approx(model.score(frames, [50, 70]), rel=1e-5)
    found = Gaussians.estimate(statistics, mean_weight=0, variance_weight=0)[tying]
    model.fit(frames, [50, 70])
    np.testing.assert_allclose(found.means, model.means_, atol=1e-3)
    np.testing.assert_allclose(found.variances, model.covars_.diagonal(0, 1, 2), atol=1e-3)
