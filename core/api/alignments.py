"""Word, phoneme and viseme times for a list of videos."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lipwise.core.api.callbacks import Warn
from lipwise.core.corpus.labels import Label, Tiers, mlf, text_grid
from lipwise.core.corpus.lists import ListedVideo
from lipwise.core.errors import InputError
from lipwise.core.face.tracking import TrackedFrame, each_video
from lipwise.core.files import make_folder, write_file
from lipwise.core.lips.features import RATE, Track
from lipwise.core.lips.lip_model import track_of
from lipwise.core.progress import Report
from lipwise.core.recognition.recogniser import Recogniser
from lipwise.core.recognition.segments import LABELS, phoneme_segments
from lipwise.core.recognition.units import Transcript
from lipwise.core.training.forcing import forced
from lipwise.core.video.file import Excerpt
from lipwise.core.visemes.viseme_map import VisemeMap

MLF = "aligned.mlf"
# The search holds every frame against every phoneme.
_LONGEST = 300.0


def write_alignments(
    recogniser: Recogniser,
    rows: Sequence[ListedVideo],
    transcripts: Sequence[Transcript],
    viseme_map: VisemeMap,
    out: Path,
    warn: Warn,
    report: Report,
) -> None:
    names = _names({row.video for row in rows})
    make_folder(out)

    def track(excerpt: Excerpt, tracked: Iterator[TrackedFrame]) -> Iterator[tuple[Track, float]]:
        def limited() -> Iterator[TrackedFrame]:
            for time, mouth in tracked:
                if time - excerpt.start > _LONGEST:
                    raise InputError(f"{excerpt}: over {_LONGEST:.0f} s. Give it start and end.")
                yield time, mouth

        found, times = track_of(recogniser.model.lips, limited())
        yield found, float(times[-1] + np.diff(times[-2:]).sum())

    found: dict[Path, list[Tiers]] = defaultdict(list)
    for index, (lips, end) in each_video(track, [row.excerpt for row in rows], warn, report):
        if tiers := _tiers(recogniser, lips, transcripts[index], viseme_map, end):
            found[rows[index].video].append(tiers)
        else:
            warn(InputError(f"{rows[index].excerpt}: too short for its text. Check the row."))
    aligned = {names[video]: _joined(video, parts, warn) for video, parts in found.items()}
    for name, tiers in aligned.items():
        write_file(out / f"{name}.TextGrid", text_grid(tiers))
    write_file(out / MLF, mlf(aligned))


def _names(videos: set[Path]) -> dict[Path, str]:
    """Videos of one name go by their folders' too."""
    for depth in (0, 1, 2):
        names = {v: "-".join([*v.parent.parts[::-1][:depth][::-1], v.stem]) for v in videos}
        if len({name.casefold() for name in names.values()}) == len(videos):
            return {video: name.replace("/", "").replace("\\", "") for video, name in names.items()}
    raise InputError(f"{min(videos).parent}: two videos have the same name. Rename one.")


def _tiers(
    recogniser: Recogniser, track: Track, transcript: Transcript, viseme_map: VisemeMap, end: float
) -> Tiers | None:
    model, frames, origin = recogniser.model, track.frames(), float(track.times[0])
    speech, units = np.ones(len(frames), bool), model.gaussians.units
    # The second pass knows where the speech is, whose mean the networks take away.
    for _ in range(2):
        found = forced(transcript, model.vocabulary, units, recogniser.scores(frames, speech))
        if found is None:
            return None
        speech = found.spoken

    def label(start: int, stop: int, text: str) -> Label:
        return Label(round(origin + start / RATE, 3), round(origin + stop / RATE, 3), text)

    assert found
    segments = phoneme_segments(found.graph.emissions(found.path), units)
    sounds = [(start, stop, LABELS[place]) for place, start, stop in segments if place]
    words = tuple(label(s.start, s.end, found.graph.words[s.word].spelling) for s in found.spans)
    return Tiers(
        max(round(end, 3), words[-1].end),
        words,
        tuple(label(*each) for each in sounds),
        tuple(label(start, stop, viseme_map.viseme_of(sound)) for start, stop, sound in sounds),
    )


def _joined(video: Path, parts: list[Tiers], warn: Warn) -> Tiers:
    """A tier cannot hold two words at once."""
    whole = Tiers(0.0, (), (), ())
    for part in sorted(parts, key=lambda each: each.words[0].start):
        if whole.words and part.words[0].start < whole.words[-1].end:
            at = part.words[0].start
            warn(InputError(f"{video}: two rows overlap at {at:g} s, and one is left out."))
        else:
            whole = Tiers(
                max(whole.end, part.end),
                whole.words + part.words,
                whole.phonemes + part.phonemes,
                whole.visemes + part.visemes,
            )
    return whole
