import itertools

import numpy as np
import pytest

from lipwise.core.errors import InputError
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers import take_detector as refusals
from lipwise.core.speakers.sitting import Sitting, lengths_for, prompts_for
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.take_detector import Outcome, TakeDetector
from lipwise.core.vocabulary.building import bundled_vocabularies, load_vocabulary
from tests import grid, puppet, splices

PROMPT = transcript_of(["big", "mouse"], puppet.VOCABULARY)


def outcome(take, prompt=PROMPT, *, hidden=(0, 0), detector=None):
    detector = detector or TakeDetector()
    detector.listen(prompt)
    pushed = (detector.push(m.time, None if hidden[0] <= m.time < hidden[1] else m) for m in take)
    return next(filter(None, pushed), None)


def test_a_take_starts_and_ends_by_itself():
    found = outcome(puppet.take("big mouse", before=3, after=3))
    assert found.refusal == ""
    assert 2.0 < found.take.times[0] < 2.9
    assert 4.0 < found.take.times[-1] < 4.9


def test_refusals():
    still = splices.resting(puppet.take("big mouse"), 12)
    long_prompt = transcript_of(["blue", "train"] * 4, puppet.VOCABULARY)
    assert outcome(still).refusal == refusals.NO_MOVEMENT
    assert outcome(still, hidden=(0, 12)).refusal == refusals.NO_FACE
    assert outcome(puppet.take("big mouse", after=3), hidden=(0.8, 1.5)).refusal == refusals.NO_FACE
    assert outcome(puppet.take("blue train", after=3), long_prompt).refusal == refusals.CUT_OFF
    assert outcome(puppet.take("blue train " * 25)).refusal == refusals.NO_END


def test_holding_the_key_outlasts_any_stillness():
    detector, mouths = TakeDetector(), list(puppet.take("big mouse", after=6))
    detector.listen(PROMPT)
    detector.hold()
    assert not any(detector.push(mouth.time, mouth) for mouth in mouths)
    assert detector.release().refusal == ""
    detector = TakeDetector()
    detector.listen(PROMPT)
    detector.hold()
    assert not any(detector.push(mouth.time, mouth) for mouth in mouths[:22])
    assert detector.release().refusal == refusals.CUT_OFF


def test_pauses_between_words_split_no_real_take(s1):
    rng, times, detector, refused = np.random.default_rng(0), grid.word_times(), TakeDetector(), 0
    for number, (recording, row) in enumerate(
        zip(s1.recordings(), grid.rows("s1-enrol-50"), strict=True)
    ):
        words, take = times[row.video.name], recording.take
        pause = rng.integers(12, 51) * splices.STEP * (number % 2)
        paused = splices.with_pause(take, words[1 + number % 5][1], pause)
        whole = splices.joined([paused, splices.resting(take, 3, at_end=True)])
        whole.times[:] += 20 * number
        found = outcome(whole, recording.transcript, detector=detector)
        refused += bool(found.refusal)
        assert found.take.times[-1] > 20 * number + words[-1][2] - take.times[0] + pause
    assert refused <= 2


@pytest.mark.parametrize("words", [(3, 3), (0, 1), (0, 3)])
def test_short_real_prompts_are_kept_and_end_promptly(s1, words):
    takes = [recording.take for recording in s1.recordings()]
    detector, waits, refused = TakeDetector(), [], 0
    for text, take in zip(*grid.cut(grid.rows("s1-enrol-50"), takes, *words), strict=True):
        # Saying a phrase by itself, the lips go back to where they were.
        take = splices.later(splices.returning(take), 20 * len(waits))
        detector.listen(transcript_of(text.split(), grid.VOCABULARY))
        pushed = ((m.time, detector.push(m.time, m)) for m in splices.held(take, 12))
        time, found = next(pair for pair in pushed if pair[1])
        waits.append(time - take.times[-1])
        refused += bool(found.refusal)
    assert refused <= 2
    assert np.median(waits) <= 0.9


def test_a_pause_in_a_short_prompt_seldom_splits_it(s1):
    rows, times, detector, split = grid.rows("s1-enrol-50"), grid.word_times(), TakeDetector(), 0
    for number, (recording, row) in enumerate(zip(s1.recordings(), rows, strict=True)):
        second = times[row.video.name][1]
        paused = splices.with_pause(recording.take, second[1], 1.2)
        take = splices.held(paused.between(0, second[2] + 1.2), 3)
        found = outcome(
            splices.later(take, 20 * number), recording.transcript[:2], detector=detector
        )
        split += found.take.times[-1] < 20 * number + second[1] + 1.2
    # Now and then, the lips have already moved as long and as far as the whole prompt takes.
    assert split <= 2


def test_a_sitting_keeps_skips_and_redoes():
    guest, take = Speaker.guest(Profile("Guest", puppet.VOCABULARY)), puppet.take("red hat")
    sitting = Sitting(guest, prompts_for(guest, 3), practice=1)
    sitting.judge(Outcome(take))
    assert (guest.take_ids(), sitting.is_practice) == ([], False)
    first = sitting.prompt
    for offered in (False, True):
        sitting.judge(Outcome(take, "no"))
        assert (sitting.prompt, sitting.may_keep_anyway) == (first, offered)
    sitting.keep_anyway()
    assert [recording.transcript for recording in guest.recordings()] == [first]
    sitting.redo()
    assert (guest.take_ids(), sitting.prompt) == ([], first)
    for _ in range(3):
        sitting.skip()
    assert sitting.prompt is None


def test_a_take_outlives_a_full_disk(monkeypatch):
    guest = Speaker.guest(Profile("Guest", puppet.VOCABULARY))
    sitting = Sitting(guest, [PROMPT])
    with monkeypatch.context() as patch:
        patch.setattr(guest, "update", lambda **_: grid.fail(InputError("full")))
        with pytest.raises(InputError):
            sitting.judge(Outcome(puppet.take("big mouse")))
    sitting.keep_anyway()
    assert len(guest.take_ids()) == 1


def test_the_party_set_takes_about_a_minute():
    count, seconds = lengths_for(load_vocabulary("party"))[0]
    assert count == 20
    assert 45 < seconds < 75
    assert all(a < b for v in bundled_vocabularies() for a, b in itertools.pairwise(lengths_for(v)))
