"""A message across the top of the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from lipwise.app.widgets.controls import button, label, retitle, row


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.message = label()
        self._action: Callable[[], object] | None = None
        self.offer = button("", self._act)
        self.setLayout(row((self.message, 1), self.offer, button("Dismiss", self.hide), margin=8))
        self.hide()

    def tell(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        self.message.setText(text[:600])
        retitle(self.offer, offer)
        self.offer.setVisible(bool(offer))
        self._action = action
        self.show()

    def withdraw(self, opening: str) -> None:
        if self.message.text().startswith(opening):
            self.hide()

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action()
