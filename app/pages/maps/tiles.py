"""The Mouths tab: any map, in the speaker's own mouths."""

from PySide6.QtCore import Signal

from lipwise.app.pages.maps.tab import Tab
from lipwise.app.widgets.controls import button, card, column, holder, label, picker, row
from lipwise.app.widgets.map_picker import refill_maps
from lipwise.app.widgets.map_saving import save_file, save_picture
from lipwise.app.widgets.viseme_board import LEGEND, VisemeBoard
from lipwise.app.window.session import Session
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.firming import firming_prompts
from lipwise.core.visemes.personal import MINE
from lipwise.core.visemes.stories import story_of
from lipwise.core.visemes.viseme_map import VisemeMap


class TilesTab(Tab):
    firming_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.board, self.story, self.prompts = VisemeBoard(), label(), label()
        self.chosen = picker("Map", self._on_change, 18)
        self.firm_up = button("Record these", self.firming_wanted.emit)
        self._firming = holder(row((self.prompts, 1), self.firm_up))
        top = row(
            self.chosen,
            (self.story, 1),
            button("Save a picture…", self._save_picture),
            button("Save a map file…", lambda: save_file(self, self._map())),
        )
        self.setLayout(column(top, (card((self.board, 1), margin=6), 1), self._firming))

    def refresh(self, model: Model) -> None:
        speakers = self.session.speakers
        refill_maps(self.chosen, speakers.maps(), self.chosen.currentData() or MINE)
        self.board.show_map(shown := self._map(), model)
        self.story.setText(LEGEND if shown.name == MINE else story_of(shown.name))
        self._firming.setVisible(shown.name == MINE and not speakers.current.read_only)
        texts = (" ".join(spellings(prompt)) for prompt in firming_prompts(model))
        self.prompts.setText(f"These would firm it up most: {', '.join(texts)}.")

    def _map(self) -> VisemeMap:
        return self.session.speakers.find_map(self.chosen.currentData())

    def _save_picture(self) -> None:
        if model := self.session.speakers.model:
            save_picture(self, self._map(), model)
