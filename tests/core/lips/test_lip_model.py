from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lipwise.core.face.guidance import guidance
from lipwise.core.face.landmarks import LIPS, in_head_frame
from lipwise.core.face.patch import HEIGHT, in_patch, patch_to_bgr
from lipwise.core.lips.alteration import altered
from lipwise.core.lips.features import Track, delta
from lipwise.core.lips.measures import measures_of
from lipwise.core.lips.movement import moving_frames
from lipwise.core.lips.sampling import sample
from lipwise.core.lips.smile import smiling
from tests import puppet


def test_the_heads_pose_is_removed():
    landmarks = puppet.take("red hat").landmarks
    for seed in range(5):
        moved = 2.7 * landmarks @ Rotation.random(random_state=seed).as_matrix() + (300, 40, 9)
        assert in_head_frame(moved) == pytest.approx(in_head_frame(landmarks), abs=1e-4)


def test_measures_of_an_ellipse():
    mouth = puppet.mouth(0.0, (5, 17, 0), np.random.default_rng(0))
    height, width, *_, rounding, area = measures_of(mouth.landmarks[None])[0]
    assert (height, width, rounding) == pytest.approx((20 / 80, 40 / 80, 0.5), rel=0.02)
    assert area == pytest.approx(np.pi * 10 * 20 / 80**2, rel=0.03)


def test_sampling_agrees_with_opencv():
    patches = puppet.take("red hat").patches[12:14]
    points = np.random.default_rng(0).integers(0, 32 * 50, (2, 2, 40)).astype("f4") / 32
    for patch, (x, y), ours in zip(patches, points, sample(patches, points), strict=True):
        theirs = (
            cv2.remap(patch.astype("f4"), x[None], y[None], cv2.INTER_LINEAR).reshape(2, -1).sum(0)
        )
        assert ours == pytest.approx((theirs - theirs.mean()) / theirs.std(), abs=1e-2)


def test_parameters_ignore_the_lights_level(s1, s1_recogniser):
    take, lips = next(s1.recordings()).take, s1_recogniser.model.lips
    dim = take.patches.copy()
    dim[:, :HEIGHT] = (0.7 * dim[:, :HEIGHT] + 10).round()
    change = lips.project(replace(take, patches=dim)).parameters - lips.project(take).parameters
    assert np.abs(change).mean() < 0.1


def test_a_mouth_is_drawn_back_from_its_parameters(held_out, s1_recogniser):
    take, model = held_out[1][0], s1_recogniser.model
    rows = model.lips.project(take).parameters
    real = np.array([patch_to_bgr(patch)[6:48, 4:60] for patch in take.patches], float)
    drawn = np.array([model.portrait.draw(row, zoom=1) for row in rows], float)
    assert np.corrcoef((real - real.mean(0)).ravel(), (drawn - drawn.mean(0)).ravel())[0, 1] > 0.8
    points = in_patch(take.landmarks[:, LIPS], take.placements)
    assert np.abs(np.array(list(map(model.portrait.lips, rows))) - points).mean() < 0.6


@pytest.mark.parametrize("compressed", [False, True])
def test_an_altered_take_is_the_same_speech(puppet_trained, compressed):
    lips, take = puppet_trained.model.lips, puppet.take("red hat")
    other = altered(take, np.random.default_rng(0), compressed=compressed, smiles=0)
    first, second = (lips.project(each).at(take.times)[:, 0] for each in (take, other))
    assert 0.9 < np.corrcoef(first, second)[0, 1] < 1


def test_a_smile_widens_the_mouth_and_keeps_its_speech(puppet_trained):
    lips, take = puppet_trained.model.lips, puppet.take("red hat")
    smiles = [smiling(take, np.random.default_rng(seed)) for seed in range(8)]
    widths = [measures_of(each.landmarks)[:, 1].mean() for each in (take, *smiles)]
    assert np.median(widths[1:]) > 1.05 * widths[0]
    first, *others = (delta(lips.project(each).frames())[:, 0] for each in (take, *smiles))
    assert np.corrcoef(first, others)[0].min() > 0.9


def test_frames_follow_the_timestamps():
    times = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.09, 40))
    track = Track(times, (3 * times[:, None]).astype("f4"))
    assert track.frames()[:, 0] == pytest.approx(3 * track.frame_times(), abs=1e-4)
    assert delta(track.frames())[2:-2] == pytest.approx(3 / 50, abs=1e-4)


def test_movement_is_found_in_any_amount_of_stillness(puppet_trained):
    befores = (0.1, 1.0, 12.0)
    tracks = [
        puppet_trained.model.lips.project(puppet.take("big mouse", before=b)) for b in befores
    ]
    for before, track, moving in zip(
        befores, tracks, moving_frames([t.frames() for t in tracks]), strict=True
    ):
        times = track.frame_times()[moving]
        assert (times[0], times[-1]) == pytest.approx((before, track.times[-1] - 0.7), abs=0.2)


def test_hints():
    mouth, room = (
        puppet.mouth(0.0, (3, 15, 0), np.random.default_rng(0)),
        np.full((240, 320, 3), 130, np.uint8),
    )
    turned = (mouth.landmarks - 64) @ Rotation.from_euler("y", 40, degrees=True).as_matrix() + 64
    assert guidance(room, mouth, 30).hint == ""
    assert guidance(room, None, 30).hint == "No face"
    assert guidance(room // 5, mouth, 30).hint == "Too dark"
    assert guidance(room, replace(mouth, landmarks=mouth.landmarks / 2), 30).hint == "Come closer"
    assert guidance(room, replace(mouth, landmarks=turned), 30).hint == "Face the camera"
    assert guidance(room[:80], mouth, 30).hint.startswith("Bring your mouth")
    assert guidance(room, mouth, 8).hint.startswith("Slow camera")


def test_dark_skin_in_a_lit_room_is_not_too_dark():
    mouth, picture = (
        puppet.mouth(0.0, (3, 15, 0), np.random.default_rng(0)),
        np.full((240, 320, 3), 22, np.uint8),
    )
    picture[:20, 280:] = 140
    assert guidance(picture, replace(mouth, patch=mouth.patch // 8), 30).light == ""
