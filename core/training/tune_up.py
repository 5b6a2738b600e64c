"""A tune-up: the latest sitting's takes are a few among many, and only they look like today.

So the earlier takes are redrawn with today's look, and given the noise that today's have.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from lipwise.core.aliases import Bools, Floats, Ints
from lipwise.core.hmm.gaussians import pool
from lipwise.core.lips.alteration import wander
from lipwise.core.lips.features import Track
from lipwise.core.lips.lip_model import LipModel
from lipwise.core.lips.look import Look
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.ensemble import centred
from lipwise.core.recognition.units import N_SILENT
from lipwise.core.training.alignment import Alignment
from lipwise.core.training.recording import NO_SITTING, Recording

# A sitting with more of the takes than this speaks for itself.
_LATEST_SHARE, _MAX_WEIGHT = 0.3, 3.0
# A few takes give a rough covariance, so only this share of its correlations is believed.
_CORRELATED = 0.7


@dataclass(frozen=True, eq=False)
class TuneUp:
    latest: Bools
    look: Look  # from the earlier takes to the latest
    tracks: Sequence[Track]  # of each take, with that look
    noise: Floats  # turns independent noise into what the latest have beyond the earlier

    @classmethod
    def of(
        cls,
        recordings: Sequence[Recording],
        lips: LipModel,
        alignment: Alignment,
        report: Report = ignore,
    ) -> TuneUp | None:
        sittings = np.array([recording.sitting for recording in recordings])
        latest = (sittings == sittings.max()) & (sittings != NO_SITTING)
        if not 0 < latest.mean() < _LATEST_SHARE:
            return None
        look = Look.between(
            *([each.take for each in compress(recordings, some)] for some in (~latest, latest))
        )

        def as_of_today(index: int) -> Track:
            report(Progress("Refining", 0.0))
            take = recordings[index].take
            return lips.project(take if latest[index] else look.applied(take))

        tracks = list(in_parallel(as_of_today, range(len(recordings))))
        aligned = zip(tracks, alignment.examples, alignment.states, strict=True)
        frames = np.vstack([centred(t.at(e.times), own >= N_SILENT) for t, e, own in aligned])
        states = np.concatenate(alignment.states)
        is_new = np.repeat(latest, list(map(len, alignment.states)))
        speech = states >= N_SILENT
        noise = added_noise(frames[speech], states[speech], is_new[speech])
        return cls(latest, look, tracks, noise)

    def weights(self) -> Floats:
        """`(takes,)`: how often to learn from each."""
        wanted = _LATEST_SHARE / (1 - _LATEST_SHARE) * (~self.latest).sum() / self.latest.sum()
        return np.where(self.latest, min(wanted, _MAX_WEIGHT), 1.0)

    def noisy(self, track: Track, rng: np.random.Generator) -> Track:
        return Track(
            track.times, track.parameters + wander(len(track), len(self.noise), rng) @ self.noise
        )


def added_noise(frames: Floats, states: Ints, is_new: Bools) -> Floats:
    """`(n, n)`: a square root of how much more the new `(T, n)` frames vary than the rest.

    Each frame is compared with the mean of the other earlier frames in its state.
    """
    counts = np.bincount(states[~is_new], minlength=states.max() + 1)
    others = (counts[states] - ~is_new)[:, None]
    sums = pool(frames[~is_new], states[~is_new], len(counts))[states] - frames * ~is_new[:, None]
    errors, known = frames - sums / np.maximum(others, 1), others[:, 0] > 0
    new, old = errors[is_new & known], errors[~is_new & known]
    excess = new.T @ new / max(1, len(new)) - old.T @ old / max(1, len(old))
    excess = _CORRELATED * excess + (1 - _CORRELATED) * np.diag(excess.diagonal())
    variances, axes = np.linalg.eigh(excess * bool(len(new) and len(old)))
    return np.asarray((axes * np.sqrt(variances.clip(0))).T, np.float32)
