import gc
import json
import tracemalloc
from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from lipwise.core.hmm.viterbi import Viterbi
from lipwise.core.lips.features import Track
from lipwise.core.reading.reader import Reader, samples_of
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.recognition.units import spellings
from lipwise.core.recognition.verdict import MAX_UTTERANCE
from lipwise.core.visemes.published import pairing
from tests import grid, splices


@pytest.fixture(scope="module")
def takes(demo):
    return demo.tracks.unseen[:20]


def read(recogniser, rows, viseme_map=None):
    return list(Reader(recogniser, viseme_map).read((0.04 * i, row) for i, row in enumerate(rows)))


def test_frame_by_frame_equals_all_at_once(demo_recogniser, takes):
    rng, track = np.random.default_rng(0), takes[0].track
    # Cut short of the end, so that the reader is still searching.
    kept = np.flatnonzero(rng.random(40) > 0.2)
    track = Track(track.times[kept] + rng.uniform(0, 0.01, len(kept)), track.parameters[kept])
    reader, whole = Reader(demo_recogniser), Viterbi(demo_recogniser.graph.states, memory=200)
    assert not any(reader.push(*sample) for sample in samples_of(track))
    whole.push(demo_recogniser.quick_scores(track.frames())[:-6])
    assert reader._path.states.tolist() == whole.best(complete=False).states.tolist()


def test_a_stream_of_sentences_is_split_and_read(demo_recogniser, takes):
    found = read(demo_recogniser, np.vstack([take.track.parameters for take in takes]))
    assert len(found) == len(takes)
    said = (spellings(take.transcript) for take in takes)
    errors = map(word_errors, said, (u.spellings for u in found), strict=True)
    assert sum(errors, WordErrors()).accuracy > 0.85
    for utterance in found:
        assert json.loads(json.dumps(utterance.to_json()))["accepted"] is True
        assert 0 < utterance.decided_at - utterance.end < 1
        assert all(
            a.start < a.end <= b.start + 1e-6
            for a, b in zip(utterance.words, utterance.words[1:], strict=False)
        )
        grammar = demo_recogniser.model.vocabulary.grammar
        assert all(
            text != utterance.text and grammar.accepts(text.split())
            for text in utterance.runners_up
        )
    assert any(utterance.runners_up for utterance in found)


def test_the_caption_fills_in(demo_recogniser, takes):
    reader, lengths = Reader(demo_recogniser), set()
    for sample in samples_of(takes[0].track):
        reader.push(*sample)
        lengths.add(len(reader.partial().words))
    assert len(lengths) >= 6


def test_a_pause_of_two_seconds_does_not_split_a_sentence(demo_recogniser, takes):
    for number, take in enumerate(takes[:10]):
        rows = take.track.parameters
        cut = round(read(demo_recogniser, rows)[0].words[1 + number % 5].start / 0.04)
        (found,) = read(demo_recogniser, rows[[*range(cut), *[cut] * 50, *range(cut, len(rows))]])
        assert found.accepted


def test_a_pause_before_the_last_word_does_not_invent_one(demo, demo_recogniser):
    for take in demo.tracks.unseen:
        rows = take.track.parameters
        cut = round(read(demo_recogniser, rows)[0].words[-1].start / 0.04)
        (found,) = read(demo_recogniser, rows[[*range(cut), *[cut] * 45, *range(cut, len(rows))]])
        assert found.decided_at > 0.04 * (cut + 45)


@pytest.fixture(scope="module")
def doubter(demo_recogniser):
    """It takes the end of every sentence for a possible pause."""
    recogniser = copy(demo_recogniser)
    recogniser.calibration = replace(recogniser.calibration, finality_limit=200.0)
    return recogniser


def test_a_doubtful_ending_is_given_after_two_seconds_of_stillness(demo_recogniser, doubter, takes):
    rows = takes[0].track.parameters
    rows = rows[[*range(len(rows)), *[-1] * 100]]
    (prompt,), (late,) = read(demo_recogniser, rows), read(doubter, rows)
    assert (late.text, late.accepted) == (prompt.text, True)
    assert prompt.decided_at - prompt.end < 0.6 < 2 < late.decided_at - late.end < 3


@pytest.mark.parametrize("count", [2, 20])
def test_doubtful_endings_lose_no_sentence_in_a_stream(doubter, takes, count):
    found = read(doubter, np.vstack([take.track.parameters for take in takes[:count]]))
    assert [utterance.accepted for utterance in found] == [True] * count
    said = (spellings(take.transcript) for take in takes[:count])
    errors = map(word_errors, said, (u.spellings for u in found), strict=True)
    assert sum(errors, WordErrors()).accuracy > 0.8


def test_a_lost_face_invents_nothing(demo_recogniser, takes):
    for number, take in enumerate(takes):
        rows = list(take.track.parameters)
        cut = round(read(demo_recogniser, rows)[0].words[1 + number % 5].start / 0.04)
        rows[cut : cut + 15] = [None] * 15
        assert not grid.accepted_words(read(demo_recogniser, rows))


def test_stillness_and_backwards_speech_are_not_accepted(demo_recogniser, takes):
    rows = takes[0].track.parameters
    still = rows[splices.to_and_fro(range(5), 60)] + np.random.default_rng(0).normal(
        0, 0.1, (1500, rows.shape[1])
    )
    found = read(demo_recogniser, still.astype("f4"))
    assert not grid.accepted_words(found)
    assert found[0].decided_at < MAX_UTTERANCE + 1, "endless movement is given up on"
    wrongly = sum(
        bool(grid.accepted_words(read(demo_recogniser, t.track.parameters[::-1]))) for t in takes
    )
    assert wrongly <= 3


def test_a_plain_map_shows_the_words_that_it_cannot_tell_apart(demo_recogniser, takes):
    coarse, lexicon = pairing("woodward", "disney"), demo_recogniser.model.vocabulary.lexicon
    words = [
        w
        for take in takes
        for u in read(demo_recogniser, take.track.parameters, coarse)
        for w in u.words
    ]
    tied = [word for word in words if word.ties]
    assert tied
    for word in tied:
        assert {coarse.transcribe(lexicon[other]) for other in word.ties} == {
            coarse.transcribe(lexicon[word.word])
        }
        assert word.confidence <= 1 / (1 + len(word.ties))
        assert word.word == min(word.word, *word.ties, key=list(lexicon).index), "one fixed choice"


def test_memory_and_results_hold_steady_over_a_long_stream(demo_recogniser, takes):
    reader, rows = Reader(demo_recogniser), np.vstack([take.track.parameters for take in takes])
    rounds, used = [], []
    tracemalloc.start()
    for number in range(4):
        start = 1e6 + 0.04 * number * len(rows)
        pushed = (reader.push(start + 0.04 * i, row) for i, row in enumerate(rows))
        rounds.append([utterance.text for utterance in pushed if utterance])
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert rounds[1] == rounds[3]
    assert used[3] - used[1] < 20_000


def test_real_sentences_after_fifty_takes(s1_recogniser, held_out):
    (rows, takes), times = held_out, grid.word_times()
    readings = [grid.read_take(s1_recogniser, take) for take in takes]
    rate = grid.errors_of([row.text for row in rows], readings).word_error_rate
    assert rate <= 0.18
    assert s1_recogniser.model.estimate.errors.word_error_rate == pytest.approx(rate, abs=0.08)
    pairs = [
        (found[0], times[row.video.name])
        for found, row in zip(readings, rows, strict=True)
        if found
    ]
    assert np.median([found.decided_at - words[-1][2] for found, words in pairs]) <= 0.5
    assert np.median([abs(found.words[3].start - words[3][1]) for found, words in pairs]) < 0.06


def test_smaller_movements_than_at_enrolment_are_still_noticed(demo_recogniser, takes):
    for take in takes:
        rows = take.track.parameters
        assert read(demo_recogniser, rows.mean(0) + 0.55 * (rows - rows.mean(0)))


def test_speech_at_half_speed_is_read(demo_recogniser, takes):
    slow = (Track(2 * take.track.times, take.track.parameters) for take in takes)
    readings = [list(Reader(demo_recogniser).read(samples_of(track))) for track in slow]
    texts = [" ".join(spellings(take.transcript)) for take in takes]
    assert grid.errors_of(texts, readings).word_error_rate < 0.15
