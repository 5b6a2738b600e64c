"""A tune-up: the `latest` takes are a few among many, and the only ones that look like today."""

from collections.abc import Sequence

import numpy as np

from lipwise.core.hmm.gaussians import pool
from lipwise.core.recognition.alignment import Alignment
from lipwise.core.recognition.ensemble import centred
from lipwise.core.recognition.units import N_SILENT
from lipwise.core.units import Bools, Floats
from lipwise.core.vision.features import Track

# In frames: how firmly the change is held to none at all.
_RIDGE = 1500.0
_LATEST_SHARE, _MAX_WEIGHT = 0.3, 3.0
_CHANGED_SHARE = 0.6  # of an earlier take's copies


def weights_of(latest: Bools) -> Floats:
    wanted = _LATEST_SHARE / (1 - _LATEST_SHARE) * (~latest).sum() / max(1, latest.sum())
    return np.where(latest, np.clip(wanted, 1, _MAX_WEIGHT), 1.0)


def as_of_today(
    alignment: Alignment, altered: Sequence[list[Track]], latest: Bools
) -> Sequence[list[Track]]:
    """Each example's altered copies, with some of the earlier ones' given today's look."""
    if not 0 < latest.mean() < _LATEST_SHARE:
        return altered
    change, count = change_of_look(alignment, latest), round(_CHANGED_SHARE * len(altered[0]))
    shown = []
    for example, copies, is_latest in zip(alignment.examples, altered, latest, strict=True):
        sources = [*[Track(example.times, example.frames)] * 2, *copies][:count]
        changed = [Track(track.times, track.parameters @ change) for track in sources]
        shown.append(copies if is_latest else changed + copies[count:])
    return shown


def change_of_look(alignment: Alignment, latest: Bools) -> Floats:
    """A matrix that takes lip parameters from the earlier examples' look to the `latest` ones'.

    Each set is regressed on its states' earlier means. The two regressions differ by the change.
    """
    pairs = list(zip(alignment.examples, alignment.states, strict=True))
    frames = np.vstack([centred(example.frames, own >= N_SILENT) for example, own in pairs])
    states = np.concatenate(alignment.states)
    is_new = np.repeat(latest, list(map(len, alignment.states)))
    n_states, identity = len(alignment.model.units), np.eye(frames.shape[1])
    counts = np.bincount(states[~is_new], minlength=n_states)
    means = pool(frames[~is_new], states[~is_new], n_states) / np.maximum(counts, 1)[:, None]

    def correction(chosen: Bools) -> Floats:
        chosen = chosen & (counts[states] > 0)
        rows, weight = frames[chosen], is_new.sum() / max(1, chosen.sum())
        errors = means[states[chosen]] - rows
        return np.linalg.solve(weight * rows.T @ rows + _RIDGE * identity, weight * rows.T @ errors)

    return np.linalg.inv(identity + correction(is_new) - correction(~is_new)).astype(np.float32)
