from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from lipwise.core.face.clip import enlarged
from lipwise.core.recognition.units import Word
from lipwise.core.speakers.firming import firming_prompts
from lipwise.core.studies.landscape import EXTENT, Traveller, places_of
from lipwise.core.training.alignment import align, examples_of
from lipwise.core.training.tokens import Spoken
from lipwise.core.visemes.differences import Differences, differences
from lipwise.core.visemes.personal import personal_map, ward
from lipwise.core.visemes.published import all_pairings, pairing
from lipwise.core.visemes.resemblance import Tokens
from lipwise.core.visemes.stories import story_of
from lipwise.core.visemes.viseme_map import VisemeMap
from lipwise.core.vocabulary.building import load_vocabulary
from lipwise.core.vocabulary.phonemes import FRONT_TO_BACK, PHONEMES
from tests import steadiness


def map_of(takes, renamed=None):
    said = [
        tuple(Word(w, tuple((renamed or {}).get(p, p) for p in s)) for w, s in take.transcript)
        for take in takes
    ]
    examples = [e for e in examples_of(said, [t.track for t in takes]) if e.is_long_enough()]
    return personal_map(Spoken.of(align(examples)).tokens)


def drawn(classes, count=30, seed=0):
    """The tokens of a speaker whose lips follow `classes`."""
    rng = np.random.default_rng(seed)
    said = [(PHONEMES.index(p), i) for i, members in enumerate(classes) for p in members.split()]
    phonemes, visemes = np.tile(np.transpose(said), count)
    rows = 4 * np.eye(len(classes))[visemes] + rng.normal(size=(len(visemes), len(classes)))
    return Tokens(phonemes, np.arange(len(rows)) // len(said), np.arange(len(rows)), rows, rows)


@pytest.mark.parametrize("seed", range(5))
def test_weighted_ward_is_scipys_on_repeated_points(seed):
    rng = np.random.default_rng(seed)
    points, masses = rng.normal(size=(12, 3)), rng.integers(1, 4, 12)
    squared = ((points[:, None] - points) ** 2).sum(2)
    tree = linkage(points.repeat(masses, 0), "ward")
    found = ward(np.stack([squared] * 3), masses.astype(float), np.array([0, 4, 9]))
    for together, count in zip(found, (12, 8, 3), strict=True):
        labels = fcluster(tree, count, "maxclust")[np.cumsum(masses) - 1]
        assert (together == (labels[:, None] == labels)).all()


ODD = ["p k", "b f", "m s", "t v", "w n", "l r", "iy uw", "aa ih"]


def test_lips_that_no_published_map_expects_get_their_own_map():
    found = personal_map(drawn(ODD))
    assert {frozenset(each) for each in found.classes} == {frozenset(c.split()) for c in ODD}
    assert set(found.unseen) == set(PHONEMES) - set(" ".join(ODD).split())
    against = differences(found, pairing("lee", "lee"))
    assert (("p", "k") in against.merges, ("p", "b") in against.separates) == (True, True)
    assert differences(found, personal_map(drawn(ODD, seed=1))) == Differences((), ())


def test_a_difference_that_only_half_the_takes_show_is_left_out():
    found = personal_map(drawn(ODD))
    halves = found.halves.copy()
    halves[1][np.ix_(*[found.places(["p", "k"])] * 2)] = 0.3
    assert ("p", "k") not in differences(
        replace(found, halves=halves), pairing("lee", "lee")
    ).merges


@pytest.mark.parametrize("classes", [["m"], ["m", "aa"], ["p b", "aa"], ODD])
def test_one_take_makes_nothing_firm(classes):
    found = personal_map(drawn(classes, count=1))
    assert found.firm == ()
    assert differences(found, pairing("lee", "lee")) == Differences((), ())
    assert np.isfinite(places_of(found)).all()


@pytest.mark.parametrize(("size", "least"), [(20, 0.5), (50, 0.6)])
def test_disjoint_enrolments_agree(demo, size, least):
    maps = [map_of(demo.tracks.trained[size * i : size * (i + 1)]) for i in range(4)]
    pairs = list(permutations(maps, 2))
    assert all(8 <= len(each.classes) <= 22 for each in maps)
    assert np.mean([steadiness.agreement(*pair) for pair in pairs]) >= least
    again = [each for pair in pairs for each in steadiness.firm_again(*pair)]
    assert np.mean(again) >= 0.85


def test_the_takes_outweigh_the_prior(demo):
    b, k, p = map_of(demo.tracks.trained[:50], {"p": "k", "k": "p"}).viseme_map.transcribe("bkp")
    assert b == k != p


def test_the_prompts_offered_bring_the_sounds_not_yet_seen(demo_recogniser):
    model = demo_recogniser.model
    offered = {p for prompt in firming_prompts(model) for word in prompt for p in word.phonemes}
    assert len(set(model.personal.unseen) - offered) <= 3 < len(model.personal.unseen) - 5


def test_the_sounds_vocabulary_has_every_phoneme_twice():
    sounds = load_vocabulary("sounds")
    counts = Counter(p for phrase in sounds.phrases for p in set(sounds.phonemes_of(phrase)))
    assert (
        sorted(FRONT_TO_BACK) == sorted(p for p in PHONEMES if counts[p] >= 2) == sorted(PHONEMES)
    )
    assert set(sounds.pictures) == set(sounds.lines)


def test_closed_lips_show_less_dark_than_open_ones(demo_recogniser):
    def darkness(phonemes):
        patches = demo_recogniser.model.clip_of(phonemes).patches()
        return (enlarged(patches[len(patches) // 2]).mean(2) < 70).sum()

    assert darkness(["aa", "ay"]) > 3 * darkness(["p", "b", "m"])


def test_the_dot_comes_near_f_and_v_in_sentences_that_have_them(demo, demo_recogniser):
    model = demo_recogniser.model
    places = places_of(model.personal)
    assert (np.abs(places) <= EXTENT).all()
    assert np.sort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1].min() > 0.9
    nearest = {True: [], False: []}
    for take in demo.tracks.unseen:
        traveller, track = Traveller(model, places), take.track
        path = np.array(
            [p for p, _ in map(traveller.push, track.times, track.parameters, strict=True)]
        )
        has_one = bool({"f", "v"} & {p for word in take.transcript for p in word.phonemes})
        goal = places[model.personal.places(["f", "v"])].mean(0)
        nearest[has_one].append(np.linalg.norm(path - goal, axis=1).min())
    assert np.median(nearest[True]) < 0.7 * np.median(nearest[False])


def test_every_pairing_has_a_story():
    assert all(", from " in (s := story_of(m.name)) or ", by " in s for m in all_pairings())
    assert story_of("woodward+disney").startswith("Consonants: Woodward and Barber, 1960")


def test_a_saved_map_named_mine_stands_beside_the_personal_one(pip):
    for name, members in (("Mine", "p"), ("mine (saved)", "b")):
        assert pip.save_map(VisemeMap.from_classes(name, [members])) == "mine (saved)"
    maps = pip.maps(model := pip.stored_model())
    assert (maps["mine"], maps["mine (saved)"].visemes) == (
        model.personal.viseme_map,
        {"v01": ("b",)},
    )
