"""A line about each speaker, for lists."""

from dataclasses import dataclass

from lipwise.core.errors import InputError
from lipwise.core.speakers.speaker import DEMO
from lipwise.core.speakers.store import Store


@dataclass(frozen=True)
class Summary:
    name: str
    takes: int = 0
    vocabulary: str = ""
    word_error_rate: float | None = None  # cross-validated, and of whole phrases for a list of them
    estimate: str = "no estimate yet"
    right: tuple[float, float] | None = None  # the same range, as fractions
    damaged: int = 0  # further takes, which cannot be read
    fault: str = ""

    def describe(self) -> str:
        takes = f"{self.takes} takes" + f" and {self.damaged} damaged" * bool(self.damaged)
        return self.fault or f"{takes}, {self.vocabulary}, {self.estimate}"


def summaries(store: Store) -> list[Summary]:
    store.tidy()
    return [_summary(store, name) for name in (*store.names(), DEMO)]


def _summary(store: Store, name: str) -> Summary:
    try:
        speaker = store.open(name)
        model, damaged = speaker.stored_model(), len(speaker.damaged_takes())
    except InputError as error:
        return Summary(name, fault=str(error))
    takes = len(model.takes) if model and speaker.read_only else len(speaker.take_ids()) - damaged
    title = speaker.profile.vocabulary.title
    if model is None or not (found := model.estimate).errors.words:
        return Summary(name, takes, title, damaged=damaged)
    rate = found.errors.word_error_rate
    return Summary(name, takes, title, rate, found.describe(), (found.low, found.high), damaged)
