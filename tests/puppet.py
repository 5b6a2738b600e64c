"""A drawn speaker, whose mouth takes a shape of its own for each of Lee's visemes."""

from dataclasses import replace

import cv2
import numpy as np

from lipwise.core.face.patch import cut_patch, patch_placement
from lipwise.core.face.take import Mouth, Take
from lipwise.core.recognition.units import transcript_of
from lipwise.core.training.recording import Recording
from lipwise.core.visemes.published import pairing
from lipwise.core.vocabulary.building import vocabulary_from_lines

STEP = 0.04
PHRASES = ("red hat", "blue train", "big mouse", "ice cream")
VOCABULARY = vocabulary_from_lines("puppet", PHRASES)
_LEE = pairing("lee", "lee")
_REST = (0.5, 16.0, 0.0)
_SHAPES = dict(
    zip(
        [*_LEE.visemes, "gar"],
        np.random.default_rng(1).uniform((1, 11, 0), (8, 20, 1), (len(_LEE.visemes) + 1, 3)),
        strict=True,
    )
)
_CHIN = [(0, 18), (0, 24), (0, 29), (0, 33), (-8, 23), (8, 23), (-8, 32), (8, 32)]
_SIDE = [(-30, -22), (-26, -14), (-28, -6), (-28, 6)]
_EYE = [(-35, -55), (-13, -55), (-45, -35), (-15, -22)]
_NOSE = [(0, -58), (0, -50), (0, -40), (0, -28)]


def mouth(time, shape, rng):
    height, width, teeth = shape
    angles = np.arange(20) * np.pi / 10
    inner = -np.column_stack([width * np.cos(angles), height * np.sin(angles)])
    outer = -np.column_stack([(width + 3) * np.cos(angles), (height + 5) * np.sin(angles)])
    fixed = [*_SIDE, *np.multiply(_SIDE, (-1, 1)), *_EYE, *np.multiply(_EYE, (-1, 1)), *_NOSE]
    points = np.vstack([outer, inner, np.add(_CHIN, (0, height)), fixed]) + 64
    image = np.full((128, 128, 3), (120, 150, 200), np.uint8)
    for ring, colour in ((points[:20], (90, 90, 190)), (points[20:40], (20 + 200 * teeth,) * 3)):
        cv2.fillPoly(image, [(16 * ring).astype(np.int32)], colour, cv2.LINE_AA, 4)
    landmarks = np.column_stack([points, np.zeros(len(points))]) + rng.normal(0, 0.05, (68, 3))
    placement = patch_placement(landmarks := landmarks.astype(np.float32))
    return Mouth(time, landmarks, placement, cut_patch(image, placement))


def mouths(phonemes, rng, *, start=0.0, before=0.5, after=0.7):
    keys = [_REST, *(_SHAPES[viseme] for viseme in _LEE.transcribe(phonemes)), _REST]
    moments = before + np.cumsum([0, *rng.uniform(0.09, 0.13, len(keys) - 1)])
    times = np.arange(0, moments[-1] + after, STEP)
    shapes = np.column_stack([np.interp(times, moments, column) for column in np.transpose(keys)])
    return [mouth(start + time, shape, rng) for time, shape in zip(times, shapes, strict=True)]


def turning(axis, degrees, swings, rng, *, start=0.0, swing=0.25):
    """A still mouth on a head that swings so far either way: about x to nod, and y to shake."""
    times = np.arange(-0.3, swings * swing + 0.3, STEP)
    angles = np.radians(degrees) * np.sin(np.pi * times.clip(0, swings * swing) / swing)
    for time, angle in zip(times, angles, strict=True):
        still, turn = (
            mouth(start + time + 0.3, _REST, rng),
            cv2.Rodrigues(angle * np.eye(3)[axis])[0],
        )
        yield replace(still, landmarks=((still.landmarks - 64) @ turn.T + 64).astype(np.float32))


def take(text, seed=0, vocabulary=VOCABULARY, **timing):
    phonemes = vocabulary.phonemes_of(text.split())
    return Take.of(mouths(phonemes, np.random.default_rng(seed), **timing))


def recordings(texts=PHRASES * 2, vocabulary=VOCABULARY, seed=0):
    return [
        Recording.of(transcript_of(text.split(), vocabulary), take(text, seed + i, vocabulary), 1)
        for i, text in enumerate(texts)
    ]
