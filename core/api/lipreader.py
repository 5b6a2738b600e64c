"""A speaker made ready to be read."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from lipwise.core.aliases import AnyPath, Floats, Pixels, Seconds
from lipwise.core.api.alignments import write_alignments
from lipwise.core.api.callbacks import Note, Warn, log, refuse
from lipwise.core.corpus.lists import rows_of
from lipwise.core.corpus.subtitles import Cue, subtitle_blocks
from lipwise.core.errors import InputError
from lipwise.core.face.tracker import Tracker
from lipwise.core.face.tracking import TrackedFrame, each_video
from lipwise.core.files import replacing
from lipwise.core.lips.lip_model import track_of
from lipwise.core.progress import Report, ignore
from lipwise.core.reading.listening import listen
from lipwise.core.reading.reader import Reader, samples_of
from lipwise.core.reading.utterance import Utterance
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.archive import write_arrays
from lipwise.core.speakers.listed import transcripts_of
from lipwise.core.speakers.speaker import DemoSpeaker, Speaker
from lipwise.core.video.camera import Camera, parse_camera
from lipwise.core.video.file import Excerpt
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.viseme_map import VisemeMap

AnyMap = VisemeMap | AnyPath | None


@dataclass(frozen=True)
class Reading:
    """What was said in one video, and what was made of it."""

    said: tuple[str, ...]
    utterances: list[Utterance]

    @property
    def heard(self) -> tuple[str, ...]:
        return tuple(word for each in self.utterances if each.accepted for word in each.spellings)


@dataclass(frozen=True)
class Evaluation:
    readings: list[Reading]

    @property
    def errors(self) -> WordErrors:
        return sum((word_errors(each.said, each.heard) for each in self.readings), WordErrors())

    def to_json(self) -> dict[str, Any]:
        tally = Counter[str](u.verdict for each in self.readings for u in each.utterances)
        counts = {"utterances": tally.total(), "rejected": tally.total() - tally["sure"]}
        return self.errors.to_json() | counts | {"unsure": tally["unsure"]}


class Stream:
    """Reads the pictures that are pushed to it. Nothing blocks, and its memory is bounded."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._tracker = reader, Tracker()

    def push(self, image: Pixels, time: Seconds) -> Utterance | None:
        """`image` is `(height, width, 3)` BGR. Gives an utterance if this picture decides one."""
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
            got = f"{image.dtype} {image.shape}"
            raise InputError(f"A picture is {got}. Give uint8 (height, width, 3), in BGR order.")
        return self._reader.push(time, self._reader.parameters_of(self._tracker.track(image, time)))

    @property
    def partial(self) -> str:
        """The words so far, which may yet change."""
        return " ".join(self._reader.partial().words)

    def flush(self) -> list[Utterance]:
        """End the stream, and decide on whatever is under way. Another may then begin."""
        self._tracker.reset()
        return self._reader.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tracker.close()


class Lipreader:
    """With a `map`, a method uses that map's plain viseme HMMs, and otherwise the best model."""

    def __init__(self, speaker: Speaker, model: Model) -> None:
        self.speaker, self.model, self.name = speaker, model, speaker.name
        self._recogniser = Recogniser(model)

    @property
    def maps(self) -> dict[str, VisemeMap]:
        """The speaker's Bear maps and their own, by name."""
        return self.speaker.maps(self.model)

    def find_map(self, name: AnyPath) -> VisemeMap:
        return find_map(os.fspath(name), self.maps)

    def read(self, video: AnyPath, **options: Any) -> Iterator[Utterance]:
        """Each utterance as soon as it is decided. The options are those of `read_all`."""
        return (utterance for _, utterance in self.read_all([video], **options))

    def subtitles(self, video: AnyPath, kind: str, **options: Any) -> Iterator[str]:
        """The blocks of an `srt` or `vtt` file, of only what is sure."""
        sure = (each for each in self.read(video, **options) if each.accepted)
        return subtitle_blocks((Cue(each.start, each.end, each.written) for each in sure), kind)

    def listen(
        self, camera: int | str, *, map: AnyMap = None, note: Note = log
    ) -> Iterator[Utterance]:
        """From a camera or a stream, for ever. Times count from its first frame."""
        source = Camera(parse_camera(str(camera)))
        source.ask_permission()
        return listen(source, Reader(self._recogniser, self._chosen(map)), note)

    def read_all(
        self,
        videos: Iterable[AnyPath | Excerpt],
        *,
        map: AnyMap = None,
        fps: float | None = None,
        warn: Warn = refuse,
        report: Report = ignore,
    ) -> Iterator[tuple[int, Utterance]]:
        """Several at a time. Each utterance comes in order, with its video's index."""
        chosen = self._chosen(map)
        excerpts = [v if isinstance(v, Excerpt) else Excerpt(Path(v), fps=fps) for v in videos]

        def read(excerpt: Excerpt, tracked: Iterator[TrackedFrame]) -> Iterator[Utterance]:
            reader = Reader(self._recogniser, chosen)
            return reader.read((time, reader.parameters_of(mouth)) for time, mouth in tracked)

        return each_video(read, excerpts, warn, report)

    def stream(self, *, map: AnyMap = None) -> Stream:
        return Stream(Reader(self._recogniser, self._chosen(map)))

    def evaluate(
        self,
        listing: AnyPath,
        *,
        map: AnyMap = None,
        fps: float | None = None,
        warn: Warn = refuse,
        report: Report = ignore,
    ) -> Evaluation:
        chosen, rows = self._chosen(map), rows_of(listing := Path(listing), self.name, fps)
        said = transcripts_of(listing, rows, self.model.vocabulary, testing=True)
        readings = [Reading(spellings(each), []) for each in said]
        videos = [row.excerpt for row in rows]
        for index, utterance in self.read_all(videos, map=chosen, warn=warn, report=report):
            readings[index].utterances.append(utterance)
        return Evaluation(readings)

    def read_samples(self, *, map: AnyMap = None) -> Evaluation:
        """The demo speaker's bundled sentences, which its model was not trained on."""
        if not isinstance(self.speaker, DemoSpeaker):
            raise InputError(f"{self.name} has no bundled sentences. Only the demo speaker has.")
        reader = Reader(self._recogniser, self._chosen(map))
        said = ((spellings(take.transcript), take.track) for take in self.speaker.tracks.unseen)
        return Evaluation([Reading(s, list(reader.read(samples_of(track)))) for s, track in said])

    def write_features(
        self,
        listing: AnyPath,
        out: AnyPath,
        *,
        fps: float | None = None,
        warn: Warn = refuse,
        report: Report = ignore,
    ) -> None:
        """An `.npz` with each video's `(frames, parameters)`, under the video's stem."""
        videos = [row.excerpt for row in rows_of(Path(listing), self.name, fps)]
        keys = [v.path.stem + f"@{v.start:g}" * (v.start > 0 or v.end < math.inf) for v in videos]
        stem, count = Counter(keys).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"{listing}: {count} videos are named {stem!r}. Rename or remove some."
            )

        def parameters(excerpt: Excerpt, tracked: Iterator[TrackedFrame]) -> Iterator[Floats]:
            track, times = track_of(self.model.lips, tracked)
            yield track.at(times)[:, self.model.gaussians.columns]

        with replacing(Path(out), private=True) as file:
            arrays = each_video(parameters, videos, warn, report)
            file.write(write_arrays({keys[index]: rows for index, rows in arrays}))

    def align(
        self,
        listing: AnyPath,
        out: AnyPath,
        *,
        map: AnyMap = None,
        fps: float | None = None,
        warn: Warn = refuse,
        report: Report = ignore,
    ) -> None:
        """A TextGrid for each video, and one master label file. `map` only names the visemes."""
        rows = rows_of(listing := Path(listing), self.name, fps)
        said = transcripts_of(listing, rows, self.model.vocabulary)
        shown = self._chosen(map) or self.model.personal.viseme_map
        write_alignments(self._recogniser, rows, said, shown, Path(out), warn, report)

    def _chosen(self, map: AnyMap) -> VisemeMap | None:
        return map if isinstance(map, VisemeMap | None) else self.find_map(map)
