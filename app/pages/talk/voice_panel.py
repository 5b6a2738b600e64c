"""Choosing the voice, its speed and its volume."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSlider, QWidget

from lipwise.app.widgets.controls import button, column, label, picker, refill, row
from lipwise.app.window.voice import Voice


class VoicePanel(QDialog):
    def __init__(self, parent: QWidget, voice: Voice, language: str, sample: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Voice")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        remember = voice.settings.setValue
        self.voices = picker("Voice", lambda: remember("voice", self.voices.currentData()), 28)
        refill(
            self.voices, ((name, name) for name in voice.voices(language)), voice.chosen(language)
        )
        self.sliders, parts = {}, list[QWidget]([label("Voice", "heading"), self.voices])
        for name, least, most in (("speed", 50, 180), ("volume", 0, 100)):
            slider = self.sliders[name] = QSlider(Qt.Orientation.Horizontal)
            slider.setAccessibleName(name)
            slider.setRange(least, most)
            slider.setSingleStep(5)
            slider.setValue(voice.level(name))
            slider.valueChanged.connect(partial(remember, name))
            parts += [label(name.title(), "heading"), slider]
        if not self.voices.count():
            parts.append(label("There is no voice. Install eSpeak NG.", "fault"))
        trial = button("Try it", lambda: voice.say(sample, language))
        self.setLayout(column(*parts, row(trial, None, button("Done", self.accept)), margin=16))
