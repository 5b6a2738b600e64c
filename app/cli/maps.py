"""`maps` and `cluster`."""

import json
from pathlib import Path
from typing import TextIO

import click

from lipwise import core
from lipwise.app.cli.options import json_option, opened, speaker_option
from lipwise.app.cli.terminal import printable


@click.command()
@click.argument("name", metavar="[MAP]", required=False)
@click.option("--speaker", metavar="NAME", help="Include this speaker's own maps.")
@click.option("--out", type=Path, metavar="FILE", help="Save the map, as .json, .txt or .csv.")
@json_option
def maps(name: str | None, speaker: str | None, out: Path | None, as_json: bool) -> None:
    """List the phoneme-to-viseme maps, or show one."""
    lipreader = opened(speaker) if speaker else None
    own = lipreader.maps if lipreader else {}
    if out:
        if not name:
            raise click.UsageError("Name the map to save.")
        core.save_map((lipreader or core).find_map(name), out)
    elif name:
        found = (lipreader or core).find_map(name)
        facts = found.to_json()
        lines = [f"{found.name}: compression factor {found.compression_factor:.2f}"]
        lines += [f"{label}  {' '.join(members)}" for label, members in found.visemes.items()]
        if lipreader and found is own["mine"]:
            personal = lipreader.model.personal
            facts |= {"firm": personal.firm, "unseen": personal.unseen}
            lines.append(f"Firm: {' '.join(personal.firm) or 'none yet'}. The rest are tentative.")
            lines += [f"Not yet seen: {' '.join(personal.unseen)}"] * bool(personal.unseen)
        click.echo(json.dumps(facts) if as_json else "\n".join(map(printable, lines)))
    elif as_json:
        everything = (*own.values(), *core.standard_maps())
        click.echo(json.dumps([each.to_json() for each in everything]))
    else:
        for title, published in core.published_maps().items():
            click.echo(f"{title}:")
            for each in published:
                size = f"{len(each.classes):>2} visemes"
                click.echo(f"  {each.name:<11}{size}  {each.story}")
        click.echo(
            "Pair them as CONSONANTS+VOWELS, such as lee+lee. The map phonemes merges nothing."
        )
        if not own:
            click.echo("mine, B1 to B4 and B2-pruned are each speaker's own: give --speaker.")
        for mine in own.values():
            click.echo(printable(f"  {mine.name:<17}{len(mine.visemes):>2} visemes"))


@click.command()
@click.argument("matrix", metavar="MATRIX.csv", type=Path)
@json_option
def cluster(matrix: Path, as_json: bool) -> None:
    """Make the Bear maps B1 to B4 from a confusion matrix."""
    found = core.cluster(matrix)
    classes = {name: list(each.visemes.values()) for name, each in found.maps.items()}
    if as_json:
        click.echo(json.dumps({**classes, "garbage": found.garbage}))
        return
    for name, members in (classes | {"garbage": [found.garbage]}).items():
        click.echo(printable(f"{name:<10} " + " ".join(f"{{{' '.join(m)}}}" for m in members)))


@click.command()
@speaker_option
@click.option("--out", type=click.File("w", "utf-8", atomic=True), default="-", metavar="FILE.csv")
def confusions(speaker: str, out: TextIO) -> None:
    """Print a speaker's phoneme confusions as CSV, which `cluster` reads."""
    out.write(opened(speaker).model.confusions.to_csv().replace("\r\n", "\n"))


COMMANDS = (maps, cluster, confusions)
