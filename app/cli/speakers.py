"""`enrol` and `speakers`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lipwise.app.cli.options import Faults, json_option, list_argument
from lipwise.app.cli.terminal import printable, progress_bar, say
from lipwise.core.errors import InputError

if TYPE_CHECKING:
    from lipwise.core.recognition.model import Model

_VOCABULARY = "grid, alphabet, digits, everyday, party, or a file of phrases."


@click.command()
@click.argument("name")
@list_argument
@click.option("--vocabulary", metavar="NAME|FILE", help=_VOCABULARY)
@click.option("--add", is_flag=True, help="Add these takes to the speaker's.")
@click.option("--replace", is_flag=True, help="Erase the speaker of this name, once done.")
def enrol(name: str, listing: Path, vocabulary: str | None, add: bool, replace: bool) -> int:
    """Enrol a speaker from a CSV list with the columns video and text."""
    if add and replace:
        raise click.UsageError("Give --add or --replace, not both.")
    from lipwise.core.speakers.listed import enrol_from_list
    from lipwise.core.speakers.store import Store
    from lipwise.core.vocabulary.vocabulary import load_vocabulary

    chosen, faults = load_vocabulary(vocabulary) if vocabulary else None, Faults()
    with progress_bar() as report:
        model = enrol_from_list(
            Store(),
            name,
            listing,
            vocabulary=chosen,
            add=add,
            replace=replace,
            warn=faults,
            note=say,
            report=report,
        )
    _describe(name, model)
    return faults.status


@click.group()
def speakers() -> None:
    """Manage the enrolled speakers."""


@speakers.command("list")
@json_option
def list_speakers(as_json: bool) -> None:
    """List the speakers."""
    from lipwise.core.speakers.store import Store
    from lipwise.core.speakers.summary import summaries

    found = summaries(Store())
    if as_json:
        click.echo(json.dumps([vars(summary) for summary in found]))
    for summary in [] if as_json else found:
        click.echo(printable(f"{summary.name:<20} {summary.describe()}"))


@speakers.command()
@click.argument("name")
@click.argument("file", type=Path)
def export(name: str, file: Path) -> None:
    """Write a speaker's takes, vocabulary and maps to one file."""
    from lipwise.core.speakers.exchange import export_speaker
    from lipwise.core.speakers.store import Store

    export_speaker(Store().open(name), file)


@speakers.command("import")
@click.argument("file", type=Path)
@click.option("--name", metavar="NAME", help="Import under another name.")
@click.option("--replace", is_flag=True, help="Erase the speaker of that name, once done.")
def import_(file: Path, name: str | None, replace: bool) -> None:
    """Import an exported speaker, and train their model."""
    from lipwise.core.speakers.exchange import import_speaker
    from lipwise.core.speakers.store import Store
    from lipwise.core.speakers.updating import model_of
    from lipwise.core.training.trainer import takes_needed

    with progress_bar() as report:
        speaker = import_speaker(Store(), file, name=name, overwrite=replace, report=report)
        enough = len(speaker.take_ids()) >= takes_needed(speaker.profile.vocabulary)
        model = model_of(speaker, report) if enough else None
    if model:
        _describe(speaker.name, model)
    else:
        say(f"{speaker.name} is imported, and needs more takes before they can be read.")


@speakers.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a speaker another name."""
    from lipwise.core.speakers.store import Store

    Store().rename(name, new_name)


@speakers.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(name: str, yes: bool) -> None:
    """Erase a speaker and all their takes."""
    from lipwise.core.speakers.store import Store

    store = Store()
    if not yes and sys.stdin.isatty() and store.has(name):
        click.confirm(printable(f"Erase {name} and all their takes?"), abort=True, err=True)
    store.remove(name)


@speakers.command("vocabulary", help=f"Change a speaker's vocabulary to {_VOCABULARY}")
@click.argument("name")
@click.argument("vocabulary", metavar="NAME|FILE")
def change_vocabulary(name: str, vocabulary: str) -> None:
    from lipwise.core.speakers.store import Store
    from lipwise.core.training.trainer import refine, train
    from lipwise.core.vocabulary.vocabulary import load_vocabulary

    speaker, chosen = Store().open(name), load_vocabulary(vocabulary)
    if speaker.read_only:
        raise InputError(f"The speaker {speaker.name!r} cannot be changed. Enrol your own.")
    with progress_bar() as report:
        model = refine(train(list(speaker.recordings()), chosen, report), report)
    speaker.update(vocabulary=chosen)
    speaker.save_model(model)
    _describe(speaker.name, model)


def _describe(name: str, model: "Model") -> None:
    lines = [
        f"{name}: {len(model.takes)} takes, {model.vocabulary.title}, map {model.best_map_name}."
    ]
    if count := (estimate := model.estimate).errors.words:
        lines.append(f"Expect {estimate.describe()}, from {count} held-out {estimate.unit}.")
    if unrecorded := model.unrecorded_words():
        some = ", ".join(unrecorded[:10])
        lines.append(f"{len(unrecorded)} words were never recorded. Most worth recording: {some}.")
    click.echo("\n".join(map(printable, lines)))


COMMANDS = (enrol, speakers)
