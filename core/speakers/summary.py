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
    word_error_rate: float | None = None  # cross-validated
    fault: str = ""

    def describe(self) -> str:
        rate = self.word_error_rate
        figure = (
            "no estimate yet" if rate is None else f"about {max(0, 1 - rate):.0%} of words right"
        )
        return self.fault or f"{self.takes} takes, {self.vocabulary}, {figure}"


def summaries(store: Store) -> list[Summary]:
    return [_summary(store, name) for name in (*store.names(), DEMO)]


def _summary(store: Store, name: str) -> Summary:
    try:
        speaker = store.open(name)
        model = speaker.stored_model()
    except InputError as error:
        return Summary(name, fault=str(error))
    takes = len(model.takes) if model and speaker.read_only else len(speaker.take_ids())
    errors = model.estimate.errors if model else None
    rate = errors.word_error_rate if errors and errors.words else None
    return Summary(name, takes, speaker.profile.vocabulary.title, rate)
