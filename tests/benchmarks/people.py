"""Seven people outside the studio, each with a short list. docs/contributing.md has the lists."""

import os
from collections import Counter
from pathlib import Path

import numpy as np

from lipwise.core.corpus.lists import read_video_list
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers.take_detector import TakeDetector
from lipwise.core.vocabulary.building import vocabulary_for
from tests import grid, splices, template_matcher
from tests.benchmarks import cache

FOLDER = Path(os.environ.get("LIPWISE_PEOPLE") or grid.GRID.parent / "people-unpacked")
# Each list, and the one that is its off-list speech.
WEBCAM = {
    f"{person}-{kind}": f"{person}-{other}"
    for person in ("f02", "f04")
    for kind, other in (("words", "phrases"), ("phrases", "words"))
}
ACTORS = [f"j{number:02}" for number in range(1, 6)]
# MIRACL's clips are padded with a frozen frame for this long.
PADDING = 0.6


def rows(name):
    return read_video_list(FOLDER / f"{name}.csv")


def model(name, listed):
    vocabulary = vocabulary_for(cache.texts(listed))
    takes = cache.takes(listed)
    return cache.enrolled(
        name, lambda: grid.recordings(cache.texts(listed), takes, vocabulary), vocabulary
    )


def needing_people(measure):
    def checked(test):
        if FOLDER.is_dir():
            yield from measure()
        else:
            yield "Not measured", f"needs the people in {FOLDER} (set LIPWISE_PEOPLE)"

    checked.__name__ = measure.__name__
    return checked


def _counts(name, enrolment, off_list):
    enrolled, test = rows(f"{name}-{enrolment}"), rows(f"{name}-test")
    trained = model(f"{name}-{enrolment}", enrolled)
    recogniser, texts, takes = Recogniser(trained), cache.texts(test), cache.takes(test)
    counts = grid.tally(texts, [grid.read_take(recogniser, take) for take in takes])
    guesses = template_matcher.guesses(cache.texts(enrolled), cache.takes(enrolled), takes)
    counts["templates"] = sum(map(str.__eq__, guesses, texts, strict=True))
    if off_list:
        others = cache.takes(rows(f"{off_list}-test"))
    else:
        # These people said nothing else, so each sentence in turn is left off the list.
        others, said = [], set(texts)
        for index, text in enumerate(sorted(said)):
            fewer = model(f"{name}-without-{index}", [r for r in enrolled if r.text != text])
            left_out = [take for take, own in zip(takes, texts, strict=True) if own == text]
            counts["accepted"] += grid.count_accepted(Recogniser(fewer), left_out)
        counts["others"] = len(takes)
    counts += Counter(others=len(others), accepted=grid.count_accepted(recogniser, others))
    return counts, trained.estimate


def _line(counts):
    names = "right", "wrong", "first", "offered", "templates", "stranger"
    shares = [counts[name] / counts["clips"] for name in names]
    return " | ".join(f"{share:.1%}" for share in (*shares, counts["accepted"] / counts["others"]))


@needing_people
def short_lists():
    yield "", "right | wrong | first | offered | templates' first | stranger | off-list accepted"
    for title, enrolment, names in (
        ("Webcam, two takes", "enrol", WEBCAM),
        ("Actors, two takes", "enrol", dict.fromkeys(ACTORS)),
        ("Webcam, five takes", "enrol-5", WEBCAM),
    ):
        total = Counter()
        for name, off_list in names.items():
            counts, estimate = _counts(name, enrolment, off_list)
            total += counts
            yield name, f"{_line(counts)} | shown: {estimate.describe()}"
        yield title, _line(total)


@needing_people
def other_faces():
    """Each person's model reads the others who have the same list."""
    counts = Counter()
    for group in (list(WEBCAM)[::2], list(WEBCAM)[1::2], ACTORS):
        for owner in group:
            recogniser = Recogniser(model(f"{owner}-enrol", rows(f"{owner}-enrol")))
            listed = [row for name in group if name != owner for row in rows(f"{name}-test")]
            readings = [grid.read_take(recogniser, take) for take in cache.takes(listed)]
            counts += grid.tally(cache.texts(listed), readings)
    for name in ("stranger", "right", "wrong"):
        yield f"Of {counts['clips']} clips: {name}", f"{counts[name] / counts['clips']:.1%}"


@needing_people
def taking():
    """Each list is one sitting, and the last frame of each clip is held."""
    for names, kinds in ((WEBCAM, ("enrol-5", "test")), (ACTORS, ("enrol", "test"))):
        refused, waits = [], {}
        for name in names:
            listed, detector = [r for k in kinds for r in rows(f"{name}-{k}")], TakeDetector()
            vocabulary = vocabulary_for(cache.texts(listed))
            for number in np.random.default_rng(0).permutation(len(listed)):
                words = listed[number].text.split()
                take = splices.later(cache.takes([listed[number]])[0], 20 * len(refused))
                detector.listen(transcript_of(words, vocabulary))
                pushed = ((m.time, detector.push(m.time, m)) for m in splices.held(take, 12))
                time, outcome = next(pair for pair in pushed if pair[1])
                stopped = take.times[-1] - PADDING * (name in WEBCAM)
                refused.append(bool(outcome.refusal))
                waits.setdefault(f"{min(len(words), 2)}+ words", []).append(time - stopped)
        medians = "; ".join(f"{kind}, {np.median(each):.2f} s" for kind, each in waits.items())
        yield (
            f"{', '.join(names)}: refused; median wait",
            f"{sum(refused)} of {len(refused)}; {medians}",
        )


MEASURES = (short_lists, other_faces, taking)
