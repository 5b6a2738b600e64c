"""Bear & Harvey's comparison of maps (§3.4, §4.3 and §5), on one speaker or several."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipwise.core.aliases import Floats, Ints
from lipwise.core.parallel import IMPORTING
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.archive import pack, unpack
from lipwise.core.speakers.speaker import MODEL_VERSION, Speaker
from lipwise.core.studies.map_bench import BenchFold, bench_folds
from lipwise.core.training.folds import FOLDS
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.published import all_pairings, consonant_maps, vowel_maps
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map

_FILE = "study.npz"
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


def study_of(speaker: Speaker, model: Model, report: Report = ignore) -> MapStudy:
    return kept_study(speaker, model) or run_study(speaker, model, report)


def kept_study(speaker: Speaker, model: Model) -> MapStudy | None:
    study = unpack(speaker.folder.read(_FILE), MapStudy, MODEL_VERSION)
    return study if study and study.key == _key(speaker, model) else None


def run_study(speaker: Speaker, model: Model, report: Report = ignore) -> MapStudy:
    """Every map on the same folds. The study so far is reported after each fold, and then kept."""
    report(Progress("Comparing maps", 0.0))
    key = _key(speaker, model)
    fixed = [*all_pairings(), phoneme_map(), *speaker.own_maps().values()]
    names = (*(each.name for each in fixed), MINE, *BEAR_NAMES)
    errors, compression = [], []
    right, recognised = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for fold in bench_folds(speaker.tracked_takes(model), model.vocabulary):
        maps = [*fixed, *fold.own_maps.values()]
        errors.append([fold.errors(each) for each in maps])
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
            speaker.name, key, names, np.mean(compression, 0), np.array(errors), precisions
        )
        report(Progress("Comparing maps", len(errors) / FOLDS, study))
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


def _key(speaker: Speaker, model: Model) -> str:
    maps = [each.to_json() for each in speaker.own_maps().values()]
    facts = [speaker.name, model.takes, speaker.take_ids(), model.vocabulary.to_json(), maps]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
