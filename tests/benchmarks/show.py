"""Runs the real show with a visitor, and prints what came of it as JSON.

Usage: show.py person LIST | live | fifty
"""

import gc
import json
import os
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import lipwise.core  # noqa: F401  It sets BLAS up, and so must come before NumPy.
from tests.stand_in import until

# isort: split
import numpy as np
from PySide6.QtWidgets import QApplication

from lipwise.app.pages.open_day import visit
from lipwise.app.pages.open_day.attract import AGREE
from lipwise.app.pages.open_day.settings import Settings
from lipwise.app.window.launch import forget_opencv_qt
from lipwise.app.window.shell import Window
from lipwise.core.video.file import VideoFile
from tests import conditions, grid
from tests.benchmarks import people
from tests.stand_in import Puppeteer, Unplugged
from tests.visiting import GRID_CARDS, Actor


class Clip:
    def __init__(self, row):
        self._video = row.video

    def __iter__(self):
        return iter(VideoFile(self._video))


def person(screen, name):
    """Their first eight phrases are the cards, and the trick goes on through every test clip."""
    clips = defaultdict(list)
    for row in people.rows(f"{name}-enrol"):
        clips[row.text].append(Clip(row))
    texts = list(clips)[:8]
    secrets = [(r.text, Clip(r)) for r in people.rows(f"{name}-test") if r.text in texts[:6]]
    secrets = [secrets[i] for i in np.random.default_rng(0).permutation(len(secrets))]
    visit.TRICKS, screen.settings = len(secrets), Settings(entries=[(text, "") for text in texts])
    screen.live.feed.play(actor := Actor(screen, clips, secrets))
    until(lambda: actor.play_along() or screen.visit)
    guesses, learn, trainings = screen.visit.guesses, screen.visit.visitor.learn, []

    def timed(*arguments, **options):
        start, trained = time.perf_counter(), learn(*arguments, **options)
        trainings.append(time.perf_counter() - start)
        return trained

    screen.visit.visitor.learn = timed
    until(lambda: actor.play_along() or not screen.visit)
    headlines, times = zip(*actor.slides, strict=True)
    assert {"Finish!", "My turn…", "Your lip map. Take a photo!"} < set(headlines)
    began = next(time for text, time in actor.slides if text.startswith("Say"))
    rounds = [(len(g) == 1, g[0].text == t) for g, t in zip(guesses, actor.truths, strict=True)]
    return {
        "rounds": len(secrets),
        "right": sum(right for _, right in rounds),
        "alone": sum(alone for alone, _ in rounds),
        "wrong": rounds.count((True, False)),
        "first": times[headlines.index(visit.PICK) + 1] - began,
        "training": trainings[0],
    }


def live(screen):
    """GRID's face at 720p and 30 frames a second, through a visit in which no slide is hurried."""
    webcam = conditions.together(conditions.retimed(30), conditions.placed((1280, 720), zoom=2.5))
    clips = {
        text: [list(webcam(clip, np.random.default_rng(0))) for clip in each]
        for text, each in grid.phrase_clips(grid.rows("s1-enrol-650"), dict(GRID_CARDS), 3).items()
    }
    screen.settings = Settings(entries=GRID_CARDS)
    actor = Actor(screen, clips, [(t, clips[t][2]) for t in clips], live=True)
    frames, seconds, paint, last = Counter(), Counter(), screen.stage.paint, [time.perf_counter()]

    def counted(*arguments):
        name = screen.stage.slide.headline.split()[0].strip(":!")
        name = "The guess" if name in ("Bin", "Lay", "Place") else name
        frames[name] += 1
        last.append(time.perf_counter())
        seconds[name] += last[-1] - last[-2]
        paint(*arguments)

    def hurry():
        if screen.stage.age > 2:
            actor.play_along()
        return screen.day.visitors and not screen.visit

    screen.stage.paint = counted
    screen.live.feed.play(actor)
    until(hurry)
    return {name: frames[name] / seconds[name] for name in frames if seconds[name] > 1}


def fifty(screen):
    """Short visits by the drawn speaker."""
    screen.settings, child, used = Settings(is_full=False), Puppeteer(screen.live), []
    cards = {card.text: card for card in screen.settings.deck.cards}
    for _ in range(50):
        child.change_face()
        child.say([], until=lambda: AGREE in screen.stage.slide.buttons, after=9)
        screen.answer(AGREE)
        while screen.visit:
            slide = screen.stage.slide
            if slide.until:
                phonemes = cards.get(slide.aloud, cards["ice cream"]).phonemes
                child.say(phonemes, until=lambda: screen.stage.slide is not slide)  # noqa: B023
            else:
                screen.stage.repaint()
                until(lambda: screen.tick(60) or screen.stage.slide is not slide)  # noqa: B023
        gc.collect()
        used.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6)
    assert screen.day.visitors == 50
    return used[4], used[-1], sum(p.is_file() for p in Path(os.environ["LIPWISE_HOME"]).rglob("*"))


forget_opencv_qt()
application, window = QApplication([]), Window(None, Unplugged())
sys.excepthook = lambda *error: sys.__excepthook__(*error) or os._exit(1)
window.begin(open_day=True)
until(lambda: not window.open_day.warming.is_busy)
measure = {"person": person, "live": live, "fifty": fifty}[sys.argv[1]]
print(json.dumps(measure(window.open_day, *sys.argv[2:])), flush=True)
os._exit(0)
