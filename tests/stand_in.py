"""People at a camera that is not there."""

import threading
import time
from collections import deque
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from lipwise.core.face.film import close_up
from lipwise.core.face.likeness import likeness
from lipwise.core.face.patch import patch_to_bgr
from lipwise.core.face.take import Take
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.units import spellings
from lipwise.core.video.frames import Frame
from tests import grid, puppet


class Scripted:
    """Shows each picture only once the window has seen the last, so that none is dropped."""

    is_live = False

    def __init__(self, live, pictures):
        self._pictures, self._seen = pictures, threading.Semaphore(0)
        live.sighted.connect(lambda sight: sight.fault or self._seen.release())

    def frames(self, stop):
        # An hour ahead, so that a slow machine is not taken for a stalled camera.
        start = time.perf_counter() + 3600
        for number, picture in enumerate(self._pictures):
            yield Frame(start + number / 25, picture)
            while not self._seen.acquire(timeout=0.1):
                if stop.is_set():
                    return


class Sitter:
    """Pictures of someone who says each prompt, with stillness of varying length between."""

    def __init__(self, rows):
        self._videos, self._wanted = {row.text: row.video for row in rows}, None
        self._still = grid.images(rows[0].video)[0]

    def prompt(self, transcript):
        self._wanted = " ".join(spellings(transcript))

    def __iter__(self):
        rng = np.random.default_rng(0)
        while True:
            text, self._wanted = self._wanted, None
            if text:
                pictures = grid.images(self._videos[text])
                yield from [pictures[0]] * rng.integers(3, 30) + pictures
                self._still = pictures[-1]
            yield self._still


def any_likeness(rng):
    picture = rng.integers(256, size=(128, 128, 3), dtype=np.uint8)
    return likeness(picture, puppet.mouth(0, (1, 16, 0), rng).landmarks)


class Puppeteer:
    """Sends the drawn speaker straight to the window, past the camera and the tracker."""

    def __init__(self, live, seed=0):
        self._live, self._rng, self.now = live, np.random.default_rng(seed), time.perf_counter()
        self._mouths = deque(maxlen=0 if live.feed.filming else 250)
        self.change_face()

    def change_face(self):
        self._looks = any_likeness(self._rng)

    def say(self, phonemes, until=lambda: False, after=2.6):
        for mouth in puppet.mouths(phonemes, self._rng, start=self.now, after=after):
            self._show(mouth)
            if until():
                return

    def leave(self, seconds):
        for _ in range(round(seconds / puppet.STEP)):
            self._show(None)

    def answer(self, recorder):
        """Say prompts until there are no more."""
        asked = []
        recorder.prompted.connect(asked.append)
        while recorder.sitting and (prompt := recorder.sitting.prompt):
            asked.clear()
            self.say([p for word in prompt for p in word.phonemes], until=lambda: asked)
            assert asked or not (recorder.sitting and recorder.sitting.prompt), "it never ended"
        recorder.prompted.disconnect(asked.append)

    def gesture(self, axis, swings=4):
        for mouth in puppet.turning(axis, 8, swings, self._rng, start=self.now):
            self._show(mouth)

    def _show(self, mouth):
        time, reader = self.now, self._live.feed.reader
        self.now += puppet.STEP
        if reader:
            reader.hand_over(time, self._mouths)
        rows = reader.parameters_of(mouth) if reader else None
        ended = reader.push(time, rows) if reader else None
        self._mouths.extend(filter(None, [mouth]))
        take = ended and Take.of(self._mouths).between(ended.start - 0.4, ended.end + 0.4)
        sight = Sight(time, mouth, rows, utterance=ended, take=take)
        if mouth and self._live.feed.filming:
            picture = close_up(patch_to_bgr(mouth.patch), np.eye(2, 3))
            sight = replace(sight, likeness=self._looks, close_up=picture)
        self._live.sighted.emit(sight)


class Unplugged:
    is_live = False

    def frames(self, stop):
        stop.wait()
        yield from ()


def judged(sight, **evidence):
    found = sight.utterance
    return replace(sight, utterance=replace(found, evidence=replace(found.evidence, **evidence)))


def until(condition):
    """Run Qt's events meanwhile."""
    loop, timer = QEventLoop(), QTimer(interval=20)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
