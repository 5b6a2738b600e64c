"""A visitor at an open day, played by real video."""

import itertools
import threading
import time
from collections import defaultdict

from lipwise.app.pages.open_day.attract import AGREE
from lipwise.app.pages.open_day.race import WHICH
from lipwise.app.pages.open_day.visit import NEITHER, PICK, RIGHT, WRONG
from lipwise.core.video.file import Frame

_REACTION = 0.7


class Actor:
    """Mouths what each slide asks for. `clips` has for each card's text some lists of frames.

    A source of frames: `live` ones come at their own pace, and others as fast as they are seen.
    Its clock runs on through training, which takes as long as it takes.
    """

    def __init__(self, screen, clips, secrets, *, live=False):
        self.screen, self.is_live, self.said, self.now = screen, live, None, 0.0
        self.clips, self._secrets = clips, iter(secrets)
        self.slides, self.truths = [], []  # each slide with its time, and each secret
        self._counts, self._wanted, self._seen = defaultdict(int), None, threading.Semaphore(0)
        screen.live.sighted.connect(self._on_sight)

    def frames(self, stop):
        still = next(iter(self.clips.values()))[0][0].image
        start = time.perf_counter() + 3600 * (not self.is_live)
        while not stop.is_set():
            clip, self._wanted = self._wanted, None
            script = [(0.04, still)]
            if clip:
                script = [(0.04, clip[0].image)] * round(_REACTION / 0.04)
                script += [(b.time - a.time, b.image) for a, b in itertools.pairwise(clip)]
            for step, still in script:
                self.now += step
                if self.is_live:
                    stop.wait(start + self.now - time.perf_counter())
                yield Frame(start + self.now, still)
                while not (self.is_live or self._seen.acquire(timeout=0.1) or stop.is_set()):
                    pass
                if self._wanted or stop.is_set():
                    break

    def verdict(self):
        """What the family would press, if anything."""
        slide = self.screen.stage.slide
        if RIGHT in slide.buttons:
            return RIGHT if self.screen.visit.guesses[-1][0].text == self.said else WRONG
        if NEITHER in slide.buttons or slide.headline == WHICH:
            return next((card for card in slide.cards if card.text == self.said), NEITHER)
        return AGREE if AGREE in slide.buttons else None

    def _on_sight(self, sight):
        slide = self.screen.stage.slide
        if not self.slides or slide is not self.slides[-1][0]:
            self.slides.append((slide, self.now))
            if slide.until:
                self._mouth(slide)
        if slide.work and not self.is_live:
            time.sleep(0.03)
        self._seen.release()

    def _mouth(self, slide):
        if slide.headline == PICK:
            self.truths.append(text := next(self._secrets))
        elif slide.headline.startswith("Say “"):
            text = self.screen.settings.deck.pair[len(self.slides) % 2].text
        else:
            text = slide.aloud
        self._wanted = self.clips[text][self._counts[text] % len(self.clips[text])]
        self._counts[text] += 1
        self.said = text
