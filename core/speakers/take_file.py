"""The stored form of a take. It is durable: every later release must read it."""

import json

import numpy as np

from lipwise.core.face.landmarks import N_LANDMARKS
from lipwise.core.face.patch import PATCH_SHAPE
from lipwise.core.face.take import MAX_TAKE, Take
from lipwise.core.lips.measures import measures_of
from lipwise.core.recognition.units import Word
from lipwise.core.speakers.archive import read_arrays, write_arrays
from lipwise.core.training.recording import Recording
from lipwise.core.vocabulary.phonemes import PHONEMES

# A take of the greatest length, at 240 frames a second.
MAX_TAKE_BYTES = 100_000_000
MAX_TAKE_PHONEMES = 1500


def encoded(recording: Recording) -> bytes:
    about = json.dumps({"words": recording.transcript, "sitting": recording.sitting})
    return write_arrays({"about": np.frombuffer(about.encode(), np.uint8), **vars(recording.take)})


def decoded(take_id: str, data: bytes) -> Recording:
    """Raises ValueError for anything but a sound take."""
    arrays = read_arrays(data, limit=MAX_TAKE_BYTES)
    try:
        about = json.loads(arrays.pop("about").tobytes())
        transcript = tuple(Word(word, tuple(phonemes)) for word, phonemes in about["words"])
        recording = Recording(take_id, transcript, Take(**arrays), int(about["sitting"]))
        sound = _is_sound(recording)
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError("not a take") from error
    if not sound:
        raise ValueError("not a sound take")
    return recording


def _is_sound(recording: Recording) -> bool:
    take, count = recording.take, len(recording.take)
    layout = (
        (take.times, np.float64, (count,)),
        (take.landmarks, np.float32, (count, N_LANDMARKS, 3)),
        (take.placements, np.float32, (count, 2, 3)),
        (take.patches, np.uint8, (count, *PATCH_SHAPE)),
    )
    phonemes = [phoneme for word in recording.transcript for phoneme in word.phonemes]
    with np.errstate(all="ignore"):
        return bool(
            count
            and all(array.dtype == kind and array.shape == shape for array, kind, shape in layout)
            and all(np.isfinite(array).all() for array in (take.times, take.placements))
            and (np.diff(take.times) > 0).all()
            and take.duration <= MAX_TAKE
            and (np.abs(np.linalg.det(take.placements[:, :, :2])) > 1e-6).all()
            and np.isfinite(measures_of(take.landmarks)).all()
            and all(isinstance(spelling, str) and said for spelling, said in recording.transcript)
            and 0 < len(phonemes) <= MAX_TAKE_PHONEMES
            and set(phonemes) <= set(PHONEMES)
        )
