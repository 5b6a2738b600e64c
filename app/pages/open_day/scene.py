"""One screenful of open-day mode."""

from PySide6.QtWidgets import QWidget

from lipwise.app.widgets.controls import Part, column
from lipwise.app.widgets.words import Words


class Scene(QWidget):
    """`keys` tells the visitor what they can press."""

    keys = ""

    def lay_out(self, headline: str, body: Part, line: str = "") -> None:
        self.headline, self.line = Words(headline), Words(line, "quiet", share=0.55, bold=False)
        self.setLayout(column((self.headline, 3), (self.line, 2), body, spacing=4))

    def enter(self) -> None:
        """Start, or start again."""

    def leave(self) -> None:
        """Stop whatever is running."""

    def forget(self) -> None:
        """Drop everything of the visitor's."""
