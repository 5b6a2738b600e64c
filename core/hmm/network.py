"""A small residual temporal convolution that scores HMM states, trained by AdamW on the CPU."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numba
import numpy as np

from lipwise.core.aliases import Floats, Ints

Batch = tuple[Floats, Ints]  # consecutive frames, and the state of each

_WARM_UP = 30
_MASK_ROWS = 4096
# Anything less likely would give denormal numbers, which are very slow to multiply.
_LEAST_LOGIT = np.float32(-25)


@dataclass(frozen=True)
class Design:
    width: int = 128
    dilations: tuple[int, ...] = (1, 1, 2)
    rate: float = 4e-3
    decay: float = 0.2
    dropout: float = 0.1
    smoothing: float = 0.05


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer sees a frame and its neighbour either side: `(inputs, 3 * width)` weights."""

    dilations: Ints
    weights: tuple[Floats, ...]  # the layers', then the output's
    biases: tuple[Floats, ...]

    def logits(self, frames: Floats) -> Floats:
        """`(T, inputs)` to `(T, states)` log posteriors, but for a constant in each frame."""
        reach = int(self.dilations.sum())
        hidden = frames.take(np.arange(-reach, len(frames) + reach), axis=0, mode="clip")
        keep = np.ones((len(hidden), len(self.biases[0])), np.float32)
        for layer, dilation in enumerate(self.dilations.tolist()):
            taps = hidden @ self.weights[layer]
            hidden, _ = _activate(taps, self.biases[layer], dilation, keep, hidden, layer > 0)
        return np.asarray(hidden[reach:-reach] @ self.weights[-1] + self.biases[-1])

    def with_outputs(self, mixing: Floats) -> Network:
        """Each new output is the mix of the old ones that its column of `mixing` gives."""
        weights, biases = (*self.weights[:-1], self.weights[-1] @ mixing), self.biases
        return Network(self.dilations, weights, (*biases[:-1], biases[-1] @ mixing))


class Learner:
    """Minimises cross-entropy.

    A state's output weights are its own plus those of its group in each of `groupings`, so that a
    rare state learns from those that it is tied to.
    """

    def __init__(
        self, n_inputs: int, groupings: Sequence[Ints], design: Design, rng: np.random.Generator
    ) -> None:
        self._design, self._rng, self._steps = design, rng, 0
        width, depth, n_states = design.width, len(design.dilations), len(groupings[0])
        self._groups = np.array([np.arange(n_states), *(group + n_states for group in groupings)])
        self._weights = [
            (rng.standard_normal((size, 3 * width)) * np.sqrt(gain / size / 3)).astype(np.float32)
            for size, gain in [(n_inputs, 1.0)] + [(width, 0.3)] * (depth - 1)
        ]
        self._weights.append(np.zeros((self._groups.max() + 1, width), np.float32))
        self._biases = [np.zeros(size, np.float32) for size in [width] * depth + [n_states]]
        self._moments = [np.zeros((2, p.size), np.float32) for p in self._weights + self._biases]
        kept = rng.random((2 * _MASK_ROWS, width)) >= design.dropout
        self._masks = (kept / (1 - design.dropout)).astype(np.float32)

    def resume(self, network: Network) -> None:
        """Go on from a network of the same design."""
        for values, given in zip(self._weights[:-1], network.weights[:-1], strict=True):
            values[:] = given
        self._weights[-1][self._groups[0]] = network.weights[-1].T
        self._biases = [bias.copy() for bias in network.biases]

    def learn(self, batches: Iterator[Batch], prior: Floats, steps: int) -> Iterator[None]:
        """Yields after each step. Targets are smoothed towards each state's `prior`."""
        design = self._design
        smooth = (design.smoothing * prior).astype(np.float32)
        for step, batch in zip(range(steps), batches, strict=False):
            self._steps += 1
            rate = design.rate * min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / steps))
            size = np.float32(rate * np.sqrt(1 - 0.99**self._steps))
            for values, gradient, moments in zip(
                self._weights + self._biases,
                self.gradients(batch, smooth),
                self._moments,
                strict=True,
            ):
                kept = np.float32(1 - rate * design.decay * (values.ndim > 1))
                _adam(values.ravel(), gradient.ravel(), moments[0], moments[1], size, kept)
            yield

    def gradients(self, batch: Batch, smooth: Floats) -> list[Floats]:
        """Of the summed loss, for the weights and then the biases."""
        (hidden, states), design, passed = batch, self._design, []
        for layer, dilation in enumerate(design.dilations):
            keep = self._masks[self._rng.integers(_MASK_ROWS) :][: len(hidden)]
            taps = hidden @ self._weights[layer]
            output, gate = _activate(taps, self._biases[layer], dilation, keep, hidden, layer > 0)
            passed.append((hidden, gate))
            hidden = output
        outputs = self._outputs()
        error = hidden @ outputs.T
        error += self._biases[-1]
        error -= error.max(1, keepdims=True)
        np.exp(np.maximum(error, _LEAST_LOGIT, out=error), out=error)
        _to_error(error, states, smooth, 1 - float(smooth.sum()))

        of_weights: list[Floats] = [_share(error.T @ hidden, self._groups, len(self._weights[-1]))]
        of_biases: list[Floats] = [error.sum(0)]
        error = error @ outputs
        for layer, (inputs, gate) in reversed(list(enumerate(passed))):
            taps, of_bias = _spread(error, gate, design.dilations[layer])
            of_weights.insert(0, inputs.T @ taps)
            of_biases.insert(0, of_bias)
            if layer:
                error += taps @ self._weights[layer].T
        return of_weights + of_biases

    def network(self) -> Network:
        # Half precision loses nothing that matters, and the stored model packs to half the size.
        weights = (*self._weights[:-1], self._outputs().T)
        rounded = (w.astype(np.float16).astype(np.float32, order="C") for w in weights)
        biases = tuple(bias.copy() for bias in self._biases)
        return Network(np.array(self._design.dilations), tuple(rounded), biases)

    def _outputs(self) -> Floats:
        return _gather(self._weights[-1], self._groups)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _activate(
    taps: Floats, bias: Floats, dilation: int, keep: Floats, inputs: Floats, residual: bool
) -> tuple[Floats, Floats]:
    """Sum each frame's three taps and rectify. The gate is the gradient of that."""
    length, width = len(taps), len(bias)
    output, gate = np.empty((length, width), np.float32), np.empty((length, width), np.float32)
    for t in range(length):
        before, here = taps[max(t - dilation, 0), :width], taps[t, width : 2 * width]
        after = taps[min(t + dilation, length - 1), 2 * width :]
        out, gradient, kept, carried = output[t], gate[t], keep[t], inputs[t]
        for unit in range(width):
            total = before[unit] + here[unit] + after[unit] + bias[unit]
            gradient[unit] = kept[unit] if total > 0 else np.float32(0)
            out[unit] = total * gradient[unit]
        for unit in range(width if residual else 0):
            out[unit] += carried[unit]
    return output, gate


@numba.njit(cache=True, nogil=True, fastmath=True)
def _spread(error: Floats, gate: Floats, dilation: int) -> tuple[Floats, Floats]:
    """The error at the taps and at the bias of `_activate`."""
    length, width = error.shape
    taps, bias = np.zeros((length, 3 * width), np.float32), np.zeros(width, np.float32)
    for t in range(length):
        here, given, gradient = taps[t, width : 2 * width], error[t], gate[t]
        for unit in range(width):
            here[unit] = given[unit] * gradient[unit]
        before = taps[max(t - dilation, 0), :width]
        after = taps[min(t + dilation, length - 1), 2 * width :]
        for total in (before, after, bias):
            for unit in range(width):
                total[unit] += here[unit]
    return taps, bias


@numba.njit(cache=True, nogil=True, fastmath=True)
def _to_error(odds: Floats, states: Ints, smooth: Floats, own: float) -> None:
    """From each frame's unscaled probabilities to the gradient of its loss, in place."""
    for t in range(len(odds)):
        row, total = odds[t], np.float32(0)
        for state in range(len(row)):
            total += row[state]
        scale = np.float32(1) / total
        for state in range(len(row)):
            row[state] = row[state] * scale - smooth[state]
        row[states[t]] -= own


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gather(weights: Floats, groups: Ints) -> Floats:
    summed = np.zeros((groups.shape[1], weights.shape[1]), np.float32)
    for grouping in groups:
        for state in range(len(summed)):
            total, row = summed[state], weights[grouping[state]]
            for unit in range(len(row)):
                total[unit] += row[unit]
    return summed


@numba.njit(cache=True, nogil=True, fastmath=True)
def _share(gradients: Floats, groups: Ints, n_rows: int) -> Floats:
    shared = np.zeros((n_rows, gradients.shape[1]), np.float32)
    for grouping in groups:
        for state in range(len(gradients)):
            total, gradient = shared[grouping[state]], gradients[state]
            for unit in range(len(gradient)):
                total[unit] += gradient[unit]
    return shared


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _adam(
    values: Floats,
    gradient: Floats,
    mean: Floats,
    square: Floats,
    size: np.float32,
    kept: np.float32,
) -> None:
    for i in range(len(values)):
        # A dead unit's moments would otherwise decay into denormal numbers.
        given = gradient[i] + np.float32(1e-12)
        mean[i] += np.float32(0.1) * (given - mean[i])
        square[i] += np.float32(0.01) * (given * given - square[i])
        values[i] = values[i] * kept - size * mean[i] / (np.sqrt(square[i]) + np.float32(1e-5))
