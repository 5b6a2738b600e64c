"""Reading a live source with no window."""

import queue
import threading
from collections.abc import Callable, Iterator

from lipwise.core.aliases import Seconds
from lipwise.core.reading.feed import Feed, Sight
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.utterance import Utterance
from lipwise.core.video.frames import Frame, Source


class _FromZero:
    is_live = True

    def __init__(self, source: Source) -> None:
        self._source = source

    def frames(self, stop: threading.Event) -> Iterator[Frame | str]:
        origin: Seconds | None = None
        for item in self._source.frames(stop):
            if isinstance(item, Frame):
                origin = item.time if origin is None else origin
                item = Frame(item.time - origin, item.image)
            yield item


def listen(source: Source, reader: Reader, note: Callable[[str], None]) -> Iterator[Utterance]:
    """A fault is told once, and the reading goes on when the source does."""
    events: queue.SimpleQueue[Utterance | str | Exception] = queue.SimpleQueue()
    fault = ""

    def deliver(sight: Sight) -> None:
        nonlocal fault
        if sight.utterance:
            events.put(sight.utterance)
        if sight.fault not in ("", fault):
            events.put(sight.fault)
        fault = sight.fault

    feed = Feed(deliver, events.put)
    feed.reader = reader
    feed.play(_FromZero(source))
    try:
        while True:
            try:
                # Windows does not interrupt an endless wait.
                event = events.get(timeout=0.5)
            except queue.Empty:
                continue
            if isinstance(event, Exception):
                raise event
            if isinstance(event, str):
                note(event)
            else:
                yield event
    finally:
        feed.close()
