from dataclasses import replace

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.lips.features import Track
from lipwise.core.studies.map_bench import bench_folds, cross_validated
from lipwise.core.studies.map_study import (
    MapStudy,
    combined,
    critical_difference,
    run_study,
    standard_error,
    study_of,
)
from lipwise.core.studies.race import telling_sentences
from lipwise.core.visemes.homophenes import phrase_groups
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import VisemeMap, phoneme_map
from lipwise.core.vocabulary.building import load_vocabulary
from tests import grid


def test_critical_difference_matches_demsars_example():
    """Four classifiers on 14 data sets: q is 2.569, and the difference 1.25."""
    ranks, gap = critical_difference(np.tile([0.9, 0.7, 0.7, 0.1], (14, 1)))
    assert ranks.tolist() == [1, 2.5, 2.5, 4]
    assert gap == pytest.approx(1.25, abs=0.005)


def test_correctness_accuracy_and_standard_error():
    study = MapStudy("a", "", ("m",), np.ones(1), np.array([[[10, 1, 1, 2]], [[30, 3, 0, 0]]]))
    assert (study.overall()[0], study.overall(insertions=True)[0]) == pytest.approx(
        (35 / 40, 33 / 40)
    )
    assert standard_error(study.rates())[0] == pytest.approx(
        np.std([0.8, 0.9], ddof=1) / np.sqrt(2)
    )
    assert combined([study, study]).errors.shape == (4, 1, 4)


def test_nothing_is_fitted_on_a_test_fold(demo):
    takes = list(demo.tracks.trained[:30])
    before = next(bench_folds(takes, grid.VOCABULARY))
    for index in before.fold.held_out:
        track = takes[index].track
        takes[index] = replace(takes[index], track=Track(track.times, -track.parameters))
    after = next(bench_folds(takes, grid.VOCABULARY))
    assert (before.fold.model.transform == after.fold.model.transform).all()
    assert (before.fold.model.statistics == after.fold.model.statistics).all()
    assert before.own_maps == after.own_maps
    assert (
        cross_validated([after], phoneme_map()).accuracy
        < cross_validated([before], phoneme_map()).accuracy
    )


def test_merging_everything_reads_worse_than_merging_nothing(demo):
    folds = list(bench_folds(demo.tracks.trained[:50], grid.VOCABULARY))
    maps = phoneme_map(), pairing("woodward", "disney"), VisemeMap("none", {})
    fine, coarse, none = (cross_validated(folds, each) for each in maps)
    assert fine.words == 300
    assert fine.accuracy > coarse.accuracy > none.accuracy


def test_a_study_fills_in_and_is_kept_until_the_takes_change(pip, puppet_trained):
    model, so_far = puppet_trained.model, []
    study = run_study(pip, model, lambda progress: so_far.append(progress.result))
    assert [len(each.errors) for each in so_far[1:]] == list(range(1, 9))
    assert len(study.names) == 120 + 1 + 6
    assert all(0 <= each.right <= each.recognised for each in study.precisions)
    assert study_of(pip, model, grid.fail).readings == study.readings
    pip.update(discard=pip.take_ids()[:1])
    assert len(study_of(pip, model).errors) == 7


def test_takes_of_another_vocabulary_cannot_be_scored(demo):
    with pytest.raises(InputError, match="Record 4 more"):
        bench_folds(demo.tracks.trained[:10], load_vocabulary("party"))


def test_suggestions_are_where_the_maps_disagree():
    party, maps = load_vocabulary("party"), [phoneme_map(), pairing("woodward", "disney")]
    tied = {phrase for group in phrase_groups(party, maps[1]) for phrase in group}
    assert {" ".join(words) for words in telling_sentences(party, maps, len(tied))} == tied != set()
