"""Knowing when not to answer, and how sure to be."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.scoring import edit_pairs, word_errors
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame
from lipwise.core.vocabulary.building import load_vocabulary, vocabulary_from_lines
from tests import conditions, grid, splices
from tests.benchmarks import cache


def other_speech(test):
    takes, strangers = cache.takes(test), [row for name in grid.OTHERS for row in grid.rows(name)]
    kinds = {
        "true sentences": takes,
        "reversed clips": list(map(splices.backwards, takes)),
        "the first three words of a sentence": grid.cut(test, takes, 0, 2)[1],
        "strangers' sentences": cache.takes(strangers),
    }
    for name, each in kinds.items():
        counts = (grid.count_accepted(Recogniser(cache.model(size)), each) for size in cache.SIZES)
        yield f"Accepted of {name}", " | ".join(f"{count / len(each):.1%}" for count in counts)
    model = cache.enrolled(
        "everyday", lambda: cache.recordings(grid.rows("s1-enrol-50")), load_vocabulary("everyday")
    )
    accepted = grid.count_accepted(Recogniser(model), takes)
    yield "Accepted as phrases of `everyday`, never recorded", f"{accepted} of {len(takes)}"


def non_speech(test):
    """The frames before and after the sentences, played to and fro, with noise and sway."""
    times, rng = grid.word_times(), np.random.default_rng(0)

    def quiet(row):
        frames, words = list(VideoFile(row.video)), times[row.video.name]
        sides = (
            [f for f in frames if f.time < words[0][1] - 0.3],
            [f for f in frames if f.time > words[-1][2] + 0.2],
        )
        side = max(sides, key=len)
        looped = [
            Frame(i * splices.STEP, side[j].image)
            for i, j in enumerate(splices.to_and_fro(range(len(side)), 10))
        ]
        return conditions.together(conditions.noisy(5), conditions.placed(sway=0.03))(looped, rng)

    take = splices.joined(cache.made_takes("non-speech", test[:30], quiet))
    for size in cache.SIZES:
        found = grid.read_take(Recogniser(cache.model(size)), take)
        yield (
            f"Accepted in {take.duration / 60:.0f} minutes of non-speech, {size} takes",
            sum(u.accepted for u in found),
        )


def ten_sentences(test):
    """Clearly different: at least four of the six words differ from each of the ten."""
    ten = test[:: len(test) // 10][:10]
    vocabulary = vocabulary_from_lines("ten", cache.texts(ten))
    model = cache.enrolled(
        "ten-sentences", lambda: cache.recordings(grid.rows("s1-enrol-50")), vocabulary
    )
    others = [
        row
        for row in test
        if all(word_errors(row.text.split(), one.text.split()).word_error_rate > 0.6 for one in ten)
    ]
    false, true = (grid.count_accepted(Recogniser(model), cache.takes(r)) for r in (others, ten))
    yield (
        "Ten sentences, 50 takes: others accepted; the ten accepted",
        f"{false} of {len(others)}; {true}",
    )


def disturbances(test):
    recogniser, times = Recogniser(cache.model(200)), grid.word_times()
    takes, texts = cache.takes(test), cache.texts(test)

    def grimace(take):
        """The lips go slowly to their widest or most open in the clip, and come back."""
        lips = take.landmarks[:, :40, :2] - take.landmarks[:, :40, :2].mean(1, keepdims=True)
        away = np.linalg.norm(lips - lips[0], axis=(1, 2))
        steps = [np.abs(away - share * away.max()).argmin() for share in np.linspace(0, 1, 5)]
        return splices.picked(take, [*steps, *[steps[-1]] * 8, *steps[::-1]])

    around = [
        splices.joined(
            [
                grimace(t),
                splices.resting(t, 0.3),
                t,
                splices.resting(t, 0.3, at_end=True),
                grimace(t),
            ]
        )
        for t in takes
    ]
    for name, each in (("as filmed", takes), ("with a grimace before and after", around)):
        errors = grid.errors_of(texts, [grid.read_take(recogniser, take) for take in each])
        yield f"Error and added words, {name}", f"{errors.word_error_rate:.1%}; {errors.insertions}"

    rng, lost = np.random.default_rng(0), []
    for row, take in zip(test, takes, strict=True):
        start = times[row.video.name][rng.integers(1, 6)][1]
        kept = np.flatnonzero((take.times < start) | (take.times > start + 0.6))
        lost.append(replace(splices.picked(take, kept), times=take.times[kept]))
    yield (
        "Accepted with the face lost for 0.6 s in mid-sentence",
        f"{grid.count_accepted(recogniser, lost)} of {len(lost)}",
    )


def confidence(test):
    for size in cache.SIZES:
        recogniser, sure, right = Recogniser(cache.model(size)), [], []
        for row, take in zip(test, cache.takes(test), strict=True):
            for found in (u for u in grid.read_take(recogniser, take) if u.accepted):
                sure += [word.confidence for word in found.words]
                right += [a == b for a, b in edit_pairs(row.text.split(), found.spellings) if b]
        bins = np.minimum(np.array(sure) * 10, 9).astype(int)
        gap = np.abs(np.bincount(bins, np.subtract(sure, right))).sum() / len(sure)
        yield (
            f"Confidence, {size} takes: ROC area; calibration error",
            f"{roc_auc_score(right, sure):.3f}; {gap:.3f}",
        )


MEASURES = (other_speech, non_speech, ten_sentences, disturbances, confidence)
