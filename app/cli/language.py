"""`language train`, `identify` and `simulate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lipwise.app.cli.options import Faults, folder_option, json_option, list_argument, opened
from lipwise.app.cli.terminal import printable, progress_bar
from lipwise.core.errors import InputError

if TYPE_CHECKING:
    from lipwise.app.figures.report import Table
    from lipwise.core.face.tracking import TrackedFrame

_MODEL = "model.npz"


@click.group()
def language() -> None:
    """Tell the language from the lips."""


@language.command()
@list_argument
@folder_option
def train(listing: Path, out: Path) -> int:
    """Train and test on a list with the columns video, text, language and speaker."""
    import numpy as np

    from lipwise.app.figures.language import error_chart, error_table
    from lipwise.app.figures.report import write_report
    from lipwise.core.files import make_folder, write_file
    from lipwise.core.progress import Progress
    from lipwise.core.speakers.archive import pack
    from lipwise.core.studies.language.identifier import VERSION, Identifier, evaluate
    from lipwise.core.studies.language.passages import read_passages

    faults = Faults()
    make_folder(out)
    with progress_bar() as report:
        passages = read_passages(listing, faults, report)
        found = evaluate(passages, report)
        report(Progress("Training on everything", 1.0))
        write_file(out / _MODEL, pack(Identifier.train(passages), VERSION), private=True)
    names, errors = [*found.folds, "All"], np.vstack([found.errors, found.errors.sum(0)[None]])
    table = error_table("Held out", names, errors)
    notes = (
        f"Tested on held-out {found.held_out}. Visemes: {found.visemes.correctness:.1%} correct, "
        f"{found.visemes.accuracy:.1%} accurate.",
        f"Leaving out the mutual-information weights changes {found.changed_by_weights:.2%} of the "
        "recognised visemes: a diagonal Gaussian's variance undoes any weight.",
    )
    chart = error_chart(names, errors, "Held-out speech, cut into segments (the paper's Figure 2).")
    _finish(out, table, notes, write_report(out, "Language from the lips", (*notes, chart, table)))
    return faults.status


@language.command()
@click.argument("video", type=Path)
@click.option(
    "--model", "folder", required=True, type=Path, metavar="DIR", help="As `train` wrote."
)
@click.option("--out", type=Path, metavar="DIR", help="Where to plot the evidence.")
@json_option
def identify(video: Path, folder: Path, out: Path | None, as_json: bool) -> None:
    """Say which language a video is in."""
    from lipwise.app.figures.language import evidence_chart
    from lipwise.app.figures.report import write_report
    from lipwise.core.face.tracking import each_video
    from lipwise.core.files import make_folder
    from lipwise.core.lips.features import Track
    from lipwise.core.lips.lip_model import track_of
    from lipwise.core.speakers.archive import unpack
    from lipwise.core.speakers.folder import DiskFolder
    from lipwise.core.studies.language.identifier import VERSION, Identifier
    from lipwise.core.video.file import Excerpt

    data = DiskFolder(folder).read(_MODEL) if folder.is_dir() else None
    if (identifier := unpack(data, Identifier, VERSION)) is None:
        raise InputError(f"{folder}: holds no language model. Make one with `language train`.")
    lips, languages = identifier.lips, identifier.languages

    def followed(excerpt: Excerpt, tracked: Iterator[TrackedFrame]) -> Iterator[Track]:
        yield track_of(lips, tracked)[0]

    with progress_bar() as report:
        ((_, track),) = each_video(followed, [video], Faults(), report)
    times, evidence = identifier.evidence(track)
    best = languages[evidence[-1].argmax()]
    if out:
        make_folder(out)
        write_report(out, f"{video.name}: {best}", [evidence_chart(languages, times, evidence)])
    margins = dict(zip(languages, evidence[-1].round(3).tolist(), strict=True))
    click.echo(json.dumps({"language": best, "evidence": margins}) if as_json else printable(best))


@language.command()
@click.argument("texts", metavar="TEXT TEXT", nargs=2, type=Path)
@click.option("--languages", nargs=2, metavar="CODE CODE", help="[default: the files' names]")
@click.option("--speaker", default="demo", show_default=True, help="Whose confusions to imitate.")
@click.option(
    "--accuracy",
    "accuracies",
    multiple=True,
    type=click.FloatRange(0.25, 1),
    help="A viseme accuracy to try; may be repeated.",
)
@folder_option
def simulate(
    texts: tuple[Path, Path],
    languages: tuple[str, str] | None,
    speaker: str,
    accuracies: tuple[float, ...],
    out: Path,
) -> None:
    """Find how well two texts' languages can be told apart through spoilt visemes."""
    from lipwise.app.figures.language import error_chart, error_table
    from lipwise.app.figures.report import write_report
    from lipwise.core.files import make_folder
    from lipwise.core.studies.language import simulation
    from lipwise.core.studies.language.visemes import visemes_of_texts
    from lipwise.core.tables import read_text

    if texts[0] == texts[1]:
        raise InputError(f"{texts[0]} is given twice. Give a text in each language.")
    visemes = {}
    for path, code in zip(texts, languages or [path.stem for path in texts], strict=True):
        text = read_text(path, limit=simulation.MAX_CHARACTERS)
        try:
            (visemes[str(path)],) = visemes_of_texts([text], code)
        except InputError as error:
            raise InputError(f"{path}: {error} Name the languages with --languages.") from None
    pattern = simulation.viseme_confusions(opened(speaker).model.confusions)
    make_folder(out)
    with progress_bar() as report:
        found = simulation.simulate(visemes, pattern, accuracies or simulation.ACCURACIES, report)
    names = [f"{accuracy:.0%} accurate" for accuracy in found.accuracies]
    table = error_table("Visemes", names, found.errors)
    caption = f"Visemes spoilt by the confusions of {speaker} (the paper's Figure 3)."
    chart = error_chart(names, found.errors, caption, "The paper: no errors at about 60% accurate")
    notes = ("Each quarter of the texts is tested, five times over, by models of the other three.",)
    _finish(
        out, table, notes, write_report(out, "Language from spoilt visemes", (*notes, chart, table))
    )


def _finish(out: Path, table: Table, notes: tuple[str, ...], report: Path) -> None:
    from lipwise.core.tables import write_table

    write_table(out / "results.csv", table.header, table.rows)
    rows = (
        "".join(f"{cell!s:<16}" for cell in row).rstrip() for row in (table.header, *table.rows)
    )
    click.echo("\n".join(map(printable, [f"{table.title}:", *rows, *notes, f"Report: {report}"])))


COMMANDS = (language,)
