"""`read`, `evaluate`, `features` and `demo`."""

import contextlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lipwise.app.cli.options import (
    Faults,
    folder_option,
    fps_option,
    json_option,
    list_argument,
    map_option,
    opened,
    speaker_option,
)
from lipwise.app.cli.terminal import printable, progress_bar, say

if TYPE_CHECKING:
    from lipwise.core.reading.utterance import Utterance
    from lipwise.core.recognition.scoring import WordErrors


@click.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1)
@click.option("--camera", metavar="N|URL", help="Read a camera or a stream, until interrupted.")
@click.option("--format", "kind", type=click.Choice(["srt", "vtt"], False), help="Print subtitles.")
@speaker_option
@map_option
@fps_option
@json_option
def read(
    videos: tuple[str, ...],
    camera: str | None,
    kind: str | None,
    speaker: str,
    map_name: str | None,
    fps: float | None,
    as_json: bool,
) -> int:
    """Read the lips in videos of any length, or live."""
    if bool(videos) == bool(camera):
        raise click.UsageError("Give videos or --camera, and not both.")
    if kind and (as_json or len(videos) != 1):
        raise click.UsageError("--format takes one video, and no --json.")
    lipreader, faults = opened(speaker), Faults()

    def show(source: str, utterance: Utterance) -> None:
        line = f"{source}  {utterance.start:.2f}-{utterance.end:.2f}  {_shown(utterance)}"
        facts = {"video": source, **utterance.to_json()}
        print(json.dumps(facts) if as_json else printable(line), flush=True)

    if camera:
        with contextlib.suppress(KeyboardInterrupt):
            for utterance in lipreader.listen(camera, map=map_name, note=say):
                show("camera", utterance)
        return 0
    with progress_bar() as report:
        options: dict[str, Any] = {"map": map_name, "fps": fps, "warn": faults, "report": report}
        if kind:
            for block in lipreader.subtitles(videos[0], kind, **options):
                # Subtitles are UTF-8, whatever the terminal is.
                click.echo(f"{block}\n".encode())
        else:
            for index, utterance in lipreader.read_all(videos, **options):
                show(videos[index], utterance)
    return faults.status


@click.command()
@list_argument
@speaker_option
@folder_option
@click.option("--map", "map_name", metavar="MAP", help="Name the visemes by this map, not mine.")
@fps_option
def align(listing: Path, speaker: str, out: Path, map_name: str | None, fps: float | None) -> int:
    """Write word, phoneme and viseme times: a TextGrid for each video, and one HTK MLF."""
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        lipreader.align(listing, out, map=map_name, fps=fps, warn=faults, report=report)
    return faults.status


@click.command()
@list_argument
@speaker_option
@map_option
@fps_option
@json_option
def evaluate(
    listing: Path, speaker: str, map_name: str | None, fps: float | None, as_json: bool
) -> int:
    """Read a list of videos, and score the words against its texts."""
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        found = lipreader.evaluate(listing, map=map_name, fps=fps, warn=faults, report=report)
    facts = found.to_json()
    rejected = f"{facts['rejected']} of {facts['utterances']} utterances not accepted"
    click.echo(json.dumps(facts) if as_json else f"{_summary(found.errors)}; {rejected}")
    return faults.status


@click.command()
@list_argument
@speaker_option
@click.option("--out", required=True, type=Path, metavar="FILE.npz", help="Where to write.")
@fps_option
def features(listing: Path, speaker: str, out: Path, fps: float | None) -> int:
    """Write each video's shape and appearance parameters."""
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        lipreader.write_features(listing, out, fps=fps, warn=faults, report=report)
    return faults.status


@click.command()
@map_option
def demo(map_name: str | None) -> None:
    """Decode the bundled speaker's sentences in the terminal."""
    found = opened("demo").read_samples(map=map_name)
    say("Recorded lip movements (GRID corpus, speaker 1) that the model was not trained on:")
    click.echo(f"  {'SAID':<36}READ")
    for each in found.readings:
        mark = " " if each.heard == each.said else "x"
        click.echo(f"{mark} {' '.join(each.said):<36}{' | '.join(map(_shown, each.utterances))}")
    click.echo(_summary(found.errors))


def _shown(utterance: Utterance) -> str:
    text = " ".join("/".join([word.word, *word.ties]) for word in utterance.words)
    if utterance.accepted:
        return utterance.message if text == utterance.text else text
    whose = ", and another face" * utterance.evidence.is_stranger
    offered = " | ".join(utterance.choices)
    return f"(unsure{whose}: {offered})" if offered else f"(not understood{whose})"


def _summary(errors: WordErrors) -> str:
    return (
        f"Word error {errors.word_error_rate:.1%} of {errors.words} words "
        f"({errors.substitutions} wrong, {errors.deletions} missed, {errors.insertions} extra)"
    )


COMMANDS = (read, evaluate, align, features, demo)
