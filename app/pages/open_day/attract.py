"""With nobody there: the race, on replayed sentences."""

from lipwise.app.pages.open_day.scene import Scene
from lipwise.app.widgets.camera_view import CameraView
from lipwise.app.widgets.controls import card, column, row
from lipwise.app.widgets.lanes import Lanes
from lipwise.app.widgets.words import Words
from lipwise.app.window.live import Live
from lipwise.app.window.work import Worker
from lipwise.core.reading.feed import Sight
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.replay import Replay
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.tracked_take import TrackedTake
from lipwise.core.speakers.speaker import DemoSpeaker
from lipwise.core.studies.race import CROWD_LANES, disputed_takes
from lipwise.core.visemes.catalogue import find_map

INVITATION = "Can a machine read lips? Sit down and try!"
_SENTENCES = 15


class Attract(Scene):
    keys = "B: beat the machine"

    def __init__(self, demo: DemoSpeaker, recogniser: Recogniser) -> None:
        super().__init__()
        self.live, self.lanes, self._said = Live(self), Lanes(), Words(share=0.3)
        self._takes: list[TrackedTake] = []
        self._maps = [find_map(name, recogniser.model.maps) for name in CROWD_LANES]
        self._is_on, self._clips = False, dict(demo.tracks.replays())
        said = card((Words("Really said", "quiet", bold=False), 1), (self._said, 4))
        body = row((column((CameraView(self.live), 1), (said, 1)), 1), (self.lanes, 3))
        self.lay_out(
            INVITATION,
            (body, 20),
            "Four maps of lip shapes read one mouth, on sentences chosen because they disagree.",
        )
        self.live.feed.reader = Reader(recogniser)
        self.live.sighted.connect(self._on_sight)
        Worker(self, self.line.say).start(
            lambda _: disputed_takes(recogniser, demo.tracks.unseen, self._maps, _SENTENCES),
            self._on_chosen,
        )

    def enter(self) -> None:
        self._is_on = True
        self.lanes.set_maps(self._maps)
        self.live.feed.play(
            Replay(lambda: [(t, self._clips[t]) for t in self._takes]) if self._takes else None
        )

    def leave(self) -> None:
        self._is_on = False
        self.headline.say(INVITATION)
        self.live.feed.play(None)

    def _on_chosen(self, takes: list[TrackedTake]) -> None:
        self._takes = takes
        if self._is_on:
            self.enter()

    def _on_sight(self, sight: Sight) -> None:
        if sight.truth and " ".join(sight.truth) != self._said.text():
            self._said.say(" ".join(sight.truth))
            self.lanes.wipe()
        if sight.utterance:
            self.lanes.race(sight.utterance, sight.truth)
