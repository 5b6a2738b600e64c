"""A visitor at an open day, played by real video."""

import itertools
import threading
import time

from lipwise.app.pages.open_day.attract import AGREE
from lipwise.app.pages.open_day.race import WHICH
from lipwise.app.pages.open_day.visit import NEITHER, PICK, RIGHT, WRONG
from lipwise.core.video.frames import Frame

_REACTION, _STEP = 0.7, 1 / 30
# Cards that GRID's speaker 1 says, as the starts of sentences. The last two are the look-alikes.
GRID_CARDS = [
    ("bin blue at", "🐳"),
    ("lay green by", "🐸"),
    ("place red in", "🍎"),
    ("set white with", "⛄"),
    ("lay blue with", "🦋"),
    ("place green at", "🌳"),
    ("bin red by", "🍅"),
    ("bin white by", "🐑"),
]


class Actor:
    """Mouths what each slide asks for, and each of `secrets` in the trick.

    `clips` has for each card's text some iterables of frames, and a secret is a text with one.
    As a source, `live` frames come at their own pace, and others as fast as they are seen.
    """

    def __init__(self, screen, clips, secrets, *, live=False):
        self.screen, self.is_live, self.said, self.now = screen, live, None, 0.0
        self._clips = {text: itertools.cycle(each) for text, each in clips.items()}
        self._secrets, self._still = iter(secrets), [*next(iter(clips.values()))[0]][-1].image
        self.slides, self.truths = [], []  # each slide's headline and time, and each secret
        self._slide, self._wanted, self._seen = None, None, threading.Semaphore(0)
        screen.live.sighted.connect(self._on_sight)

    def frames(self, stop):
        still, start = self._still, time.perf_counter() + 3600 * (not self.is_live)
        while not stop.is_set():
            clip, self._wanted = list(self._wanted or ()), None
            script = [(_STEP, still)]
            if clip:
                script = [(_STEP, clip[0].image)] * round(_REACTION / _STEP)
                script += [(b.time - a.time, b.image) for a, b in itertools.pairwise(clip)]
            for step, still in script:
                self.now += step
                if self.is_live:
                    stop.wait(start + self.now - time.perf_counter())
                yield Frame(start + self.now, still)
                while not (self.is_live or self._seen.acquire(timeout=0.1) or stop.is_set()):
                    pass
                if self._slide and self._slide.work and not self.is_live:
                    stop.wait(step)
                if self._wanted or stop.is_set():
                    break

    def play_along(self):
        """Answer at once any slide that only waits."""
        slide = self.screen.stage.slide
        if slide is self._slide and not (slide.until or slide.work):
            self.screen.answer(self.verdict() or next(iter(slide.cards), None))

    def verdict(self):
        """What the family would press, if anything."""
        slide = self.screen.stage.slide
        if RIGHT in slide.buttons:
            return RIGHT if self.screen.visit.guesses[-1][0].text == self.said else WRONG
        if NEITHER in slide.buttons or slide.headline == WHICH:
            return next((card for card in slide.cards if card.text == self.said), NEITHER)
        return AGREE if AGREE in slide.buttons else None

    def _on_sight(self, sight):
        if (slide := self.screen.stage.slide) is not self._slide:
            self._slide = slide
            self.slides.append((slide.headline, self.now))
            if slide.headline == PICK:
                self.said, self._wanted = next(self._secrets)
                self.truths.append(self.said)
            elif slide.until:
                pair = self.screen.settings.deck.pair
                self.said = slide.aloud if slide.aloud in self._clips else pair[0].text
                self._wanted = next(self._clips[self.said])
        self._seen.release()
