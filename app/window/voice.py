"""Speaking aloud: in one of the system's voices where Qt has any, and otherwise by eSpeak NG."""

import importlib
from functools import cached_property
from typing import Any

from PySide6.QtCore import QLocale, QObject, QSettings

from lipwise.core.vocabulary import espeak

_VARIANTS = {"eSpeak, deep": "", "eSpeak, high": "+f3", "eSpeak, soft": "+m3"}


class Voice(QObject):
    """`speed` and `volume` are percentages. Every choice is remembered."""

    def __init__(self, parent: QObject, settings: QSettings) -> None:
        super().__init__(parent)
        self.settings, self._speech = settings, espeak.Speech()
        self._voices: dict[str, dict[str, Any]] = {}  # the system's, by language

    @cached_property
    def _system(self) -> Any:
        # Qt's speech is in PySide6-Addons, which Linux installs do not bring.
        try:
            return importlib.import_module("PySide6.QtTextToSpeech").QTextToSpeech(self)
        except ImportError:
            return None

    def voices(self, language: str) -> dict[str, Any]:
        """By name, the system's first."""
        if language not in self._voices:
            found = self._voices[language] = {}
            wanted = QLocale((language or espeak.VOICE).replace("-", "_"))
            locales = self._system.availableLocales() if self._system else []
            for locale in sorted(locales, key=lambda each: each != wanted):
                if locale.language() == wanted.language():
                    self._system.setLocale(locale)
                    found |= {each.name(): each for each in self._system.availableVoices()}
        return self._voices[language] | (_VARIANTS if espeak.is_installed() else {})

    def chosen(self, language: str) -> str:
        voices, name = self.voices(language), str(self.settings.value("voice"))
        return name if name in voices else next(iter(voices), "")

    def level(self, name: str) -> int:
        value = str(self.settings.value(name))
        return min(int(value), 200) if value.isdecimal() else 100

    def say(self, text: str, language: str = "") -> None:
        """After whatever is being said. With no voice at all, it is only shown."""
        voice = self.voices(language).get(self.chosen(language))
        speed, volume = self.level("speed") / 100, self.level("volume") / 100
        if isinstance(voice, str):
            self._speech.say(text, language, variant=voice, speed=speed, volume=volume)
        elif voice:
            self._system.setVoice(voice)
            self._system.setRate(speed - 1)
            self._system.setVolume(volume)
            self._system.enqueue(text)

    def stop(self) -> None:
        self._speech.stop()
        if vars(self).get("_system"):
            self._system.stop()
