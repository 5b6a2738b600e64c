"""The phonemes and silences along a path."""

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.recognition.units import N_SILENT, STATES, Units
from lipwise.core.vocabulary.phonemes import PHONEMES, SILENCE

LABELS = (SILENCE, *PHONEMES)


def phoneme_indices(states: Ints, units: Units) -> Ints:
    """For each state, its phoneme's place in LABELS."""
    return np.maximum((units.plain[states] - N_SILENT) // STATES + 1, 0)


def phoneme_segments(states: Ints, units: Units) -> list[tuple[int, int, int]]:
    """The (place in LABELS, start, end) of each phoneme and each silence of a path."""
    labels = phoneme_indices(states, units)
    # A phoneme said twice over shows as a step back to its first state.
    again = (np.diff(units.plain[states]) < 0) & (labels[1:] > 0)
    starts = [0, *(np.flatnonzero((np.diff(labels) != 0) | again) + 1).tolist()]
    return [(int(labels[a]), a, b) for a, b in zip(starts, [*starts[1:], len(labels)], strict=True)]


def phoneme_middles(states: Ints, units: Units) -> tuple[Ints, Ints]:
    """The place in LABELS of each phoneme and silence of a path, and its middle frame."""
    labels, starts, ends = np.transpose(phoneme_segments(states, units))
    return labels, (starts + ends - 1) // 2
