"""Word error through the streaming reader, in the studio and out of it."""

from dataclasses import replace

from lipwise.core.recognition.recogniser import Recogniser
from tests import grid
from tests.benchmarks import cache, kaldi
from tests.conditions import CONDITIONS

SEVERAL = "Several at once"


def _error(model, test, condition=None):
    return grid.error_rate(Recogniser(model), cache.texts(test), cache.takes(test, condition))


def word_error(test):
    for size in cache.SIZES:
        model = cache.model(size)
        rates = _error(model, test), _error(replace(model, refinement=None), test)
        figures = "; ".join(
            f"{rate:.1%}" for rate in (*rates, model.estimate.errors.word_error_rate)
        )
        yield f"{size} takes: best model; Gaussians alone; estimate shown", figures


def against_kaldi(test):
    for size in cache.SIZES:
        found = kaldi.run(size, test)
        yield f"{size} takes: Kaldi", f"{found['word_error_rate']:.1%}" if found else kaldi.ABSENT


def conditions(test):
    model = cache.model(200)
    clean = _error(model, test)
    yield "As filmed", f"{clean:.1%}"
    for name in CONDITIONS:
        rate = _error(model, test, name)
        yield name, f"{rate:.1%} | {100 * (rate - clean):+.1f}"


def adapting(test):
    rows, five = grid.rows("s1-enrol-200"), grid.rows("s1-enrol-650")[200:205]
    tuned = cache.enrolled(
        "tuned", lambda: cache.recordings(rows) + cache.recordings(five, SEVERAL, sitting=2)
    )
    poor = cache.enrolled("poor", lambda: cache.recordings(rows, SEVERAL))
    for name, model in (
        ("clean takes", cache.model(200)),
        ("and a tune-up", tuned),
        ("degraded takes", poor),
    ):
        yield (
            f"200 {name}: as filmed; several at once",
            f"{_error(model, test):.1%}; {_error(model, test, SEVERAL):.1%}",
        )


MEASURES = (word_error, against_kaldi, conditions, adapting)
