"""Real speech that is not what the model knows, or not its speaker's, is not accepted."""

from collections import Counter

import numpy as np
import pytest

from lipwise.core.face.take import Take
from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import track_frames
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.verdict import Verdict
from lipwise.core.training.trainer import refine, train
from lipwise.core.video.file import VideoFile
from lipwise.core.vocabulary.building import load_vocabulary, vocabulary_from_lines
from tests import conditions, grid, splices


def openings(listed, takes):
    return list(zip(*grid.cut(listed, takes, 0, 1), strict=True))


@pytest.fixture(scope="module")
def enrolment(s1):
    """Two takes of each of the ten commonest opening pairs, such as "bin blue"."""
    pairs = openings(grid.rows("s1-enrol-50"), [each.take for each in s1.recordings()])
    phrases = [text for text, _ in Counter(text for text, _ in pairs).most_common(10)]
    chosen = [pair for phrase in phrases for pair in [p for p in pairs if p[0] == phrase][:2]]
    return grid.recordings(*zip(*chosen, strict=True)), phrases


@pytest.fixture(scope="module")
def short_list(enrolment):
    recordings, phrases = enrolment
    return Recogniser(refine(train(recordings, vocabulary_from_lines("pairs", phrases))))


def test_phrases_on_a_short_list_are_read(short_list, enrolment, held_out):
    texts, takes = zip(*(p for p in openings(*held_out) if p[0] in enrolment[1]), strict=True)
    counts = grid.tally(texts, [grid.read_take(short_list, take) for take in takes])
    assert counts["wrong"] <= 0.03 * len(texts)
    # Each phrase shares a word with several others, so many are rightly left unsure.
    assert counts["right"] >= 0.65 * len(texts)
    assert counts["first"] >= 0.85 * len(texts)
    assert counts["offered"] >= 0.97 * len(texts)


@pytest.mark.parametrize("words", [(2, 3), (4, 5), (0, 5)], ids=["middles", "ends", "sentences"])
def test_speech_that_is_not_on_the_list_is_not_accepted(short_list, held_out, words):
    _, takes = grid.cut(*held_out, *words)
    assert grid.count_accepted(short_list, takes) <= 0.1 * len(takes)


def test_nothing_is_sure_under_a_vocabulary_that_was_never_recorded(s1, held_out):
    model = train(list(s1.recordings()), load_vocabulary("everyday")).model
    assert grid.count_accepted(Recogniser(model), held_out[1][:60]) <= 3


def test_a_new_phrase_is_offered_and_becomes_sure_once_chosen(enrolment):
    (recordings, phrases), new = enrolment, "seven again"
    vocabulary = vocabulary_from_lines("more", [*phrases, new])
    rows = [row for row in grid.rows("s1-enrol-650") if row.text.endswith(new)][:10]
    _, takes = grid.cut(rows, grid.track(rows), 4, 5)
    assert len(takes) == 10
    before = Recogniser(train(recordings, vocabulary).model)
    found = [each for take in takes for each in grid.read_take(before, take)]
    assert not any(each.accepted for each in found)
    assert sum(each.verdict is Verdict.UNSURE and new in each.choices for each in found) >= 7
    chosen = grid.recordings([new] * 2, takes[:2], vocabulary)
    after = Recogniser(train([*recordings, *chosen], vocabulary).model)
    assert grid.tally([new] * 8, [grid.read_take(after, take) for take in takes[2:]])["right"] >= 6


def test_strangers_are_noticed_and_not_misread(clips, demo_recogniser, s1_recogniser):
    rows = [row for name in clips.OTHERS for row in clips.rows(name)[:7]]
    takes = clips.track(rows)
    for recogniser in (demo_recogniser, s1_recogniser):
        readings = [grid.read_take(recogniser, take) for take in takes]
        counts = grid.tally([row.text for row in rows], readings)
        assert counts["wrong"] <= 0.05 * len(rows)
        assert counts["stranger"] >= 0.9 * len(rows)


@pytest.mark.parametrize("condition", ["Uneven light", "Another seat and lamp (15°)"])
def test_the_owner_is_no_stranger_in_another_light_or_seat(clips, s1_recogniser, condition):
    tracker, rng = Tracker(), np.random.default_rng(0)
    for row in clips.rows("s1-test")[::30]:
        frames = conditions.CONDITIONS[condition](list(VideoFile(row.video)), rng)
        take = Take.of([mouth for _, mouth in track_frames(frames, tracker) if mouth])
        found = grid.read_take(s1_recogniser, take)
        assert [(each.accepted, each.evidence.is_stranger) for each in found] == [(True, False)]


@pytest.mark.parametrize("words", [(0, 3), (0, 4), (1, 5)])
def test_part_of_a_sentence_is_seldom_made_whole(s1_recogniser, held_out, words):
    _, takes = grid.cut(*(each[::3] for each in held_out), *words)
    assert grid.count_accepted(s1_recogniser, takes) <= 0.3 * len(takes)


def test_a_pause_seldom_costs_the_verdict(s1_recogniser, held_out):
    rng, pairs = np.random.default_rng(0), zip(*(each[::3] for each in held_out), strict=True)
    takes = [splices.with_random_pause(t, grid.word_times()[r.video.name], rng) for r, t in pairs]
    assert grid.count_accepted(s1_recogniser, takes) >= 0.9 * len(takes)
