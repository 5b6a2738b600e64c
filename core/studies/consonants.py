"""Consonant confusions from nine physical measures (the AVSP 2005 paper, §2.2 to §2.4)."""

import tomllib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.errors import InputError
from lipwise.core.lips.features import Track
from lipwise.core.parallel import IMPORTING, in_parallel
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.segments import LABELS, phoneme_middles
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.training.alignment import align, examples_of
from lipwise.core.visemes.published import vowel_maps
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.phonemes import CONSONANTS

UNITS = ("Consonants", "Kricos", "Jiang")
MACHINES = ("Machine A", "Machine B")
LEAST_SAMPLES = 12
CORRECT_ENOUGH = 0.75
_FOLDS = 5
_MOST_COMPONENTS = 6
# In standard deviations squared. Some measures are sums of others, so covariances need it.
_RIDGE = 0.001


@cache
def paper() -> dict[str, Any]:
    return tomllib.loads(
        (files("lipwise.resources") / "studies/consonants.toml").read_text("utf-8")
    )


@dataclass(frozen=True, eq=False)
class ConsonantStudy:
    speaker: str
    consonants: tuple[str, ...]
    too_few: dict[str, int]  # the consonants left out, and their samples
    components: tuple[int, ...]
    # True by recognised: tested on the training samples, and on held-out takes.
    counts: dict[str, Ints]

    def classes(self, unit: str) -> list[tuple[str, ...]]:
        listed = paper()["visemes"].get(unit, self.consonants)
        found = (tuple(c for c in members.split() if c in self.consonants) for members in listed)
        return [members for members in found if members]

    def pooled(self, machine: str, classes: Sequence[Sequence[str]]) -> Floats:
        """`(classes, classes)`: Pr(recognised class | true class)."""
        member = np.array([[c in members for c in self.consonants] for members in classes], float)
        counts = member @ self.counts[machine] @ member.T
        return np.asarray(counts / counts.sum(1, keepdims=True))

    def correct(self, machine: str, unit: str) -> Floats:
        return self.pooled(machine, self.classes(unit)).diagonal()

    def entropy(self, machine: str, unit: str) -> Floats:
        return identification_entropy(self.pooled(machine, self.classes(unit)))

    def tree(self) -> Floats:
        """Average linkage of the held-out confusions, in SciPy's form."""
        with IMPORTING:
            from scipy.cluster.hierarchy import linkage

        rates = self.pooled(MACHINES[1], self.classes(UNITS[0]))
        likeness = (rates + rates.T)[np.triu_indices(len(rates), 1)] / 2
        return np.asarray(linkage(likeness.max() - likeness + 0.01, "average"))

    def clusters(self) -> list[tuple[str, ...]]:
        """The lowest cut of the tree at which every cluster is 75% correct."""
        nodes: dict[int, tuple[str, ...]] = {i: (c,) for i, c in enumerate(self.consonants)}
        for step, (first, second) in enumerate(self.tree()[:, :2].astype(int)):
            if self.pooled(MACHINES[1], list(nodes.values())).diagonal().min() >= CORRECT_ENOUGH:
                break
            nodes[len(self.consonants) + step] = nodes.pop(first) + nodes.pop(second)
        return list(nodes.values())

    def as_map(self) -> VisemeMap:
        """The clusters, with Lee's vowels."""
        return VisemeMap.from_classes(
            "75% clusters", [*self.clusters(), *vowel_maps()["lee"].classes]
        )

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The paper's Tables 2 and 3, with the speaker's rows above theirs."""
        rows = [
            (
                f"{self.speaker}, {machine.replace('M', 'm')}",
                [self.correct(machine, unit).mean() for unit in UNITS],
                [self.entropy(machine, unit).mean() for unit in UNITS],
            )
            for machine in MACHINES
        ]
        for who, correct in paper()["correct"].items():
            rows.append((f"Paper, {who[0].lower()}{who[1:]}", correct, paper()["entropy"][who]))
        header = ["", *(f"{unit}: {what}" for what in ("correct", "bits") for unit in UNITS)]
        return header, [
            [who, *map("{:.0%}".format, a), *map("{:.2f}".format, b)] for who, a, b in rows
        ]


def identification_entropy(rates: Floats) -> Floats:
    """Equation 4, in bits, for each row."""
    return np.asarray(-(rates * np.log2(np.where(rates > 0, rates, 1))).sum(1))


def study_consonants(
    speaker: str, takes: Sequence[TrackedTake], report: Report = ignore
) -> ConsonantStudy:
    samples, labels, take_of = _samples(takes, report)
    totals = {c: int((labels == LABELS.index(c)).sum()) for c in CONSONANTS}
    consonants = tuple(c for c in CONSONANTS if totals[c] >= LEAST_SAMPLES)
    if len(consonants) < 2:
        raise InputError(
            f"{speaker!r} has fewer than two consonants with {LEAST_SAMPLES} samples. Record more."
        )
    truth = np.array(
        [consonants.index(LABELS[i]) if LABELS[i] in consonants else -1 for i in labels]
    )
    samples, folds, truth = samples[truth >= 0], take_of[truth >= 0] % _FOLDS, truth[truth >= 0]

    def machine(fold: int) -> tuple[Ints, tuple[int, ...]]:
        """Fold -1 holds nothing out, and tests on everything."""
        report(Progress("Fitting mixtures", 0.5 + (fold + 1) / (2 * _FOLDS + 2)))
        trained, tested = folds != fold, (folds == fold) | (fold < 0)
        centre, spread = samples[trained].mean(0), samples[trained].std(0) + 1e-9
        scaled, sizes = (samples - centre) / spread, []
        scores = np.full((tested.sum(), len(consonants)), -np.inf)
        for index in range(len(consonants) if tested.any() else 0):
            if len(own := scaled[trained & (truth == index)]) > 1:
                mixture = _fit_mixture(own)
                # Equations 2 and 3: the likelihood, times how often the consonant occurs.
                scores[:, index] = mixture.score_samples(scaled[tested]) + np.log(len(own))
                sizes.append(mixture.n_components)
        counts = np.zeros((len(consonants), len(consonants)), np.int64)
        np.add.at(counts, (truth[tested], scores.argmax(1)), 1)
        return counts, tuple(sizes)

    with warnings.catch_warnings(action="ignore"):
        (seen, components), *held_out = in_parallel(machine, range(-1, _FOLDS))
    counts = dict(zip(MACHINES, (seen, np.sum([each for each, _ in held_out], 0)), strict=True))
    too_few = {c: total for c, total in totals.items() if c not in consonants}
    return ConsonantStudy(speaker, consonants, too_few, components, counts)


def _samples(takes: Sequence[TrackedTake], report: Report) -> tuple[Floats, Ints, Ints]:
    """The measures at the middle of every phoneme, its place in LABELS, and its take."""
    examples = examples_of([take.transcript for take in takes], [take.track for take in takes])
    kept = [i for i, example in enumerate(examples) if example.is_long_enough()]
    alignment = align(
        [examples[i] for i in kept],
        report=lambda step: report(Progress(step.stage, step.fraction / 2)),
    )
    found = []
    for index, states in zip(kept, alignment.states, strict=True):
        labels, middles = phoneme_middles(states, alignment.model.units)
        measures = Track(takes[index].track.times, takes[index].measures)
        found.append(
            (measures.at(examples[index].times[middles]), labels, np.full(len(labels), index))
        )
    samples, labels, indices = map(np.concatenate, zip(*found, strict=True))
    return samples.astype(np.float64), labels, indices


def _fit_mixture(samples: Floats) -> Any:
    """More components for as long as the Bayesian information criterion improves."""
    with IMPORTING:
        from sklearn.mixture import GaussianMixture

    best = None
    for size in range(1, max(1, min(_MOST_COMPONENTS, len(samples) // LEAST_SAMPLES)) + 1):
        mixture = GaussianMixture(
            size, reg_covar=_RIDGE, tol=0.01, init_params="k-means++", random_state=0
        ).fit(samples)
        if best is not None and mixture.bic(samples) >= best.bic(samples):
            break
        best = mixture
    return best
