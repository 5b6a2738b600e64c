"""Runs the real Talk page with one of the webcam's people, and prints what came of it as JSON.

They enrol 19 of their words and phrases, add the twentieth in the window, and then mouth every test
clip. Their nods and shakes are a still picture, warped through its face mesh.
"""

import json
import os
import sys
import threading
import time

import lipwise.core  # noqa: F401  It sets BLAS up, and so must come before NumPy.

# isort: split
import numpy as np
from PySide6.QtWidgets import QApplication

from lipwise.app.window.launch import forget_opencv_qt
from lipwise.app.window.shell import Window
from lipwise.core.reading.conversation import Conversation
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.updating import retrain
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame
from lipwise.core.vocabulary.building import vocabulary_for
from tests import conditions, grid
from tests.benchmarks import cache, people
from tests.stand_in import Unplugged, until

_STEP = 1 / 15


class Person:
    """A source whose script gives lists of frames. Each is shown once the last has been seen."""

    is_live = False

    def __init__(self, live, script):
        self._script, self._seen, self.is_done = script, threading.Semaphore(0), False
        live.sighted.connect(lambda sight: self._seen.release())

    def frames(self, stop):
        now = time.perf_counter()
        for frames in self._script:
            for frame in frames:
                yield Frame(now + frame.time, frame.image)
                self._seen.acquire()
            now += frames[-1].time + _STEP
        self.is_done = True


def held(frame, seconds):
    return [Frame(moment, frame.image) for moment in np.arange(0, seconds, _STEP)]


def mouthed(row):
    frames = list(VideoFile(row.video))
    return held(frames[0], 1), frames, held(frames[-1], 2.4)


def play(script):
    window.session.sources.use(person := Person(window.session.live, script))
    until(lambda: person.is_done)


def add_the_last(rows):
    page, times = window.talk_page, {}
    page.board.book_wanted.emit()
    page.book.text.setText(rows[0].text)
    page.book.add()
    until(lambda: page.recorder.sitting)
    page.recorder.finished.connect(lambda: times.update(last=time.perf_counter()))
    window.session.training.trained.connect(
        lambda *_: times.setdefault("read", time.perf_counter())
    )

    def script():
        for row in rows * 2:
            for part in mouthed(row):
                yield from ([Frame(0, frame.image)] for frame in part if page.recorder.sitting)

    play(script())
    # The camera goes on at its own pace while the phrase is learnt.
    still = held(next(iter(VideoFile(rows[0].video))), _STEP)
    play(time.sleep(_STEP) or still for _ in iter(lambda: "read" in times, True))
    stopgap = window.session.speakers.recogniser
    until(lambda: not window.session.training.is_busy)
    page.book.closed.emit()
    return times["read"] - times["last"], stopgap


def talk(rows):
    talk, rng, spoken, heard = window.talk_page.board.conversation, np.random.default_rng(0), [], []
    window.session.voice.say = lambda text, *_: spoken[-1].append(text.lower())
    window.session.live.sighted.connect(lambda s: s.utterance and heard[-1].append(s.utterance))
    gestures = []

    def script():
        for row in rows:
            spoken.append([])
            heard.append([])
            yield from (parts := mouthed(row))
            still = parts[-1][-1]
            # They wait for theirs to light up, with a second to spare.
            while row.text in talk.offered and {talk.highlight(), talk.highlight(-1)} != {
                talk.offered.index(row.text)
            }:
                yield held(still, 0.2)
            if talk.offered:
                gestures.append(way := "pitch" if row.text in talk.offered else "yaw")
                yield conditions.gesturing(still, rng, **{way: 14})

    play(script())
    return spoken, heard, len(gestures)


def wakings(rows, heard):
    """With each phrase in turn as the wake phrase: the times it woke, and what else got through."""
    woke = through = 0
    for wake in {row.text for row in rows}:
        for row, utterances in zip(rows, heard, strict=True):
            asleep = Conversation((said := []).append, list)
            asleep.is_listening, asleep.wake = False, wake
            for utterance in utterances:
                asleep.hear(utterance, None)
            woke += row.text == wake and asleep.is_listening
            through += row.text != wake and bool(asleep.is_listening or said)
    return woke, through


def lists(kind):
    return [r for part in ("words", "phrases") for r in people.rows(f"{sys.argv[1]}-{part}-{kind}")]


enrolled, tests = lists("enrol-5"), lists("test")
last = [row for row in enrolled if row.text == enrolled[-1].text]
first = [row for row in enrolled if row not in last]
vocabulary = vocabulary_for(cache.texts(first))
speaker = Store().create(Profile("Someone", vocabulary))
speaker.update(add=grid.recordings(cache.texts(first), cache.takes(first), vocabulary))
retrain(speaker)

forget_opencv_qt()
application, window = QApplication([]), Window("Someone", Unplugged())
sys.excepthook = lambda *error: sys.__excepthook__(*error) or os._exit(1)
window.begin()
until(lambda: window.session.speakers.model)
window.show_page("Talk")
readable, stopgap = add_the_last(last)
at_once = grid.tally(cache.texts(tests), [grid.read_take(stopgap, t) for t in cache.takes(tests)])
# Confirmed test clips are kept as takes, and must not be trained on.
window.session.training.lull.timeout.disconnect()
tests = [tests[i] for i in np.random.default_rng(0).permutation(len(tests))]
spoken, heard, gestures = talk(tests)
pairs = list(zip(spoken, tests, strict=True))
facts = {
    "clips": len(tests),
    "right": sum(said == [row.text] for said, row in pairs),
    "wrong": sum(said not in ([], [row.text]) for said, row in pairs),
    "gestures": gestures,
    "wake": wakings(tests, heard),
    "readable": readable,
    "stopgap": [at_once[name] for name in ("right", "wrong", "offered")],
}
print(json.dumps(facts), flush=True)
os._exit(0)
