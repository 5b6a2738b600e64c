"""Adding a few takes to a model, against training on them all afresh."""

from collections import Counter
from dataclasses import replace

from lipwise.core.progress import ignore
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.training.continuation import continued, extended
from lipwise.core.training.recording import NO_SITTING
from lipwise.core.training.trainer import refine, train
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.vocabulary.building import vocabulary_for
from tests import grid
from tests.benchmarks import cache, people
from tests.benchmarks.speed import timed

SEAT = "Another seat and lamp (30°)"


def _both_ways(earlier, recordings, vocabulary):
    """The seconds and the model of continuing, and then of training afresh."""
    earlier = replace(earlier, vocabulary=vocabulary)
    return (
        timed(lambda: continued(earlier, extended(earlier, recordings, vocabulary))),
        timed(lambda: refine(train(recordings, vocabulary))),
    )


def _times(quick, slow):
    return f"{quick:.1f} s | {slow:.1f} s | {quick / slow:.2f}"


def more_takes(test):
    warm_up_training(ignore)
    recordings, five = (
        cache.recordings(grid.rows("s1-enrol-200")),
        grid.rows("s1-enrol-650")[200:205],
    )
    earlier = refine(train(recordings, grid.VOCABULARY))
    for title, condition, sitting in (("Five corrections", None, NO_SITTING), (SEAT, SEAT, 2)):
        every = recordings + cache.recordings(five, condition, sitting)
        seconds, models = zip(*_both_ways(earlier, every, grid.VOCABULARY), strict=True)
        texts, takes = cache.texts(test), cache.takes(test, condition)
        rates = (grid.error_rate(Recogniser(m), texts, takes) for m in (earlier, *models))
        errors = "; ".join(f"{rate:.1%}" for rate in rates)
        yield f"{title}: before; continued; afresh", f"{errors} | {_times(*seconds)}"


@people.needing_people
def new_phrase():
    """Each webcam list gains its last phrase. With two takes of each, Lipwise trains afresh."""
    warm_up_training(ignore)
    for enrolment in ("enrol", "enrol-5"):
        seconds, counts = [0.0, 0.0], [Counter(), Counter()]
        for name in people.WEBCAM:
            listed, test = people.rows(f"{name}-{enrolment}"), people.rows(f"{name}-test")
            last = listed[-1].text
            listed = sorted(listed, key=lambda row: row.text == last)
            vocabulary = vocabulary_for(texts := cache.texts(listed))
            every, old = grid.recordings(texts, cache.takes(listed), vocabulary), texts.index(last)
            earlier = refine(train(every[:old], vocabulary_for(texts[:old])))
            for way, (time, model) in enumerate(_both_ways(earlier, every, vocabulary)):
                recogniser, said = Recogniser(model), cache.texts(test)
                readings = [grid.read_take(recogniser, take) for take in cache.takes(test)]
                seconds[way] += time / len(people.WEBCAM)
                counts[way] += grid.tally(said, readings)
        shares = " | ".join(grid.shares(each, "right", "wrong", "first") for each in counts)
        yield (
            f"{enrolment}, right; wrong; first: continued, afresh",
            f"{shares} | {_times(*seconds)}",
        )


MEASURES = (more_takes, new_phrase)
