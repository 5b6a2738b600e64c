"""Choosing the takes that serve as templates, and the view of them that is steadiest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lipwise.core.aliases import Floats
from lipwise.core.lips.features import Track
from lipwise.core.parallel import IMPORTING
from lipwise.core.recognition.templates import (
    FINE,
    KEPT,
    N_STEADY,
    STEADY,
    STEP,
    Template,
    Templates,
    spoken_frames,
    wide_deltas,
)
from lipwise.core.recognition.units import N_SILENT
from lipwise.core.training.alignment import Alignment


def templates_of(alignment: Alignment, copies: Sequence[tuple[int, Floats]]) -> Templates:
    """`copies` are the indices of some examples, each with the frames of an altered copy."""
    return chosen_templates(alignment, _steadiest(alignment, copies))


def chosen_templates(alignment: Alignment, steady: Floats) -> Templates:
    """Enough examples for each word and each repeated sentence, the newest first."""
    empty = Templates(steady)
    repeats = Counter(example.transcript for example in alignment.examples)
    counts, kept = Counter[object](), []
    for index, example in reversed(list(enumerate(alignment.examples))):
        transcript = example.transcript
        keys = [*transcript, *[transcript] * (repeats[transcript] > 1)]
        if min(counts[key] for key in keys) < KEPT:
            counts.update(keys)
            kept.append(_template(empty, alignment, index, example.frames))
    return replace(empty, templates=tuple(kept))


def redrawn(templates: Templates, alignment: Alignment, tracks: Sequence[Track]) -> Templates:
    """The same takes, from another track of each example."""
    made = tuple(
        _template(templates, alignment, i, tracks[i].at(alignment.examples[i].times))
        for i in (each.example for each in templates.templates)
    )
    return replace(templates, templates=made)


def _template(views: Templates, alignment: Alignment, index: int, frames: Floats) -> Template:
    at, starts = spoken_frames(alignment.spans[index], len(frames))
    rows = np.hstack([views.directions(frames, at, view) for view in (STEADY, FINE)])
    # Coarse steps lose nothing, and the stored model packs to a third of the size.
    return Template(index, alignment.examples[index].transcript, np.round(256 * rows) / 256, starts)


def _steadiest(alignment: Alignment, copies: Sequence[tuple[int, Floats]]) -> Floats:
    """The directions in which speech moves most for each unit of a poor picture's error."""
    with IMPORTING:
        from scipy.linalg import eigh

    moved, erred = [], []
    for index, frames in copies:
        at = np.flatnonzero(alignment.states[index] >= N_SILENT)[::STEP].copy()
        moved.append(wide_deltas(alignment.examples[index].frames, at))
        erred.append(wide_deltas(frames, at) - moved[-1])
    signal, noise = (rows.T @ rows / len(rows) for rows in (np.vstack(moved), np.vstack(erred)))
    noise += (noise.diagonal().mean() + 1e-6) * np.eye(len(noise))
    _, vectors = eigh(signal, noise, subset_by_index=(len(noise) - N_STEADY, len(noise) - 1))
    return np.asarray(vectors, np.float32)
