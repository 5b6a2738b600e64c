"""`read`, `evaluate`, `features` and `demo`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lipwise.app.cli.options import (
    Faults,
    chosen_map,
    json_option,
    list_argument,
    map_option,
    opened,
    speaker_option,
)
from lipwise.app.cli.terminal import printable, progress_bar, say
from lipwise.core.errors import InputError

if TYPE_CHECKING:
    from lipwise.core.face.tracking import TrackedFrame
    from lipwise.core.reading.utterance import Utterance
    from lipwise.core.recognition.scoring import WordErrors


@click.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True)
@speaker_option
@map_option
@json_option
def read(videos: tuple[str, ...], speaker: str, map_name: str | None, as_json: bool) -> int:
    """Read the lips in videos of any length."""
    from lipwise.core.reading.videos import read_videos
    from lipwise.core.recognition.recogniser import Recogniser

    who, model = opened(speaker)
    viseme_map, faults = chosen_map(map_name, who, model), Faults()
    with progress_bar() as report:
        paths = list(map(Path, videos))
        for index, utterance in read_videos(Recogniser(model), viseme_map, paths, faults, report):
            if as_json:
                print(json.dumps({"video": videos[index], **utterance.to_json()}), flush=True)
            else:
                where = f"{videos[index]}  {utterance.start:.2f}-{utterance.end:.2f}"
                print(printable(f"{where}  {_shown(utterance)}"), flush=True)
    return faults.status


@click.command()
@list_argument
@speaker_option
@map_option
@json_option
def evaluate(listing: Path, speaker: str, map_name: str | None, as_json: bool) -> int:
    """Read a list of videos, and score the words against its texts."""
    from lipwise.core.reading.videos import read_videos
    from lipwise.core.recognition.recogniser import Recogniser
    from lipwise.core.recognition.scoring import WordErrors, word_errors
    from lipwise.core.recognition.units import spellings
    from lipwise.core.speakers.listed import transcripts_of
    from lipwise.core.tables import read_video_list

    who, model = opened(speaker)
    viseme_map, faults, rows = chosen_map(map_name, who, model), Faults(), read_video_list(listing)
    said = transcripts_of(listing, rows, model.vocabulary, testing=True)
    heard: list[list[str]] = [[] for _ in rows]
    tally = Counter[str]()
    with progress_bar() as report:
        paths = [row.video for row in rows]
        for index, utterance in read_videos(Recogniser(model), viseme_map, paths, faults, report):
            tally[utterance.verdict] += 1
            heard[index] += utterance.spellings if utterance.accepted else ()
    errors = sum(map(word_errors, map(spellings, said), heard), WordErrors())
    rejected = tally.total() - tally["sure"]
    if as_json:
        counts = {"utterances": tally.total(), "rejected": rejected, "unsure": tally["unsure"]}
        click.echo(json.dumps(errors.to_json() | counts))
    else:
        click.echo(f"{_summary(errors)}; {rejected} of {tally.total()} utterances not accepted")
    return faults.status


@click.command()
@list_argument
@speaker_option
@click.option("--out", required=True, type=Path, metavar="FILE.npz", help="Where to write.")
def features(listing: Path, speaker: str, out: Path) -> int:
    """Write each video's shape and appearance parameters."""
    from lipwise.core.aliases import Floats
    from lipwise.core.face.tracking import each_video
    from lipwise.core.files import replacing
    from lipwise.core.lips.lip_model import track_of
    from lipwise.core.speakers.archive import write_arrays
    from lipwise.core.tables import read_video_list

    _, model = opened(speaker)
    videos, faults = [row.video for row in read_video_list(listing)], Faults()
    stem, count = Counter(video.stem for video in videos).most_common(1)[0]
    if count > 1:
        raise InputError(f"{listing}: {count} videos are named {stem!r}. Rename or remove some.")

    def parameters(path: Path, tracked: Iterator["TrackedFrame"]) -> Iterator[Floats]:
        track, times = track_of(model.lips, tracked)
        yield track.at(times)[:, model.gaussians.columns]

    with replacing(out, private=True) as file, progress_bar() as report:
        arrays = each_video(parameters, videos, faults, report)
        file.write(write_arrays({videos[index].stem: rows for index, rows in arrays}))
    return faults.status


@click.command()
@map_option
def demo(map_name: str | None) -> None:
    """Decode the bundled speaker's sentences in the terminal."""
    from lipwise.core.reading.reader import Reader, samples_of
    from lipwise.core.recognition.recogniser import Recogniser
    from lipwise.core.recognition.scoring import WordErrors, word_errors
    from lipwise.core.recognition.units import spellings
    from lipwise.core.speakers.store import Store

    speaker = Store().demo()
    model = speaker.stored_model()
    reader, errors = Reader(Recogniser(model), chosen_map(map_name, speaker, model)), WordErrors()
    say("Recorded lip movements (GRID corpus, speaker 1) that the model was not trained on:")
    click.echo(f"  {'SAID':<36}READ")
    for take in speaker.tracks.unseen:
        said, utterances = spellings(take.transcript), list(reader.read(samples_of(take.track)))
        heard = tuple(word for each in utterances if each.accepted for word in each.spellings)
        errors += word_errors(said, heard)
        mark = " " if heard == said else "x"
        click.echo(f"{mark} {' '.join(said):<36}{' | '.join(map(_shown, utterances))}")
    click.echo(_summary(errors))


def _shown(utterance: "Utterance") -> str:
    text = " ".join("/".join([word.word, *word.ties]) for word in utterance.words)
    if utterance.accepted:
        return text
    whose = ", and another face" * utterance.evidence.is_stranger
    offered = " | ".join(utterance.choices)
    return f"(unsure{whose}: {offered})" if offered else f"(not understood{whose})"


def _summary(errors: "WordErrors") -> str:
    return (
        f"Word error {errors.word_error_rate:.1%} of {errors.words} words "
        f"({errors.substitutions} wrong, {errors.deletions} missed, {errors.insertions} extra)"
    )


COMMANDS = (read, evaluate, features, demo)
