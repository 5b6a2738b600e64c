"""Enrolment that is short, interrupted, careless, or by someone else."""

from collections import defaultdict

import numpy as np

from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.scoring import WordErrors
from lipwise.core.training.trainer import refine, train
from lipwise.core.vocabulary.building import vocabulary_from_lines
from lipwise.core.vocabulary.lexicon import common_words
from tests import grid, splices
from tests.benchmarks import cache


def _error(model, test, takes=None):
    return grid.error_rate(Recogniser(model), cache.texts(test), takes or cache.takes(test))


def others(test):
    """Five folds, each read through the streaming reader by a model of the other four."""
    overall = [WordErrors(), WordErrors()]
    for name in grid.OTHERS:
        rows, errors = grid.rows(name), [WordErrors(), WordErrors()]
        for fold in range(5):
            held_out = rows[fold::5]
            trained = train(
                cache.recordings([r for r in rows if r not in held_out]), grid.VOCABULARY
            )
            for index, model in enumerate((trained.model, refine(trained))):
                readings = [
                    grid.read_take(Recogniser(model), take) for take in cache.takes(held_out)
                ]
                errors[index] += grid.errors_of(cache.texts(held_out), readings)
        overall = [a + b for a, b in zip(overall, errors, strict=True)]
        yield f"{name}, {len(rows)} clips: Gaussians; refined", _rates(errors)
    yield "All six: Gaussians; refined", _rates(overall)


def _rates(errors):
    return "; ".join(f"{each.word_error_rate:.1%}" for each in errors)


def pauses(test):
    rng, times, rows = np.random.default_rng(0), grid.word_times(), grid.rows("s1-enrol-50")

    enrolment = [
        take if i % 2 else splices.with_random_pause(take, times[row.video.name], rng)
        for i, (row, take) in enumerate(zip(rows, cache.takes(rows), strict=True))
    ]
    model = cache.enrolled("pauses", lambda: grid.recordings(cache.texts(rows), enrolment))
    yield "Error, 50 clean takes", f"{_error(cache.model(50), test):.1%}"
    yield "Error, pauses in half of the 50 takes", f"{_error(model, test):.1%}"
    for where, words in (("any", rng.integers(1, 6, len(test))), ("the last", [5] * len(test))):
        starts = [times[row.video.name][word][1] for row, word in zip(test, words, strict=True)]
        lengths = rng.uniform(0.5, 2.0, len(test))
        spoken = list(map(splices.with_pause, cache.takes(test), starts, lengths, strict=True))
        for size in cache.SIZES:
            readings = [grid.read_take(Recogniser(cache.model(size)), take) for take in spoken]
            rate = grid.errors_of(cache.texts(test), readings).word_error_rate
            # A sentence ended during its pause is split, even if the rest is never reported.
            split = sum(
                any(u.decided_at < resumed for u in found)
                or any(u.end < resumed for u in found[:-1])
                for found, resumed in zip(readings, starts + lengths, strict=True)
            )
            yield f"A pause before {where} word, {size} takes", f"{rate:.1%}, {split} split"


def swapped(test):
    rows = grid.rows("s1-enrol-50")
    texts, wrong = cache.texts(rows), [3, 13, 23, 33, 43]
    for index, source in zip(wrong, np.roll(wrong, 1), strict=True):
        texts[index] = rows[source].text
    recordings = grid.recordings(texts, cache.takes(rows))
    model = cache.enrolled("swapped", lambda: recordings)
    left_out = {take_id[-12:] for take_id in model.misread}
    caught = sum(recordings[index].fingerprint in left_out for index in wrong)
    yield "Swapped texts caught, of 5; good takes left out", f"{caught}; {len(left_out) - caught}"
    yield "Error with 5 of 50 texts swapped", f"{_error(model, test):.1%}"


def _cut(listed, first, last):
    return grid.cut(listed, cache.takes(listed), first, last)


def phrases(test):
    by_phrase = defaultdict(list)

    def phrase(row):
        return " ".join(row.text.split()[:2])

    for row in grid.rows("s1-enrol-200"):
        by_phrase[phrase(row)].append(row)
    chosen = list(by_phrase)[:10]
    vocabulary = vocabulary_from_lines("ten", chosen)
    rows, fresh = (
        [r for p in chosen for r in by_phrase[p][:2]],
        [r for r in test if phrase(r) in chosen],
    )
    trained = train(grid.recordings(*_cut(rows, 0, 1), vocabulary), vocabulary)
    for name, model in (("Gaussians", trained.model), ("refined", refine(trained))):
        recogniser, (texts, takes) = Recogniser(model), _cut(fresh, 0, 1)
        counts = grid.tally(texts, [grid.read_take(recogniser, take) for take in takes])
        yield (
            f"Ten phrases, two takes each, {name}: right; wrong; first; offered",
            grid.shares(counts, "right", "wrong", "first", "offered"),
        )
    for name, listed, words in (
        ("other word pairs", test, (4, 5)),
        ("pairs with one word of a phrase", [r for r in test if r not in fresh], (0, 1)),
        ("whole sentences that start with a phrase", fresh, (0, 5)),
    ):
        accepted = grid.count_accepted(recogniser, _cut(listed, *words)[1])
        yield f"Accepted of {name}", f"{accepted / len(listed):.1%} of {len(listed)}"


def free_order_vocabulary(size, flat=False):
    """GRID's sentences teach the bigram, unless it is `flat`, and common words fill it up."""
    lines = list(grid.VOCABULARY.lexicon) if flat else cache.texts(grid.rows("s1-enrol-650"))
    extra = [word for word in common_words() if word not in grid.VOCABULARY.lexicon]
    count = size - len(grid.VOCABULARY.lexicon)
    chosen = np.random.default_rng(0).permutation(extra)[:count]
    return vocabulary_from_lines("free", [*lines, *chosen], free_order=True)


def free_order_model(size, flat=False):
    """The networks do not depend on the vocabulary, but the thresholds do."""
    rows = grid.rows("s1-enrol-200")
    return cache.enrolled(
        f"free-{size}" + "-flat" * flat,
        lambda: cache.recordings(rows),
        free_order_vocabulary(size, flat),
    )


def free_order(test):
    model, times = free_order_model(1000), grid.word_times()
    recogniser = Recogniser(model)
    # Stillness is added, so that the end of the clip cannot end the sentence.
    takes = [
        splices.joined([take, splices.resting(take, 1.5, at_end=True)])
        for take in cache.takes(test)
    ]
    readings = [grid.read_take(recogniser, take) for take in takes]
    waits = [
        r[-1].decided_at - times[row.video.name][-1][2]
        for r, row in zip(readings, test, strict=True)
        if r
    ]
    rate = grid.errors_of(cache.texts(test), readings).word_error_rate
    yield "Error, any order of 1,000 words (949 never recorded), 200 takes", f"{rate:.1%}"
    backwards = (grid.read_take(recogniser, splices.backwards(take)) for take in takes)
    rejected = np.mean([not grid.accepted_words(reading) for reading in backwards])
    yield "Reversed clips rejected, any order", f"{rejected:.1%}"
    yield "End of speech to final text, any order: median", f"{np.median(waits):.2f} s"


def flat_order(test):
    recogniser = Recogniser(free_order_model(1000, flat=True))
    rate = grid.error_rate(recogniser, cache.texts(test), cache.takes(test))
    yield "Error, any order of 1,000 words, all equally likely", f"{rate:.1%}"


def unrecorded(test):
    """Every take with one of these words is left out, so that they are built from visemes."""
    words = {"seven", "green", "please"}
    rows = [row for row in grid.rows("s1-enrol-200") if words.isdisjoint(row.text.split())][:50]
    recogniser = Recogniser(cache.enrolled("unrecorded", lambda: cache.recordings(rows)))
    right = [
        word in grid.accepted_words(grid.read_take(recogniser, take))
        for row, take in zip(test, cache.takes(test), strict=True)
        for word in sorted(words.intersection(row.text.split()))
    ]
    yield (
        "Words never recorded (seven, green, please) read right, 50 takes",
        f"{np.mean(right):.1%}",
    )


def new_vocabulary(test):
    """The sentences' first four words are enrolled, and their last two are read."""
    texts, takes = _cut(test, 4, 5)
    vocabulary = vocabulary_from_lines("ends", sorted(set(texts)))
    recordings = grid.recordings(*_cut(grid.rows("s1-enrol-50"), 0, 3))
    recogniser = Recogniser(cache.enrolled("new-vocabulary", lambda: recordings, vocabulary))
    readings = [grid.read_take(recogniser, take) for take in takes]
    counts = grid.tally(texts, readings)
    yield (
        f"{len(set(texts))} phrases of words never recorded: right; wrong; first; offered",
        grid.shares(counts, "right", "wrong", "first", "offered"),
    )


MEASURES = (others, pauses, swapped, phrases, free_order, flat_order, unrecorded, new_vocabulary)
