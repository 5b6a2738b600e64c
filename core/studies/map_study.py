"""Bear & Harvey's comparison of maps (§3.4, §4.3 and §5), on one speaker or several."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.errors import InputError
from lipwise.core.parallel import IMPORTING
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.scoring import word_errors
from lipwise.core.speakers.archive import pack, unpack
from lipwise.core.speakers.speaker import MODEL_VERSION, Speaker
from lipwise.core.studies.across import KINDS, POOLED, borrowed_name
from lipwise.core.studies.map_bench import BenchFold, bench_folds
from lipwise.core.training.folds import FOLDS
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.published import all_pairings, consonant_maps, vowel_maps
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map

_FILE = "study.npz"
MAX_FOLDS = 200
_COUNTS = ("words", "substitutions", "deletions", "insertions")
PAPER_MAPS = BEAR_NAMES[:4]


@dataclass(frozen=True)
class VisemePrecision:
    """Pr{v|v̂}: how often a viseme was being said when it was recognised."""

    map_name: str
    phonemes: tuple[str, ...]
    right: int
    recognised: int


@dataclass(frozen=True, eq=False)
class MapStudy:
    """The 120 pairings come first, by consonant map and then by vowel map."""

    speaker: str
    key: str  # changes with the takes, the vocabulary and the user's maps
    names: tuple[str, ...]
    compression: Floats
    errors: Ints  # (folds, maps, the fields of WordErrors)
    precisions: tuple[VisemePrecision, ...] = ()
    # For each fold and each of its takes: what was said, and then what each map read.
    readings: tuple[tuple[tuple[str, ...], ...], ...] = ()

    def rates(self, *, insertions: bool = False) -> Floats:
        """Correctness or, with insertions, accuracy (equations 5 and 6), as (folds, maps)."""
        wrong = self.errors[..., 1 : 3 + insertions].sum(-1)
        return np.asarray(1 - wrong / self.errors[..., 0])

    def overall(self, *, insertions: bool = False) -> Floats:
        """`(maps,)`: `rates` over all the folds."""
        weights = self.errors[..., 0]
        return np.asarray(np.average(self.rates(insertions=insertions), 0, weights))

    @property
    def correctness(self) -> dict[str, float]:
        """Each map's share of words right, the best first."""
        return dict(
            sorted(zip(self.names, self.overall().tolist(), strict=True), key=lambda p: -p[1])
        )

    def grid(self) -> Floats:
        """Correctness as (folds, consonant maps, vowel maps)."""
        shape = len(consonant_maps()), len(vowel_maps())
        return self.rates()[:, : shape[0] * shape[1]].reshape(-1, *shape)

    def best_published(self) -> int:
        return int(self.overall()[: self.grid()[0].size].argmax())


def standard_error(by_fold: Floats) -> Floats:
    """From `(folds, ...)` to `(...)`."""
    return np.asarray(by_fold.std(0) / np.sqrt(max(1, len(by_fold) - 1)))


def critical_difference(scores: Floats) -> tuple[Floats, float]:
    """Mean ranks of (blocks, maps) scores, and the least gap that matters at p = 0.05.

    This is Nemenyi's test, as Demšar (2006) draws it. Rank 1 is the best.
    """
    with IMPORTING:
        from scipy.stats import rankdata, studentized_range

    blocks, count = scores.shape
    quantile = studentized_range.ppf(0.95, count, np.inf) / np.sqrt(2)
    ranks = rankdata(-scores.round(9), axis=1).mean(0)
    return ranks, float(quantile * np.sqrt(count * (count + 1) / (6 * blocks)))


def combined(studies: Sequence[MapStudy]) -> MapStudy:
    """All the speakers' folds together, for the maps that they all have."""
    if len(studies) == 1:
        return studies[0]
    names = tuple(name for name in studies[0].names if all(name in s.names for s in studies))
    places = [[study.names.index(name) for name in names] for study in studies]
    pairs = list(zip(studies, places, strict=True))
    compression = np.mean([study.compression[kept] for study, kept in pairs], 0)
    errors = np.concatenate([study.errors[:, kept] for study, kept in pairs])
    return MapStudy(", ".join(study.speaker for study in studies), "", names, compression, errors)


def table(study: MapStudy) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each map, the most correct first."""
    columns = {
        "correctness": study.overall(),
        "correctness_se": standard_error(study.rates()),
        "accuracy": study.overall(insertions=True),
        "accuracy_se": standard_error(study.rates(insertions=True)),
        "compression_factor": study.compression,
    }
    rows: list[list[object]] = [
        [study.names[i], *(round(float(column[i]), 4) for column in columns.values())]
        for i in np.argsort(-study.overall(), kind="stable")
    ]
    return ["map", *columns], rows


def by_fold(studies: Sequence[MapStudy]) -> Iterator[list[object]]:
    """A header, and then rows."""
    yield ["speaker", "fold", "map", *_COUNTS, "correctness", "accuracy"]
    for study in studies:
        rates = np.dstack([study.rates(), study.rates(insertions=True)]).round(4)
        for fold, place in np.ndindex(rates.shape[:2]):
            facts = [*study.errors[fold, place].tolist(), *rates[fold, place].tolist()]
            yield [study.speaker, fold + 1, study.names[place], *facts]


def by_utterance(studies: Sequence[MapStudy]) -> Iterator[list[object]]:
    """A header, and then rows."""
    yield ["speaker", "fold", "utterance", "map", "said", "read", *_COUNTS]
    for study in studies:
        takes = ((fold, take) for fold, each in enumerate(study.readings, 1) for take in each)
        for number, (fold, (said, *texts)) in enumerate(takes, 1):
            for name, read in zip(study.names, texts, strict=True):
                errors = astuple(word_errors(said.split(), read.split()))
                yield [study.speaker, fold, number, name, said, read, *errors]


def across(studies: Sequence[MapStudy]) -> tuple[list[str], list[list[object]]]:
    """Each speaker's correctness with each speaker's map. Their own is made anew in each fold."""
    owners = [*(study.speaker for study in studies), POOLED]
    rows: list[list[object]] = []
    for kind in KINDS:
        for study in studies:
            names = [
                kind if each == study.speaker else borrowed_name(kind, each) for each in owners
            ]
            rows.append([kind, study.speaker, *(round(study.correctness[n], 4) for n in names)])
    return ["map", "speaker", *(f"map of {owner}" for owner in owners)], rows


def study_of(
    speaker: Speaker,
    model: Model,
    report: Report = ignore,
    folds: int = FOLDS,
    more: Sequence[VisemeMap] = (),
) -> MapStudy:
    """It is kept until the takes or the maps change."""
    study = unpack(speaker.folder.read(_FILE), MapStudy, MODEL_VERSION)
    is_current = study and study.key == _key(speaker, model, folds, more)
    return study if study and is_current else run_study(speaker, model, report, folds, more)


def run_study(
    speaker: Speaker,
    model: Model,
    report: Report = ignore,
    folds: int = FOLDS,
    more: Sequence[VisemeMap] = (),
) -> MapStudy:
    """Every map on the same folds. The study so far is reported after each fold, and then kept."""
    if not 2 <= folds <= MAX_FOLDS:
        raise InputError(f"{folds} folds cannot be used. Give 2 to {MAX_FOLDS}.")
    report(Progress("Comparing maps", 0.0))
    key = _key(speaker, model, folds, more)
    fixed = [*all_pairings(), phoneme_map(), *speaker.own_maps().values()]
    for each in more:
        if each not in (*fixed, *model.maps.values()):
            taken = each.name in (*model.maps, *(other.name for other in fixed))
            fixed.append(VisemeMap(each.name + " (file)" * taken, each.visemes))
    names = (*(each.name for each in fixed), MINE, *BEAR_NAMES)
    errors, compression, readings = [], [], []
    right, recognised = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for fold in bench_folds(speaker.tracked_takes(model), model.vocabulary, folds):
        maps = [*fixed, *fold.own_maps.values()]
        read = list(map(fold.read, maps))
        errors.append(list(map(fold.errors, read)))
        readings.append(tuple(tuple(map(" ".join, t)) for t in zip(fold.said, *read, strict=True)))
        compression.append([each.compression_factor for each in maps])
        for name in PAPER_MAPS:
            for label, was_right in _in_labels_of(model.maps[name], fold):
                recognised[name, label] += 1
                right[name, label] += was_right
        precisions = tuple(
            VisemePrecision(name, model.maps[name].visemes[label], right[name, label], count)
            for (name, label), count in recognised.items()
        )
        study = MapStudy(
            speaker.name,
            key,
            names,
            np.mean(compression, 0),
            np.array(errors),
            precisions,
            tuple(readings),
        )
        report(Progress("Comparing maps", len(errors) / folds, study))
    speaker.folder.write({_FILE: pack(study, MODEL_VERSION)})
    return study


def _in_labels_of(shown: VisemeMap, fold: BenchFold) -> list[tuple[str, bool]]:
    """A fold recognises with its own Bear map. Each class is filed under the one most like it."""
    own = fold.own_maps[shown.name]
    overlaps = {
        label: Counter(v for v in shown.transcribe(members) if v in shown.visemes).most_common(1)
        for label, members in own.visemes.items()
    }
    found = fold.recognised_visemes(own)
    return [(overlaps[label][0][0], right) for label, right in found if overlaps.get(label)]


def _key(speaker: Speaker, model: Model, folds: int, more: Sequence[VisemeMap]) -> str:
    maps = [folds, *(each.to_json() for each in (*speaker.own_maps().values(), *more))]
    facts = [speaker.name, model.takes, speaker.take_ids(), model.vocabulary.to_json(), maps]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
