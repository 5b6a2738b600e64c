"""Step 1: a name, and consent."""

import contextlib

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from lipwise.app.widgets.controls import (
    button,
    card,
    column,
    confirmed,
    holder,
    label,
    retitle,
    row,
)
from lipwise.app.window.session import Session
from lipwise.core.errors import InputError
from lipwise.core.speakers.speaker import MAX_NAME


class Welcome(QWidget):
    agreed = Signal(str, bool)  # the name, and whether they are a guest
    resumed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._store = session.store
        self.name = QLineEdit(placeholderText="Your name", maxLength=MAX_NAME)
        self.name.setProperty("role", "lead")
        self.name.setAccessibleName("Your name")
        self.guest = QCheckBox("I am a guest: keep me in memory only, until Lipwise closes")
        self.fault, self._where = label(role="fault"), label(role="lead")
        self.agree = button("I agree: start", self._on_agree, "main")
        self.resume = button("", lambda: self.resumed.emit(self._store.open(self._resumable)))
        self._resumable = ""
        self._progress: dict[str, tuple[int, int]] = {}  # each speaker's takes, and their goal
        facts = card(
            label("What is kept", "heading"),
            label(
                "Small pictures of your mouth, and points on your face. "
                "Never your whole face, and no sound.",
                "lead",
            ),
            label("Where", "heading"),
            self._where,
            label("How to erase it", "heading"),
            label("On the Speakers page, choose your name and press Erase.", "lead"),
            margin=18,
        )
        middle = holder(
            column(
                label("Teach Lipwise your lips", "title"),
                label(
                    "You read some prompts to the camera for a few minutes. Then it can read you.",
                    "lead",
                ),
                self.name,
                self.guest,
                facts,
                self.fault,
                row(self.resume, None, self.agree),
                spacing=12,
            )
        )
        self.setLayout(column(None, row((QWidget(), 1), (middle, 4), (QWidget(), 1)), None))
        self.name.returnPressed.connect(self._on_agree)
        self.name.textChanged.connect(self._refresh)
        self.guest.toggled.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._progress = {}
        for name in self._store.names():
            with contextlib.suppress(InputError):
                speaker = self._store.open(name)
                self._progress[name] = len(speaker.take_ids()), speaker.profile.goal
        self._refresh()
        self.name.setFocus()

    def _refresh(self) -> None:
        on_disk = f"On this computer only, in {self._store.root}"
        self._where.setText(
            "In this computer's memory, and nowhere else." if self.guest.isChecked() else on_disk
        )
        self.fault.clear()
        self._resumable, typed = "", self.name.text().strip().casefold()
        for name, (done, goal) in self._progress.items():
            if name.casefold() == typed or (not typed and done < goal):
                self._resumable = name
                retitle(
                    self.resume,
                    f"Carry on as {name} ({done} of {goal} done)"
                    if done < goal
                    else f"Add takes to {name}",
                )
        self.resume.setVisible(bool(self._resumable))

    def _on_agree(self) -> None:
        guest = self.guest.isChecked()
        try:
            name = self._store.check_free(self.name.text() or "Guest" * guest, replace=not guest)
        except InputError as error:
            self.fault.setText(str(error) if self.name.text().strip() else "Type a name first.")
            return
        question = f"{name} is enrolled already. Erase their takes and start again?"
        if not self._store.has(name) or confirmed(self, question, "Erase and start again"):
            self.agreed.emit(name, guest)
