import numpy as np

from lipwise.core.face.likeness import likeness
from lipwise.core.face.presence import Change, Presence
from tests import puppet
from tests.stand_in import any_likeness

FIRST, SECOND = (any_likeness(np.random.default_rng(seed)) for seed in range(2))


def changes(*script):
    presence = Presence()
    frames = [
        (face, frontal) for face, seconds, frontal in script for _ in range(round(25 * seconds))
    ]
    pushed = (
        presence.push(i / 25, face, frontal=frontal) for i, (face, frontal) in enumerate(frames)
    )
    return list(filter(None, pushed))


def test_a_passer_by_is_no_visitor():
    assert changes((FIRST, 0.6, True), (None, 2, True), (FIRST, 0.6, True)) == []


def test_a_look_away_is_not_leaving():
    for away in ((None, 5, True), (SECOND, 5, False)):
        assert changes((FIRST, 2, True), away, (FIRST, 2, True)) == [Change.ARRIVED]


def test_an_empty_seat_is():
    assert changes((FIRST, 2, True), (None, 9, True)) == [Change.ARRIVED, Change.LEFT]


def test_another_sitter_with_no_gap_is_a_new_visitor():
    assert changes((FIRST, 2, True), (SECOND, 4, True)) == [
        Change.ARRIVED,
        Change.LEFT,
        Change.ARRIVED,
    ]


def test_a_slow_change_is_the_same_visitor():
    rng = np.random.default_rng(0)
    first, last = rng.integers(256, size=(2, 128, 128, 3))
    landmarks = puppet.mouth(0, (1, 16, 0), rng).landmarks
    views = [likeness(each.astype(np.uint8), landmarks) for each in np.linspace(first, last, 30)]
    assert Change.LEFT in changes((views[0], 2, True), (views[-1], 4, True))
    drift = [(view, 0.2, True) for view in views]
    assert changes(*drift) == [Change.ARRIVED]
