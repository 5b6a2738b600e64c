"""The slow part of training: networks, and Gaussians that withstand poor pictures."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.network import Learner, Network
from lipwise.core.lips.features import Track
from lipwise.core.lips.lip_model import leading, tilted
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.ensemble import Ensemble, centred
from lipwise.core.recognition.gaussian_model import GaussianModel, Sums, deltas
from lipwise.core.recognition.units import N_PLAIN, N_SILENT, Units
from lipwise.core.training.alignment import Alignment
from lipwise.core.training.recipe import Recipe
from lipwise.core.training.splicing import Splicer
from lipwise.core.visemes.viseme_map import VisemeMap

_PRIOR_BATCHES = 100


class EnsembleLearner:
    """With `earlier`, it goes on from an ensemble that was trained on those units."""

    def __init__(
        self,
        alignment: Alignment,
        viseme_map: VisemeMap,
        recipe: Recipe,
        earlier: tuple[Ensemble, Units] | None = None,
    ) -> None:
        self._alignment, self._recipe, units = alignment, recipe, alignment.model.units
        outputs = np.r_[:N_SILENT, N_PLAIN : len(units)]
        self._output_of = np.zeros(len(units), np.intp)
        self._output_of[outputs] = np.arange(len(outputs))
        visemes = units.tying(alignment.model.completed(viseme_map))
        groupings = units.plain[outputs], visemes[outputs] + N_PLAIN
        self._tying = _tying(units.plain[outputs], visemes[outputs], visemes[:N_PLAIN])

        self._columns, self._gains = leading(*recipe.streams), tilted(recipe.streams, recipe.tilt)
        design, networks = recipe.design, list[Network]()
        if earlier:
            self._columns, self._gains = earlier[0].columns, earlier[0].gains
            mixing = _inheritance(*earlier, units)
            networks = [network.with_outputs(mixing) for network in earlier[0].networks]
            design = replace(design, width=len(networks[0].biases[0]))
        self._rngs = [np.random.default_rng(n) for n in range(len(networks) or recipe.members)]
        self._learners = [Learner(len(self._gains), groupings, design, rng) for rng in self._rngs]
        for learner, network in zip(self._learners, networks, strict=False):
            learner.resume(network)

    def learn(
        self, altered: Sequence[Sequence[Track]], odds: Floats, steps: int, report: Report
    ) -> list[Ensemble]:
        """Each network alone, after learning from each example as often as its row of `odds` says.

        `altered` has more tracks of each example.
        """
        copies, done = self._copies(altered), itertools.count(1)
        odds = np.broadcast_to(odds, (len(self._learners), len(altered)))

        def train(member: int) -> Ensemble:
            splicer = Splicer(self._alignment, copies, odds[member], self._recipe.variation)
            spliced, learner = splicer.batches(self._rngs[member]), self._learners[member]
            batches = ((frames * self._gains, self._output_of[s]) for frames, s in spliced)
            ahead = list(itertools.islice(batches, _PRIOR_BATCHES))
            seen, size = np.concatenate([states for _, states in ahead]), len(self._tying)
            counts = np.bincount(seen, minlength=size) + len(seen) / size / 50
            prior = (counts / counts.sum()).astype(np.float32)
            for _ in learner.learn(itertools.chain(ahead, batches), prior, steps):
                if (step := next(done)) % 20 == 0:
                    report(Progress("Refining", step / len(odds) / steps))
            shared = self._columns, self._gains, self._tying, self._recipe.gaussian_weight
            return Ensemble((learner.network(),), np.log(prior), *shared)

        return list(in_parallel(train, range(len(odds))))

    def _copies(self, altered: Sequence[Sequence[Track]]) -> Floats:
        """`(copies, frames, inputs)`. An example with fewer tracks than the rest repeats them."""
        alignment, count, parts = self._alignment, 1 + max(map(len, altered)), []
        for example, states, tracks in zip(
            alignment.examples, alignment.states, altered, strict=True
        ):
            versions = (*(track.at(example.times) for track in tracks), example.frames)
            rows = [centred(frames[:, self._columns], states >= N_SILENT) for frames in versions]
            parts.append([rows[-1], *(rows[n % len(tracks)] for n in range(count - 1))])
        return np.concatenate(parts, axis=1)


def joined(members: Sequence[Ensemble]) -> Ensemble:
    networks = tuple(network for member in members for network in member.networks)
    log_priors = np.mean([member.log_priors for member in members], 0)
    return replace(members[0], networks=networks, log_priors=log_priors)


def hardened(alignment: Alignment, altered: Sequence[Sequence[Track]]) -> GaussianModel:
    """Gaussians that have also seen an altered and a compressed copy of each take."""
    rows, states = list(alignment.rows), list(alignment.states)
    for example, own, tracks in zip(alignment.examples, alignment.states, altered, strict=True):
        rows += [deltas(track.at(example.times), alignment.size.columns) for track in tracks[:2]]
        states += [own] * len(tracks[:2])
    units = alignment.model.units
    sums = Sums.of(np.vstack(rows), np.concatenate(states), units)
    model = GaussianModel.fit(units, alignment.size, sums, rows, states)
    # Copies are no new evidence.
    return replace(model, statistics=model.statistics * len(alignment.rows) / len(rows))


def _tying(output_plain: Ints, output_viseme: Ints, plain_viseme: Ints) -> Floats:
    """For each plain state: its copies in recorded words, or else its viseme's, or else all."""
    tying = output_plain[:, None] == np.arange(N_PLAIN)
    for wider in (output_viseme[:, None] == plain_viseme, output_plain[:, None] >= N_SILENT):
        tying = np.where(tying.any(0), tying, wider)
    return np.asarray(tying, np.float32)


def _inheritance(ensemble: Ensemble, old: Units, new: Units) -> Floats:
    """`(old outputs, new outputs)`. A new word starts as the mean of those with its sounds."""
    own = np.eye(len(ensemble.tying), dtype=np.float32)
    by_state = np.hstack([ensemble.tying / ensemble.tying.sum(0), own[:, N_SILENT:]])
    states = [*range(N_SILENT), *(state for word in new.words for state in old.states_of(word))]
    return np.asarray(by_state[:, states])
