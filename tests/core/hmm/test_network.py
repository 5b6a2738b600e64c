import itertools

import numpy as np
import pytest

from lipwise.core.hmm.network import Design, Learner

STATES = 5


def learner(rng, **design):
    return Learner(3, [np.array([0, 0, 1, 1, 2])], Design(width=8, dropout=0.0, **design), rng)


def reference_loss(weights, biases, groups, dilations, frames, targets):
    """The same network, written plainly in double precision."""
    hidden, index = frames.astype(float), np.arange(len(frames))
    for layer, dilation in enumerate(dilations):
        taps = np.hsplit(weights[layer], 3)
        seen = (hidden.take(index + step * dilation, 0, mode="clip") for step in (-1, 0, 1))
        output = np.maximum(sum(x @ w for x, w in zip(seen, taps, strict=True)) + biases[layer], 0)
        hidden = output + hidden if layer else output
    logits = hidden @ weights[-1][groups].sum(0).T + biases[-1]
    return -(targets * (logits - np.log(np.exp(logits).sum(1, keepdims=True)))).sum()


def test_slopes_match_finite_differences():
    rng = np.random.default_rng(0)
    net = learner(rng)
    net._weights[-1] += rng.normal(0, 0.3, net._weights[-1].shape).astype("f4")
    frames, states = rng.standard_normal((12, 3), np.float32), rng.integers(STATES, size=12)
    smooth = np.full(STATES, 0.02, np.float32)
    targets = 0.9 * np.eye(STATES)[states] + smooth
    values = [array.astype(float) for array in net._weights + net._biases]
    depth = len(net._weights)

    def loss():
        return reference_loss(
            values[:depth], values[depth:], net._groups, (1, 1, 2), frames, targets
        )

    for array, gradient in zip(values, net.gradients((frames, states), smooth), strict=True):
        for place in rng.integers(array.size, size=6):
            before = loss()
            array.flat[place] += 1e-6
            assert gradient.flat[place] == pytest.approx((loss() - before) / 1e-6, abs=2e-3)
            array.flat[place] -= 1e-6


def test_it_learns_what_only_the_neighbours_show():
    rng = np.random.default_rng(0)

    def batch():
        frames = rng.standard_normal((128, 3), np.float32)
        return frames, (np.roll(frames[:, 0], 1) > np.roll(frames[:, 1], -2)).astype(np.intp)

    net, prior = learner(rng, rate=0.02), np.full(STATES, 1 / STATES, np.float32)
    assert len(list(net.learn((batch() for _ in itertools.count()), prior, 300))) == 300
    frames, states = batch()
    assert (net.network().logits(frames).argmax(1) == states).mean() > 0.9


def test_a_network_resumes_where_it_stopped_with_more_outputs():
    rng = np.random.default_rng(0)
    first, frames = learner(rng), rng.standard_normal((20, 3), np.float32)
    batches = itertools.repeat((frames, rng.integers(STATES, size=20)))
    list(first.learn(batches, np.full(STATES, 1 / STATES, np.float32), 50))
    mixing = np.column_stack([np.eye(STATES), [0.5, 0.5, 0, 0, 0]]).astype("f4")
    second = Learner(3, [np.array([0, 0, 1, 1, 2, 0])], Design(width=8), rng)
    second.resume(first.network().with_outputs(mixing))
    expected = first.network().logits(frames) @ mixing
    assert np.ptp(expected) > 0.5
    assert second.network().logits(frames) == pytest.approx(expected, abs=0.01)
