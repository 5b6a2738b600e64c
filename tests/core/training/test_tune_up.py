from dataclasses import replace

import numpy as np
import pytest

from lipwise.core.lips.look import Look
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.templates import FINE
from lipwise.core.training.recording import NO_SITTING
from lipwise.core.training.trainer import refine, train
from lipwise.core.training.tune_up import TuneUp, added_noise
from tests import grid, puppet


def test_the_noise_that_new_frames_have_is_found():
    rng = np.random.default_rng(0)
    states, is_new = rng.integers(3000, size=20_000), np.arange(20_000) >= 12_000
    frames = 5 * rng.standard_normal((3000, 3))[states] + rng.standard_normal((20_000, 3))
    frames[is_new] += rng.standard_normal((8000, 3)) * [2, 1, 0]
    noise = added_noise(frames, states, is_new)
    assert noise.T @ noise == pytest.approx(np.diag([4, 1, 0]), abs=0.25)


def test_new_words_alone_say_nothing_of_noise():
    frames, states = np.random.default_rng(0).standard_normal((40, 3)), np.arange(40) // 10
    assert not added_noise(frames, states, states == 3).any()


@pytest.mark.parametrize(
    ("sittings", "is_one"),
    [
        ([1] * 8, False),
        ([1] * 4 + [2] * 4, False),
        ([1] * 7 + [NO_SITTING], False),
        ([1] * 7 + [2], True),
    ],
)
def test_only_a_short_last_sitting_is_a_tune_up(puppet_trained, sittings, is_one):
    pairs = zip(puppet_trained.recordings, sittings, strict=True)
    recordings = [replace(recording, sitting=sitting) for recording, sitting in pairs]
    found = TuneUp.of(recordings, puppet_trained.model.lips, puppet_trained.alignment)
    assert bool(found) == is_one


@pytest.fixture(scope="module")
def tuned():
    look = Look.random(np.random.default_rng(3))
    today = [
        replace(recording, take=look.applied(recording.take), sitting=2)
        for recording in puppet.recordings(puppet.PHRASES[:2], seed=20)
    ]
    return look, train(puppet.recordings() + today, puppet.VOCABULARY)


def test_a_tuned_model_reads_both_looks(tuned):
    look, trained = tuned
    recogniser = Recogniser(refine(trained))
    takes = [puppet.take(text, 40) for text in puppet.PHRASES]
    assert grid.error_rate(recogniser, puppet.PHRASES * 2, [*takes, *map(look.applied, takes)]) == 0


def test_a_tune_up_brings_the_templates_nearer_to_todays_takes(tuned, brief_refinement):
    look, trained = tuned
    model, earlier = trained.model, trained.alignment.examples[2]
    frames = model.lips.project(look.applied(trained.recordings[2].take)).at(earlier.times)
    before, after = (
        each.match(frames, earlier.transcript, trained.alignment.spans[2], FINE).similarity
        for each in (model.templates, refine(trained).templates)
    )
    assert after > before
