"""Altered copies of the takes, from which refinement learns what to ignore."""

from collections.abc import Sequence

import numpy as np

from lipwise.core.face.take import Take
from lipwise.core.lips.alteration import altered
from lipwise.core.lips.features import Track
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report
from lipwise.core.training.tune_up import TuneUp

# Copies are of three kinds in turn. The first is the plainest.
KINDS, _COMPRESSED = 3, 1


def altered_copies(
    takes: Sequence[Take],
    numbers: Sequence[Sequence[int]],
    lips: LipModel,
    tune_up: TuneUp | None,
    smiles: float,
    report: Report,
) -> list[list[Track]]:
    """For each take, the copies with its `numbers`. A number always gives the same copy."""

    def copy(index: int, number: int) -> Track:
        rng, kind = np.random.default_rng([index, number]), number % KINDS

        def track(take: Take) -> Track:
            return lips.project(altered(take, rng, compressed=kind == _COMPRESSED, smiles=smiles))

        # The compressed ones keep their look, in case the old seat comes back.
        if tune_up is None or tune_up.latest[index] or kind == _COMPRESSED:
            return track(takes[index])
        today = track(tune_up.look.applied(takes[index])) if kind else tune_up.tracks[index]
        return tune_up.noisy(today, rng)

    def copies(index: int) -> list[Track]:
        report(Progress("Refining", index / len(takes)))
        return [copy(index, number) for number in numbers[index]]

    return list(in_parallel(copies, range(len(takes))))
