"""Loading the libraries and compiling the kernels of training before anyone is waiting."""

import numpy as np

from lipwise.core.face.landmarks import N_LANDMARKS
from lipwise.core.face.patch import CENTRE, PATCH_SHAPE
from lipwise.core.face.take import Take
from lipwise.core.progress import Cancelled, Progress, Report, ignore
from lipwise.core.recognition.units import transcript_of
from lipwise.core.training.recording import Recording
from lipwise.core.training.trainer import refine, train
from lipwise.core.vocabulary.building import load_vocabulary

_FRAMES = 20


def warm_up_training(report: Report = ignore) -> None:
    """Train on a few takes of noise, as far as the networks' first steps."""
    rng, digits = np.random.default_rng(0), load_vocabulary("digits")
    face = rng.normal([*CENTRE, 0], 8, (N_LANDMARKS, 3))

    def noise(word: str) -> Recording:
        landmarks = (face + rng.normal(0, 0.5, (_FRAMES, N_LANDMARKS, 3))).astype(np.float32)
        placements = np.tile(np.eye(2, 3, dtype=np.float32), (_FRAMES, 1, 1))
        patches = rng.integers(256, size=(_FRAMES, *PATCH_SHAPE), dtype=np.uint8)
        take = Take(np.arange(_FRAMES) / 25, landmarks, placements, patches)
        return Recording.of(transcript_of([word], digits), take, 0)

    def until_learning(progress: Progress) -> None:
        report(progress)
        if progress.fraction > 0.1:
            raise _Learning

    try:
        refine(train([noise(word) for word in ("one", "two") * 4], digits, report), until_learning)
    except _Learning:
        return


class _Learning(Cancelled):
    pass
