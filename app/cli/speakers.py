"""`enrol` and `speakers`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from lipwise import core
from lipwise.app.cli.options import Faults, fps_option, json_option, list_argument
from lipwise.app.cli.terminal import printable, progress_bar, say

_VOCABULARY = "grid, alphabet, digits, everyday, party, sounds, or a file of phrases."


@click.command()
@click.argument("name")
@list_argument
@click.option("--vocabulary", metavar="NAME|FILE", help=_VOCABULARY)
@click.option("--add", is_flag=True, help="Add these takes to the speaker's.")
@click.option("--replace", is_flag=True, help="Erase the speaker of this name, once done.")
@click.option("--dictionary", type=Path, metavar="FILE", help="A BEEP, CMUdict or HTK dictionary.")
@fps_option
def enrol(name: str, listing: Path, **options: Any) -> int:
    """Enrol from a CSV list with the columns video and text, an HTK MLF, or subtitles.

    A list of several speakers enrols the one called NAME, or else each as NAME-SPEAKER.
    """
    faults = Faults()
    with progress_bar() as report:
        for each in core.enrol_all(name, listing, **options, warn=faults, note=say, report=report):
            _describe(each)
    return faults.status


@click.group()
def speakers() -> None:
    """Manage the enrolled speakers."""


@speakers.command("list")
@json_option
def list_speakers(as_json: bool) -> None:
    """List the speakers."""
    found = core.list_speakers()
    if as_json:
        click.echo(json.dumps([vars(summary) for summary in found]))
    for summary in [] if as_json else found:
        click.echo(printable(f"{summary.name:<20} {summary.describe()}"))


@speakers.command()
@click.argument("name")
@click.argument("file", type=Path)
def export(name: str, file: Path) -> int:
    """Write a speaker's takes, vocabulary and maps to one file."""
    core.export_speaker(name, file, warn=(faults := Faults()))
    return faults.status


@speakers.command("import")
@click.argument("file", type=Path)
@click.option("--name", metavar="NAME", help="Import under another name.")
@click.option("--replace", is_flag=True, help="Erase the speaker of that name, once done.")
def import_(file: Path, name: str | None, replace: bool) -> None:
    """Import an exported speaker, and train their model."""
    with progress_bar() as report:
        imported = core.import_speaker(file, name=name, replace=replace, note=say, report=report)
    if imported:
        _describe(imported)


@speakers.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a speaker another name."""
    core.rename_speaker(name, new_name)


@speakers.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(name: str, yes: bool) -> None:
    """Erase a speaker and all their takes."""
    if not yes and sys.stdin.isatty():
        click.confirm(printable(f"Erase {name} and all their takes?"), abort=True, err=True)
    core.remove_speaker(name)


@speakers.command("vocabulary", help=f"Change a speaker's vocabulary to {_VOCABULARY}")
@click.argument("name")
@click.argument("vocabulary", metavar="NAME|FILE")
def change_vocabulary(name: str, vocabulary: str) -> None:
    with progress_bar() as report:
        changed = core.change_vocabulary(name, vocabulary, note=say, report=report)
    _describe(changed)


@speakers.command()
@click.argument("name")
@click.option("--add", multiple=True, metavar="TEXT", help="A phrase, or CUE => MESSAGE.")
@click.option("--remove", multiple=True, metavar="TEXT", help="Its takes are kept.")
@click.option("--reword", multiple=True, nargs=2, metavar="OLD NEW", help="It keeps its place.")
@click.option("--move", multiple=True, type=(str, int), metavar="TEXT N", help="To the Nth place.")
@click.option("--undo", is_flag=True, help="Undo the last change, or change of vocabulary.")
def phrases(name: str, **changes: Any) -> None:
    """Change a speaker's phrases or, with no option, print them as typed."""
    if not any(changes.values()):
        for text in core.phrases(name):
            click.echo(printable(text))
        return
    core.change_phrases(name, **changes)
    if changes["add"] or changes["reword"]:
        say("New words are only offered until recorded: on the Talk page, or with `enrol --add`.")


def _describe(lipreader: core.Lipreader) -> None:
    name, model = lipreader.name, lipreader.model
    visemes = f"{len(model.personal.classes)} visemes"
    lines = [f"{name}: {len(model.takes)} takes, {model.vocabulary.title}, {visemes}."]
    if count := (estimate := model.estimate).errors.words:
        lines.append(f"Expect {estimate.describe()}, from {count} held-out {estimate.unit}.")
    if unrecorded := model.unrecorded_words():
        some = ", ".join(unrecorded[:10])
        lines.append(f"{len(unrecorded)} words were never recorded. Most worth recording: {some}.")
    click.echo("\n".join(map(printable, lines)))


COMMANDS = (enrol, speakers)
