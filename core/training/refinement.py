"""The slow part of training: an ensemble of networks.

Each first learns blind to one fold of the takes, so that it can be tested, and then from them all.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.hmm.network import Design, Learner, Network
from lipwise.core.lips.features import RATE, Track
from lipwise.core.lips.lip_model import leading, tilted
from lipwise.core.parallel import in_parallel
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.ensemble import Ensemble, centred
from lipwise.core.recognition.gaussian_model import GaussianModel, Sums, deltas
from lipwise.core.recognition.units import N_PLAIN, N_SILENT, spellings
from lipwise.core.training.alignment import Alignment
from lipwise.core.training.splicing import Splicer, Variation
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Of appearance, crop and edges, as the speech grows.
_PICTURE_MODES = (12, 20, 24, 28), (16, 32, 40, 48), (16, 32, 40, 40)


@dataclass(frozen=True)
class Recipe:
    members: int
    copies: int  # altered copies of each take
    streams: tuple[int, ...]
    gaussian_weight: float
    steps: int
    design: Design
    variation: Variation
    smiles: float  # the share of the copies that have an expression
    tilt: float
    blind_share: float = 0.55  # of the steps

    @classmethod
    def for_alignment(cls, alignment: Alignment, vocabulary: Vocabulary) -> Recipe:
        """More speech supports larger networks, and needs fewer of them."""
        speech = sum(int((states >= N_SILENT).sum()) for states in alignment.states) / RATE

        # Splicing teaches sentences that were never recorded, and blurs those that were.
        recorded = {spellings(example.transcript) for example in alignment.examples}
        new = np.mean([phrase not in recorded for phrase in vocabulary.phrases] or 1)

        def sized(*values: float) -> float:
            return float(np.interp(np.log(speech), np.log([10, 70, 280, 900]), values))

        return cls(
            members=2 * round(sized(2, 4, 2, 2)),
            copies=round(sized(20, 12, 9, 6)),
            streams=(10, *(round(sized(*modes)) for modes in _PICTURE_MODES)),
            gaussian_weight=sized(0.4, 0.4, 0.25, 0.15),
            steps=round(sized(500, 1400, 4500, 7000)),
            design=Design(
                width=16 * round(sized(4, 5, 9, 12)), decay=sized(0.6, 0.6, 0.2, 0.15), dropout=0.1
            ),
            variation=Variation(
                splice=0.7 * float(new),
                offset=sized(0.8, 0.7, 0.35, 0.25),
                noise=sized(0.4, 0.3, 0.1, 0.05),
            ),
            smiles=sized(0.6, 0.3, 0.15, 0.1),
            tilt=sized(0.5, 0.3, 0.3, 0.3),
        )


def train_ensemble(
    alignment: Alignment,
    altered: Sequence[Sequence[Track]],
    folds: Sequence[Sequence[int]],
    weights: Floats,
    viseme_map: VisemeMap,
    recipe: Recipe,
    report: Report,
) -> tuple[Ensemble, list[Ensemble]]:
    """The ensemble, and for each fold a network blind to it. `altered` has more of each example."""
    units = alignment.model.units
    columns = leading(*recipe.streams)
    gains = tilted(recipe.streams, recipe.tilt)
    copies = np.concatenate(
        [
            [
                centred(frames[:, columns], states >= N_SILENT)
                for frames in (example.frames, *(track.at(example.times) for track in tracks))
            ]
            for example, states, tracks in zip(
                alignment.examples, alignment.states, altered, strict=True
            )
        ],
        axis=1,
    )
    outputs = np.r_[:N_SILENT, N_PLAIN : len(units)]
    output_of = np.zeros(len(units), np.intp)
    output_of[outputs] = np.arange(len(outputs))
    visemes = units.tying(alignment.model.completed(viseme_map))
    groupings = units.plain[outputs], visemes[outputs] + N_PLAIN
    steps = itertools.count(1)

    blind_steps = round(recipe.blind_share * recipe.steps)

    def train(member: int) -> list[tuple[Network, Floats]]:
        rng = np.random.default_rng(member)
        learner = Learner(len(gains), groupings, recipe.design, rng)
        held_out = np.isin(np.arange(len(weights)), folds[member])
        stages = []
        # The takes that were held out then make up for lost time.
        for share, count in ((0.0, blind_steps), (2.0, recipe.steps - blind_steps)):
            odds = weights * np.where(held_out, share, 1.0)
            spliced = Splicer(alignment, copies, odds, recipe.variation).batches(rng)
            batches = ((frames * gains, output_of[states]) for frames, states in spliced)
            seen = np.concatenate([states for _, states in itertools.islice(batches, 100)])
            counts = np.bincount(seen, minlength=len(outputs)) + len(seen) / len(outputs) / 50
            prior = (counts / counts.sum()).astype(np.float32)
            for _ in learner.learn(batches, prior, count):
                if (step := next(steps)) % 20 == 0:
                    report(Progress("Refining", step / len(folds) / recipe.steps))
            stages.append((learner.network(), np.log(prior)))
        return stages

    tying = _tying(units.plain[outputs], visemes[outputs], visemes[:N_PLAIN])

    def ensemble(members: Sequence[tuple[Network, Floats]]) -> Ensemble:
        networks, log_priors = zip(*members, strict=True)
        return Ensemble(
            networks, np.mean(log_priors, 0), columns, gains, tying, recipe.gaussian_weight
        )

    blind, finished = zip(*in_parallel(train, range(len(folds))), strict=True)
    return ensemble(finished), [ensemble([member]) for member in blind]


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
