"""Reading video files, several at a time, through the streaming reader."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.face.tracking import TrackedFrame, each_video
from lipwise.core.progress import Report
from lipwise.core.reading.reader import Reader
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.visemes.viseme_map import VisemeMap


def read_videos(
    recogniser: Recogniser,
    viseme_map: VisemeMap | None,
    videos: Sequence[Path],
    warn: Callable[[InputError], None],
    report: Report,
) -> Iterator[tuple[int, Utterance]]:
    """Each utterance with its video's index: in order, and as soon as it is decided."""

    def read(path: Path, tracked: Iterator[TrackedFrame]) -> Iterator[Utterance]:
        reader = Reader(recogniser, viseme_map)
        return reader.read((time, reader.parameters_of(mouth)) for time, mouth in tracked)

    return each_video(read, videos, warn, report)
