from dataclasses import replace

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.progress import Cancelled
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.units import FILLER, N_SILENT
from lipwise.core.training.estimate import estimate
from lipwise.core.training.trainer import refine, train
from lipwise.core.training.warm_up import warm_up_training
from lipwise.core.vocabulary.building import load_vocabulary, vocabulary_from_lines
from tests import grid, puppet, splices


def read(model, text, vocabulary=puppet.VOCABULARY):
    found = grid.read_take(Recogniser(model), puppet.take(text, 99, vocabulary))
    return " ".join(grid.accepted_words(found))


def test_two_takes_a_phrase_read_fresh_takes(puppet_trained, brief_refinement):
    for model in (puppet_trained.model, refine(puppet_trained)):
        assert [read(model, text) for text in puppet.PHRASES] == list(puppet.PHRASES)
        assert len(model.personal.firm) < len(model.personal.classes) / 2


def test_even_one_phrase_gives_a_model(brief_refinement):
    vocabulary = vocabulary_from_lines("one", ["red hat"])
    assert (
        read(refine(train(puppet.recordings(["red hat"] * 2), vocabulary)), "red hat") == "red hat"
    )


def test_takes_in_which_nothing_moves_still_give_a_model():
    frozen = [replace(r, take=splices.picked(r.take, [0] * 40)) for r in puppet.recordings()]
    assert np.isfinite(train(frozen, puppet.VOCABULARY).model.calibration.misfit_limit)


def test_too_few_takes_says_how_many_more():
    with pytest.raises(InputError, match="Record 3 more"):
        train(puppet.recordings()[:5], puppet.VOCABULARY)


def test_a_take_too_short_for_its_text_is_left_out():
    *good, last = puppet.recordings(puppet.PHRASES * 3)
    short = replace(last, take=last.take.between(0, 0.05))
    assert train([*good, short], puppet.VOCABULARY).model.misread == (short.id,)


def test_words_never_recorded_are_built_from_visemes(puppet_trained):
    vocabulary = vocabulary_from_lines("new", ["bed", "rat", "mice", "my cream"])
    model = train(puppet_trained.recordings, vocabulary).model
    assert set(model.unrecorded_words()) == {"bed", "rat", "mice", "my"}
    assert model.estimate.errors.words == 0
    found = grid.read_take(Recogniser(model), puppet.take("my cream", 9, vocabulary))
    assert [utterance.text for utterance in found] == ["my cream"]


def test_training_is_repeatable(puppet_trained, brief_refinement):
    first, second = (refine(puppet_trained).refinement.ensemble.networks[1] for _ in range(2))
    assert all((a == b).all() for a, b in zip(first.weights, second.weights, strict=True))


def test_refinement_stops_when_cancelled(puppet_trained):
    fractions = []

    def report(progress):
        fractions.append(progress.fraction)
        if progress.fraction > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        refine(puppet_trained, report)
    assert max(fractions) < 0.3


def test_warming_up_reaches_the_networks():
    stages = []
    warm_up_training(lambda progress: stages.append(progress.stage))
    assert stages[-1] == "Refining"


def test_swapped_texts_are_caught(s1, held_out):
    recordings, wrong = list(s1.recordings()), [3, 13, 23, 33, 43]
    mixed = list(recordings)
    for index, source in zip(wrong, np.roll(wrong, 1), strict=True):
        mixed[index] = replace(recordings[index], transcript=recordings[source].transcript)
    clean, careless = (train(each, grid.VOCABULARY).model for each in (recordings, mixed))
    assert sum(recordings[index].id in careless.misread for index in wrong) >= 4
    assert len(careless.misread) <= 7
    assert len(clean.misread) <= 2


@pytest.mark.parametrize("name", ["s2", "s26", "s33"])
def test_other_speakers_enrol_from_a_few_clips(clips, name, monkeypatch):
    rows, trials = clips.rows(name)[:10], []
    monkeypatch.setattr(
        "lipwise.core.training.trainer.estimate",
        lambda found, *rest: trials.append(found) or estimate(found, *rest),
    )
    model = train(
        clips.recordings([row.text for row in rows], clips.track(rows)), clips.VOCABULARY
    ).model
    assert model.estimate.errors.words == 60
    errors = (grid.word_errors(trial.said, trial.ranking.best.text) for trial in trials[-1])
    assert sum(errors, grid.WordErrors()).accuracy > 0.55


def test_takes_of_one_short_word_are_aligned_to_their_movement(s1):
    times, vocabulary, takes, letters = grid.word_times(), load_vocabulary("alphabet"), [], []
    for recording, row in zip(s1.recordings(), grid.rows("s1-enrol-50"), strict=True):
        takes.append(splices.some_words(recording.take, times[row.video.name], 3, 3))
        letters.append(row.text.split()[3])
    alignment = train(grid.recordings(letters, takes, vocabulary), vocabulary).alignment
    states = np.concatenate(alignment.states)
    assert (states == FILLER).sum() < 0.1 * (states >= N_SILENT).sum()


def test_free_order_keeps_whole_sentences_and_refuses_most_nonsense(s1, held_out):
    lines = [row.text for row in grid.rows("s1-enrol-200")]
    vocabulary = vocabulary_from_lines("free", lines, free_order=True)
    recogniser = Recogniser(refine(train(list(s1.recordings()), vocabulary)))
    rows, takes = (each[::5] for each in held_out)
    readings = [grid.read_take(recogniser, take) for take in takes]
    errors = grid.errors_of([row.text for row in rows], readings)
    assert errors.deletions < 0.1 * errors.words
    assert grid.count_accepted(recogniser, map(splices.backwards, takes)) <= 6


@pytest.mark.parametrize("count", [2, 3])
def test_fewer_takes_than_networks_can_be_refined(count):
    vocabulary = vocabulary_from_lines("one", ["red hat"])
    model = refine(train(puppet.recordings(["red hat"] * count, vocabulary), vocabulary))
    assert read(model, "red hat") == "red hat"
