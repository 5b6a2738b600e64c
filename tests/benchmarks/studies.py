"""The three papers' studies, on s1."""

import tempfile
from pathlib import Path

import numpy as np

from lipwise.app.figures.consonants import findings
from lipwise.app.figures.language import error_table
from lipwise.core.progress import ignore
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.studies.consonants import study_consonants
from lipwise.core.studies.language import simulation
from lipwise.core.studies.language.identifier import evaluate
from lipwise.core.studies.language.passages import read_passages
from lipwise.core.studies.language.visemes import visemes_of_texts
from lipwise.core.studies.map_bench import bench_folds, cross_validated
from lipwise.core.studies.map_study import critical_difference, run_study, standard_error
from lipwise.core.tables import read_text
from lipwise.core.visemes.bear import BEAR_NAMES
from lipwise.core.visemes.published import all_pairings, consonant_maps, pairing, vowel_maps
from tests import grid
from tests.benchmarks import cache
from tests.benchmarks.speed import timed

_CHECKED = ("lee+lee", "woodward+disney", "hazen+hazen", "jeffers+jeffers", "nichie+montgomery")


def _speaker(size):
    speaker = Speaker.guest(Profile("s1", grid.VOCABULARY))
    speaker.update(add=cache.recordings(grid.rows(f"s1-enrol-{size}")))
    return speaker, cache.model(size)


def _rows(table):
    yield table.header[0], " | ".join(table.header[1:])
    yield from ((first, " | ".join(rest)) for first, *rest in table.rows)


def maps(test):
    for size in (50, 200):
        speaker, model = _speaker(size)
        seconds, study = timed(lambda: run_study(speaker, model))  # noqa: B023
        yield f"The whole study, {size} takes", f"{seconds:.0f} s"
    rates, spread = study.overall(), standard_error(study.rates())
    order = np.argsort(-rates[:120], kind="stable")
    named = map(study.names.index, ("phonemes", "mine", *BEAR_NAMES, *_CHECKED[:2]))
    for index in (*named, order[0], order[-1]):
        place = f", {order.tolist().index(index) + 1} of 120" if index < 120 else ""
        yield study.names[index], f"{rates[index]:.1%} ± {100 * spread[index]:.1f}{place}"
    sizes = [len(each.visemes) for each in all_pairings()]
    count = len(model.personal.classes)
    rival = max((i for i in range(120) if sizes[i] <= count), key=rates.__getitem__)
    yield f"The best pairing of at most {count} visemes, as mine has", study.names[rival]
    for names, scores in (
        (consonant_maps(), study.grid().mean(2)),
        (vowel_maps(), study.grid().mean(1)),
    ):
        ranks, gap = critical_difference(scores)
        ranked = sorted(zip(scores.mean(0), ranks, names, strict=True), reverse=True)
        yield (
            f"Mean (rank); critical difference {gap:.1f}",
            ", ".join(f"{n} {m:.1%} ({r:.1f})" for m, r, n in ranked),
        )


def full_training(test):
    speaker, model = _speaker(200)
    takes = speaker.tracked_takes(model)
    shared = list(bench_folds(takes, grid.VOCABULARY))
    for viseme_map in (pairing(*name.split("+")) for name in _CHECKED):
        own = list(bench_folds(takes, grid.VOCABULARY, own_start=viseme_map))
        rates = (cross_validated(folds, viseme_map).correctness for folds in (shared, own))
        yield (
            f"{viseme_map.name}: shared alignment; its own flat start",
            "; ".join(map("{:.1%}".format, rates)),
        )


def consonants(test):
    speaker, model = _speaker(650)
    seconds, study = timed(lambda: study_consonants("s1", speaker.tracked_takes(model)))
    yield "The study, 650 takes", f"{seconds:.0f} s"
    yield from ((first, " | ".join(rest)) for first, *rest in study.table()[1])
    yield "Findings", " ".join(findings(study))


def simulated_languages(test):
    texts = {
        code: visemes_of_texts([read_text(grid.GRID.parent / f"udhr/{code}.txt")], code)[0]
        for code in ("en", "fr")
    }
    found = simulation.simulate(
        texts, simulation.viseme_confusions(Store().demo().stored_model().confusions)
    )
    yield from _rows(
        error_table("Visemes right", list(map("{:.0%}".format, found.accuracies)), found.errors)
    )


def two_ways(test):
    with tempfile.TemporaryDirectory() as folder:
        found = evaluate(read_passages(grid.two_ways(test, Path(folder)), grid.fail, ignore))
    yield from _rows(error_table("Held out", [found.held_out], found.errors.sum(0)[None]))
    yield (
        "Viseme correctness; accuracy",
        f"{found.visemes.correctness:.1%}; {found.visemes.accuracy:.1%}",
    )
    yield "Visemes changed by the weights", f"{found.changed_by_weights:.2%}"


MEASURES = (maps, full_training, consonants, simulated_languages, two_ways)
