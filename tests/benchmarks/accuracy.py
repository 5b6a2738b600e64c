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

    def rates(model, condition):
        return f"{_error(model, test):.1%}; {_error(model, test, condition):.1%}"

    for name in (SEVERAL, *(f"Another seat and lamp ({angle}°)" for angle in (15, 22, 30))):
        both = cache.recordings(rows) + cache.recordings(five, name, sitting=2)
        tuned = cache.enrolled(f"tuned {name}", both.copy)
        yield f"{name}, before a tune-up: as filmed; altered", rates(cache.model(200), name)
        yield f"{name}, after it", rates(tuned, name)
    for name in (SEVERAL, "Compression (H.264, CRF 28)", "Compression (H.264, CRF 33)"):
        poor = cache.enrolled(f"poor {name}", cache.recordings(rows, name).copy)
        yield f"{name}, enrolled so: as filmed; altered", rates(poor, name)


MEASURES = (word_error, against_kaldi, conditions, adapting)
