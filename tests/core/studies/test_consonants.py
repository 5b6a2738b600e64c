import numpy as np
import pytest
from scipy.stats import entropy

from lipwise.core.errors import InputError
from lipwise.core.studies.consonants import (
    MACHINES,
    ConsonantStudy,
    identification_entropy,
    study_consonants,
)


def test_entropy_agrees_with_scipy():
    rates = np.array([[1, 0, 0], [0.5, 0.25, 0.25]])
    assert identification_entropy(rates) == pytest.approx(entropy(rates, base=2, axis=1))


def test_the_tree_is_cut_where_every_cluster_is_three_quarters_correct():
    counts = np.array(
        [[5, 5, 0, 0, 0], [4, 5, 1, 0, 0], [0, 0, 6, 3, 1], [0, 0, 3, 7, 0], [0, 1, 0, 0, 9]]
    )
    study = ConsonantStudy(
        "x", ("p", "b", "f", "v", "l"), {}, (1,) * 5, dict.fromkeys(MACHINES, counts)
    )
    assert sorted(map(sorted, study.clusters())) == [["b", "p"], ["f", "v"], ["l"]]
    assert study.classes("Kricos") == [("f", "v"), ("p", "b"), ("l",)]
    assert study.correct("Machine B", "Kricos") == pytest.approx([0.95, 0.95, 0.9])


def test_the_demo_speaker(demo):
    study = study_consonants("demo", demo.tracks.trained)
    assert {"zh", "m"} <= set(study.too_few)
    seen, held_out = (study.correct(machine, "Consonants").mean() for machine in MACHINES)
    assert seen > held_out > 2 / len(study.consonants)
    assert study.as_map().viseme_of("p") == study.as_map().viseme_of("b")


def test_too_little_speech_is_refused(demo):
    with pytest.raises(InputError, match="Record more"):
        study_consonants("demo", demo.tracks.trained[:2])
