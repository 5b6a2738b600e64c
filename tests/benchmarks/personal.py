"""Whether the personal map is steady, personal and useful."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from lipwise.core.parallel import in_parallel
from lipwise.core.recognition.units import Word
from lipwise.core.training.trainer import train
from lipwise.core.vocabulary.building import vocabulary_for
from tests import grid, steadiness
from tests.benchmarks import cache, people

# The constants were chosen on other shuffles.
_SEED = 2027
_SWAPPED = {"p": "k", "k": "p"}


def _disjoint(size, count):
    listed = grid.rows("s1-enrol-650")
    order = np.random.default_rng(_SEED + size).permutation(len(listed))
    parts = order[: size * count].reshape(count, size)
    return [cache.recordings([listed[i] for i in part]) for part in parts]


def _maps(enrolments, vocabulary=grid.VOCABULARY):
    return list(in_parallel(lambda each: train(each, vocabulary).model.personal, enrolments))


def _line(maps):
    indices = [steadiness.agreement(*pair) for pair in combinations(maps, 2)]
    again = [each for pair in permutations(maps, 2) for each in steadiness.firm_again(*pair)]
    sizes = [len(each.classes) for each in maps]
    return (
        f"{np.mean(indices):.2f} ({min(indices):.2f} to {max(indices):.2f}) | "
        f"{min(sizes)} to {max(sizes)} | {np.mean([len(each.firm) for each in maps]):.1f} | "
        f"{sum(again)} of {len(again)}"
    )


def steady(test):
    yield "Takes", "agreement | visemes | firm | firm ones found again"
    for size, count in ((20, 8), (50, 6), (200, 3)):
        yield size, _line(_maps(_disjoint(size, count)))


def swapped(test):
    def relabelled(recording):
        words = (Word(w, tuple(_SWAPPED.get(p, p) for p in s)) for w, s in recording.transcript)
        return replace(recording, transcript=tuple(words))

    lexicon = {w: tuple(_SWAPPED.get(p, p) for p in s) for w, s in grid.VOCABULARY.lexicon.items()}
    enrolments = [list(map(relabelled, each)) for each in _disjoint(50, 6)]
    maps = _maps(enrolments, replace(grid.VOCABULARY, lexicon=lexicon))
    labels = [each.viseme_map.transcribe("bkp") for each in maps]
    yield "k joins b, and p does not", f"{sum(b == k != p for b, k, p in labels)} of {len(maps)}"


@people.needing_people
def two_people():
    maps = {}
    for person in ("f02", "f04"):
        halves = [
            [row for kind in ("words", "phrases") for row in people.rows(f"{person}-{kind}-{half}")]
            for half in ("enrol-5", "test")
        ]
        vocabulary = vocabulary_for(cache.texts(halves[0]))
        enrolments = [grid.recordings(cache.texts(h), cache.takes(h), vocabulary) for h in halves]
        maps[person] = _maps(enrolments, vocabulary)
        yield person, _line(maps[person])
    across = [steadiness.agreement(a, b) for a in maps["f02"] for b in maps["f04"]]
    yield "f02 against f04", f"{np.mean(across):.2f} ({min(across):.2f} to {max(across):.2f})"


MEASURES = (steady, swapped, two_people)
