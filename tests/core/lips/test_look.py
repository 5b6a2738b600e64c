import cv2
import numpy as np
import pytest
from scipy import ndimage

from lipwise.core.face.patch import BLACK, HEIGHT, PATCH_SHAPE, WIDTH, in_patch
from lipwise.core.lips import edges as edge_maps
from lipwise.core.lips.edges import edges
from lipwise.core.lips.look import Look
from tests import puppet


def test_edges_agree_with_scipy():
    patches = np.random.default_rng(0).integers(256, size=(3, *PATCH_SHAPE), dtype=np.uint8)
    light = np.log(np.maximum(patches[:, :HEIGHT].astype(float) - BLACK, 0) + 8)
    light = ndimage.correlate(light, np.outer([1, 2, 1], [1, 2, 1])[None] / 16)
    down, across = (np.roll(light, 1, axis) - np.roll(light, -1, axis) for axis in (1, 2))
    spot = light - np.mean([np.roll(light, step, axis) for step in (4, -4) for axis in (1, 2)], 0)
    kinds = np.maximum([down, -down, np.abs(across), spot, -spot], 0)[:, :, 10:46, 8:56]
    cells = np.einsum("ktyx,iy,xj->tikj", kinds, edge_maps._DOWN, edge_maps._ACROSS).reshape(3, -1)
    assert edges(patches) ** 2 == pytest.approx(cells / cells.mean(1)[:, None] + 0.05, abs=1e-3)


def test_edges_see_speech_and_not_a_mirror_or_the_light():
    patches = puppet.take("red hat").patches
    usual, shade = edges(patches), np.linspace(0.6, 1, WIDTH)
    assert edges(patches[:, :, ::-1]) == pytest.approx(usual, abs=1e-4)
    shaded = ((patches - BLACK) * shade + BLACK).round().astype(np.uint8)
    assert np.std(edges(shaded) - usual, 0).mean() < 0.2 * np.std(usual, 0).mean()
    assert np.isfinite(edges(np.zeros_like(patches))).all()


def test_a_look_moves_the_picture_and_the_landmarks_together():
    take = puppet.take("red hat")
    look = Look(np.full((HEIGHT, WIDTH, 2), (2.0, -1.0)), 1.0, np.ones((HEIGHT, WIDTH)))
    moved = look.applied(take, np.full((len(take), 2), (1, 0), np.float32))
    assert (moved.patches[:, 1:HEIGHT, :-3] == take.patches[:, : HEIGHT - 1, 3:]).all()
    before, after = (in_patch(each.landmarks[:, :48], each.placements) for each in (take, moved))
    assert after == pytest.approx(before + np.array([-3, 1]), abs=1e-3)


def test_a_look_is_measured_from_five_other_sentences(s1):
    def elsewhere(take):
        """Sheared, lowered, shaded and more contrasty, by other means than a Look's."""
        patches, move = take.patches.copy(), np.array([[1, 0.1, -2], [0, 0.92, 4]])
        for picture in patches[:, :HEIGHT]:
            warped = cv2.warpAffine(picture, move, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
            picture[:] = BLACK + 219 * ((warped - BLACK) / 219) ** 1.5 * np.linspace(
                0.6, 1.2, WIDTH
            )
        return type(take)(take.times, take.landmarks, take.placements, patches)

    takes = [recording.take for recording in s1.recordings()]
    look = Look.between(takes[:40], list(map(elsewhere, takes[40:45])))
    assert look.gamma == pytest.approx(1.5, abs=0.25)
    for take in takes[45:]:
        movements = [
            each.patches[:, 12:44, 12:52] for each in (elsewhere(take), take, look.applied(take))
        ]
        true, before, after = (each - each.mean(0) for each in movements)
        assert np.std(after - true) < 0.5 * np.std(before - true)
