from pathlib import Path

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.speakers.archive import unpack
from lipwise.core.studies.language.back_end import Stream, bigram_tables, scores_of
from lipwise.core.studies.language.features import mutual_information, z_scored
from lipwise.core.studies.language.identifier import VERSION, Identifier, Passage, evaluate
from lipwise.core.studies.language.simulation import simulate, viseme_confusions
from lipwise.core.studies.language.visemes import (
    viseme_table,
    visemes_of_phonemes,
    visemes_of_texts,
)
from lipwise.core.vocabulary import espeak
from tests import grid, puppet, splices


def named(visemes):
    return " ".join(list(viseme_table())[viseme] for viseme in visemes)


def test_phonemes_in_either_notation():
    assert (
        named(visemes_of_phonemes("b ih n", "x"))
        == named(visemes_of_phonemes("/b ɪ n/", "x"))
        == "p iy k"
    )
    assert named(visemes_of_phonemes("b ɔ̃ ʒ u ʁ", "x")) == "p oo ch uh w"
    with pytest.raises(InputError, match="'zz9' is not a phoneme"):
        visemes_of_phonemes("b zz9", "x")


@pytest.mark.skipif(not espeak.is_installed(), reason="needs espeak-ng")
def test_english_and_french_text():
    assert named(*visemes_of_texts(["fat chips"], "en")) == "f eh t ch iy p t"
    assert named(*visemes_of_texts(["bonjour papa"], "fr")) == "p oo ch uh w p aa p aa"
    with pytest.raises(InputError, match="code"):
        visemes_of_texts(["a"], "-v")


def test_mutual_information_of_a_copy_and_of_noise():
    rng = np.random.default_rng(0)
    classes = rng.integers(4, size=20_000)
    found = mutual_information(np.column_stack([classes, rng.random(len(classes))]), classes)
    assert found == pytest.approx([np.log(4), 0], abs=0.005)


def test_features_are_z_scores_at_100_hz(demo):
    sequences = z_scored([take.track for take in demo.tracks.unseen[:3]])
    assert len(sequences[0]) == round(100 * np.ptp(demo.tracks.unseen[0].track.times)) + 1
    assert np.vstack(sequences).std(0) == pytest.approx(1, abs=1e-3)


def test_segment_scores_are_mean_bigram_log_probabilities():
    stream = Stream([np.array([0, 1, 2, 1, 0])], [np.arange(5.0)], 5.0)
    tables = bigram_tables([[stream]])
    scores = scores_of(tables, Stream.joined([stream, stream]), np.array([[6.5, 8.5]]))
    assert scores[0, 0] == pytest.approx((tables[0, 0, 1, 2] + tables[0, 0, 2, 1]) / 2)


def test_the_simulation_reaches_its_accuracies_and_finds_only_real_differences(demo_recogniser):
    rng, pattern = np.random.default_rng(0), viseme_confusions(demo_recogniser.model.confusions)

    def text(bias):
        return np.cumsum(rng.choice(14, 3000, p=rng.dirichlet(np.full(14, bias)))) % 14

    found = simulate({"a": text(1), "b": text(1)}, pattern, (0.9, 0.5))
    assert found.accuracies == pytest.approx([0.9, 0.5], abs=0.04)
    rates = found.errors[..., 0] / found.errors[..., 1]
    assert rates[0, 0] < rates[1, 0] > rates[1, 3] == 0
    wrong, count = simulate({"a": text(1e6), "b": text(1e6)}, pattern, (0.9,)).errors[0, 0]
    assert wrong / count == pytest.approx(0.5, abs=0.07)


def test_forwards_and_backwards_are_told_apart_on_real_faces(held_out):
    times, passages = grid.word_times(), []
    for row, take in zip(*held_out, strict=True):
        spoken = take.between(times[row.video.name][0][1], times[row.video.name][-1][2])
        visemes = visemes_of_phonemes(" ".join(grid.VOCABULARY.phonemes_of(row.text.split())), "")
        passages.append(Passage("s1", "forwards", visemes, spoken))
        passages.append(Passage("s1", "backwards", visemes[::-1], splices.backwards(spoken)))
    found = evaluate(passages)
    wrong, count = found.errors.sum(0)[1]
    assert (found.held_out, count > 40) == ("passages", True)
    assert wrong / count <= 0.1
    assert found.changed_by_weights < 0.05


def test_a_model_of_the_first_format_still_opens():
    data = (Path(__file__).parents[2] / "fixtures" / "language-1.npz").read_bytes()
    identifier = unpack(data, Identifier, VERSION)
    take = puppet.take(" ".join(puppet.PHRASES), 50, before=0.1, after=0.1)
    for language, each in (("forwards", take), ("backwards", splices.backwards(take))):
        _, evidence = identifier.evidence(identifier.lips.project(each))
        assert identifier.languages[evidence[-1].argmax()] == language
