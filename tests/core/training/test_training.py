from types import SimpleNamespace

import numpy as np
import pytest

from lipwise.core.hmm.viterbi import best_path
from lipwise.core.recognition.decoding import decode
from lipwise.core.recognition.recogniser import vocabulary_graph
from lipwise.core.recognition.units import STILL, Units, transcript_of
from lipwise.core.training.alignment import align, examples_of
from lipwise.core.training.folds import folds_of
from lipwise.core.training.thresholds import calibrate
from lipwise.core.training.trials import Trial
from lipwise.core.visemes.published import pairing
from lipwise.core.vocabulary.building import vocabulary_from_lines
from tests import grid, puppet, splices

WORDS = ["red", "hat", "blue", "train"]


def scripted(vocabulary, *said):
    """A graph, and scores that spell out some words, with None for stillness."""
    units = Units(transcript_of(vocabulary.lexicon, vocabulary))
    states = [
        s
        for w in said
        for s in (units.states_of(*transcript_of([w], vocabulary)) if w else [STILL] * 9)
    ]
    return vocabulary_graph(vocabulary, units), 30 * np.eye(len(units), dtype="f4")[
        np.repeat(states, 2)
    ]


def test_repeated_words_and_pauses_come_out_as_said():
    graph, scores = scripted(
        vocabulary_from_lines("any", WORDS, free_order=True), None, "red", "red", None, "hat", None
    )
    found = decode(graph, scores)
    assert found.text == ("red", "red", "hat")
    assert [(span.start, span.end) for span in found.spans] == [(18, 30), (30, 42), (60, 72)]
    assert (found.misfit, found.has_ended) == (0, True)


def test_the_graph_allows_just_what_the_grammar_does():
    vocabulary, rng = (
        vocabulary_from_lines("some", ["(red|blue) (hat|train)", "hat (red)"]),
        np.random.default_rng(0),
    )
    graph, _ = scripted(vocabulary, None)
    texts = {
        graph.text(best_path(graph.states, rng.normal(0, 9, (40, len(graph.states.emissions)))))
        for _ in range(200)
    }
    assert all(map(vocabulary.grammar.accepts, texts))
    assert len(texts) == 6


def test_an_unfinished_sentence_has_not_ended():
    found = decode(*scripted(puppet.VOCABULARY, None, "red", None))
    assert not found.has_ended
    assert found.shortfall > 50
    assert found.finality == pytest.approx(-found.shortfall)


@pytest.mark.parametrize(
    ("lines", "free_order"),
    [(WORDS, False), (["red hat", "blue train"], True), (["red (hat|)"], False)],
)
def test_an_ending_is_not_doubted_where_any_word_may_be_the_last(lines, free_order):
    vocabulary = vocabulary_from_lines("any", lines, free_order=free_order)
    assert decode(*scripted(vocabulary, None, "red", "hat", None)).finality == np.inf


def test_two_equal_readings_share_their_confidence():
    vocabulary = vocabulary_from_lines("two", ["(red|hat) train"])
    (graph, first), (_, second) = (scripted(vocabulary, word, "train") for word in ("red", "hat"))
    found = decode(graph, np.maximum(first, second))
    (doubtful, (rival,)), (sure, _) = found.word_posteriors
    assert (doubtful, rival.probability, sure) == pytest.approx((0.5, 0.5, 1), abs=0.01)
    assert {found.text, found.text_with(rival)} == {("red", "train"), ("hat", "train")}


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.normal(3, 3, 2000)
    right = rng.random(2000) < 1 / (1 + np.exp(-logits / 2))

    def trial(logit, is_right):
        best = SimpleNamespace(text=("a" if is_right else "b",), lead=8.0, finality=90.0)
        best.word_posteriors = [(1 / (1 + np.exp(-logit)), [])]
        ranking = SimpleNamespace(best=best, stray=0.0)
        return Trial(("a",), ranking, misfit=0.2, loss=0, backwards_misfit=2.0, impostor=None)

    found = calibrate(
        list(map(trial, logits, right, strict=True)), vocabulary_from_lines("two", ["a", "b"])
    )
    assert (found.slope, found.intercept) == pytest.approx((0.5, 0), abs=0.12)
    assert 0.2 < found.misfit_limit < 2


def test_a_phrases_takes_fall_in_different_folds():
    transcripts = [transcript_of(text.split(), puppet.VOCABULARY) for text in puppet.PHRASES * 3]
    folds = folds_of(transcripts, 4)
    assert sorted(index for fold in folds for index in fold) == list(range(12))
    assert all(len({transcripts[index] for index in fold}) == len(fold) for fold in folds)


def test_a_map_ties_its_phonemes_and_words_in_context_come_apart(puppet_trained):
    model, lee = puppet_trained.model.gaussians, pairing("lee", "lee")
    (b,), (m,) = (
        model.units.states_of(*transcript_of([w], puppet.VOCABULARY))[:1] for w in ("big", "mouse")
    )
    assert (model.plain(lee).means[b] == model.plain(lee).means[m]).all()
    assert (model.in_context(lee).means[b] != model.in_context(lee).means[m]).any()


def test_a_fold_is_fitted_without_its_takes(puppet_trained):
    alignment = puppet_trained.alignment
    counts = np.bincount(np.concatenate(alignment.states[2:]), minlength=len(alignment.model.units))
    assert alignment.without([0, 1]).statistics[:, 0].tolist() == counts.tolist()


def test_a_flat_start_finds_the_corpus_word_times_through_stillness_and_pauses(s1, s1_recogniser):
    rng, times, tracks, starts = np.random.default_rng(0), grid.word_times(), [], []
    recordings = list(s1.recordings())
    for number, (recording, row) in enumerate(
        zip(recordings, grid.rows("s1-enrol-50"), strict=True)
    ):
        take, words = recording.take, times[row.video.name]
        pause = rng.integers(12, 50) * splices.STEP * (number % 2)
        lead = splices.resting(take, rng.uniform(0.2, 6))
        padded = splices.joined([lead, splices.with_pause(take, words[2][1], pause)])
        tracks.append(s1_recogniser.model.lips.project(padded))
        shift = len(lead) * splices.STEP - take.times[0]
        starts.append([start + shift + pause * (i >= 2) for i, (_, start, _) in enumerate(words)])
    found = align(examples_of([recording.transcript for recording in recordings], tracks))
    ours = [
        e.times[[span.start for span in spans]]
        for e, spans in zip(found.examples, found.spans, strict=True)
    ]
    gaps = np.abs(np.subtract(ours, starts))[:, [1, 3, 4, 5]]
    assert np.median(gaps) < 0.06
    assert (gaps < 0.2).mean() > 0.9
