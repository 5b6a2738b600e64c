from dataclasses import replace

import pytest

from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.speakers import updating
from lipwise.core.speakers.phrases import revise
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.updating import is_outdated, retrain, retraining
from lipwise.core.training.trainer import refine, train
from lipwise.core.vocabulary.phrase_book import added
from tests import grid, puppet


@pytest.fixture(scope="module")
def refined():
    recordings = puppet.recordings(puppet.PHRASES * 10)
    return recordings, refine(train(recordings, puppet.VOCABULARY))


@pytest.fixture
def speaker(store, refined):
    speaker = store.create(Profile("Pip", puppet.VOCABULARY))
    speaker.update(add=refined[0], model=refined[1])
    return speaker


def read(model, text):
    found = grid.read_take(Recogniser(model), puppet.take(text, 99, model.vocabulary))
    return " ".join(grid.accepted_words(found))


def test_a_new_phrase_is_learnt_without_starting_again(speaker, monkeypatch):
    before = revise(speaker, lambda vocabulary: added(vocabulary, "five shoes"))
    speaker.update(add=puppet.recordings(["five shoes"] * 3, before.vocabulary, seed=50))
    monkeypatch.setattr(updating, "train", None)
    stopgap, last = retraining(speaker, in_use=before)
    assert read(stopgap.best, "five shoes") == "five shoes"
    assert is_outdated(speaker, stopgap.best)

    model = speaker.stored_model()
    assert model.takes == last.best.takes == tuple(speaker.take_ids())
    assert not is_outdated(speaker, model)
    phrases = (*puppet.PHRASES, "five shoes")
    assert tuple(read(model, text) for text in phrases) == phrases
    assert {score.line for score in model.estimate.phrases} == set(phrases)


def test_small_additions_add_up_to_a_fresh_start(speaker, brief_refinement):
    sizes = []
    for seed in (50, 60, 70):
        speaker.update(add=puppet.recordings(puppet.PHRASES, seed=seed))
        model = retrain(speaker)
        sizes.append((model.n_afresh, sum(score.takes for score in model.estimate.phrases)))
    assert sizes == [(40, 44), (40, 48), (52, 52)]


def test_a_deleted_take_is_not_left_in_the_networks(speaker, brief_refinement):
    more = puppet.recordings(puppet.PHRASES[:2], seed=50)
    speaker.update(add=more, discard=speaker.take_ids()[:1])
    assert retrain(speaker).n_afresh == 41


def test_a_wrong_correction_is_left_out(speaker, brief_refinement):
    right, other = puppet.recordings(puppet.PHRASES[:2], seed=50)
    speaker.update(add=[replace(right, take=other.take)])
    assert retrain(speaker).misread == (right.id,)


def test_early_networks_are_used_but_never_stored(pip, brief_refinement):
    stages = retraining(pip)
    quick, early = next(stages), next(stages)
    assert (bool(quick.best.refinement), bool(early.best.refinement)) == (False, True)
    assert pip.stored_model().refinement is None
    assert next(stages).best.refinement
    assert not is_outdated(pip, pip.stored_model())
