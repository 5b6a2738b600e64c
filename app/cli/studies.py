"""`compare` and `consonants`."""

from pathlib import Path

import click

from lipwise import core
from lipwise.app.cli.options import folder_option, opened, speaker_option
from lipwise.app.cli.terminal import printable, progress_bar


@click.command()
@click.option(
    "--speaker", "names", required=True, multiple=True, metavar="NAME", help="One or more."
)
@click.option("--folds", default=10, metavar="N", help="How many folds. Ten is usual.")
@click.option("--map", "maps", multiple=True, metavar="MAP", help="Also try this map.")
@folder_option
def compare(names: tuple[str, ...], folds: int, maps: tuple[str, ...], out: Path) -> None:
    """Repeat Bear & Harvey's comparison of maps."""
    from lipwise.app.figures.map_study import METHOD, charts, headline
    from lipwise.app.figures.report import Part, Table, write_report
    from lipwise.core.files import make_folder
    from lipwise.core.studies.map_study import across, by_fold, by_utterance, combined, table
    from lipwise.core.tables import write_table

    speakers = {each.name: each for each in map(opened, names)}
    make_folder(out)
    with progress_bar() as report:
        studies = [
            core.compare(each, folds=folds, maps=maps, others=speakers.values(), report=report)
            for each in speakers.values()
        ]
    study = combined(studies)
    write_table(out / "results.csv", *table(study))
    for name, lines in (("by-fold", by_fold(studies)), ("by-utterance", by_utterance(studies))):
        write_table(out / f"{name}.csv", list(map(str, next(lines))), lines)
    borrowing = []
    if len(studies) > 1:
        write_table(out / "across-speakers.csv", *across(studies))
        borrowing = [Table("Words correct with each speaker's map", *across(studies))]
        rows = [[each.speaker, *row] for each in studies for row in table(each)[1]]
        write_table(out / "by-speaker.csv", ["speaker", *table(study)[0]], rows)
    parts: list[Part] = [
        headline(study),
        METHOD,
        *borrowing,
        *charts(studies),
        Table("Every map", *table(study)),
    ]
    path = write_report(out, f"Viseme maps compared: {study.speaker}", parts)
    click.echo(f"{printable(headline(study))}\nReport: {printable(path)}")


@click.command()
@speaker_option
@folder_option
def consonants(speaker: str, out: Path) -> None:
    """Find which consonants look alike, from nine physical measures."""
    from lipwise.app.figures.consonants import METHOD, charts, findings, tables
    from lipwise.app.figures.report import Part, write_report
    from lipwise.core.files import make_folder
    from lipwise.core.studies.consonants import study_consonants
    from lipwise.core.tables import write_table
    from lipwise.core.visemes.viseme_map import write_map

    who = opened(speaker)
    make_folder(out)
    with progress_bar() as report:
        study = study_consonants(who.name, who.speaker.tracked_takes(who.model), report)
    write_table(out / "results.csv", *study.table())
    write_map(study.as_map(), out / "clusters.json")
    parts: list[Part] = [*findings(study), METHOD, *charts(study), *tables(study)]
    path = write_report(out, f"Consonant confusions: {who.name}", parts)
    click.echo("\n".join(map(printable, [*findings(study), f"Report: {path}"])))


COMMANDS = (compare, consonants)
