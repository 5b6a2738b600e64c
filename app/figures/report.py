"""A study as one HTML file that needs nothing else, with its figures beside it."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path

from lipwise.app.figures.chart import Chart
from lipwise.app.figures.palette import palette
from lipwise.core.files import write_file


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def html(self) -> str:
        lines = [_row("th", self.header), *(_row("td", row) for row in self.rows)]
        return f"<table>{''.join(lines)}</table>"


Part = str | Table | Chart


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def write_report(folder: Path, title: str, parts: Iterable[Part]) -> Path:
    """Texts become paragraphs."""
    body = []
    for part in parts:
        if isinstance(part, str):
            body.append(f"<p>{escape(part)}</p>")
            continue
        body.append(f"<h2>{escape(part.title)}</h2>")
        if isinstance(part, Table):
            body.append(part.html())
            continue
        picture = part.picture(palette(dark=False))
        write_file(folder / f"{part.name}.png", picture)
        write_file(folder / f"{part.name}.svg", part.picture(palette(dark=False), kind="svg"))
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        body.append(f'<img alt="{escape(part.title)}" src="{source}"><p>{escape(part.caption)}</p>')
    style = (files("lipwise.resources") / "style/report.css").read_text("utf-8")
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{style}</style>'
    path = folder / "report.html"
    lines = [f'<!doctype html><html lang="en">{head}<h1>{escape(title)}</h1>', *body, "</html>\n"]
    write_file(path, "\n".join(lines))
    return path
