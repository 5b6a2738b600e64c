"""`read`, `evaluate`, `features` and `demo`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lipwise.app.cli.options import (
    Faults,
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
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True)
@speaker_option
@map_option
@json_option
def read(videos: tuple[str, ...], speaker: str, map_name: str | None, as_json: bool) -> int:
    """Read the lips in videos of any length."""
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        for index, utterance in lipreader.read_all(
            videos, map=map_name, warn=faults, report=report
        ):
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
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        found = lipreader.evaluate(listing, map=map_name, warn=faults, report=report)
    facts = found.to_json()
    rejected = f"{facts['rejected']} of {facts['utterances']} utterances not accepted"
    click.echo(json.dumps(facts) if as_json else f"{_summary(found.errors)}; {rejected}")
    return faults.status


@click.command()
@list_argument
@speaker_option
@click.option("--out", required=True, type=Path, metavar="FILE.npz", help="Where to write.")
def features(listing: Path, speaker: str, out: Path) -> int:
    """Write each video's shape and appearance parameters."""
    lipreader, faults = opened(speaker), Faults()
    with progress_bar() as report:
        lipreader.write_features(listing, out, warn=faults, report=report)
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
        return text
    whose = ", and another face" * utterance.evidence.is_stranger
    offered = " | ".join(utterance.choices)
    return f"(unsure{whose}: {offered})" if offered else f"(not understood{whose})"


def _summary(errors: WordErrors) -> str:
    return (
        f"Word error {errors.word_error_rate:.1%} of {errors.words} words "
        f"({errors.substitutions} wrong, {errors.deletions} missed, {errors.insertions} extra)"
    )


COMMANDS = (read, evaluate, features, demo)
