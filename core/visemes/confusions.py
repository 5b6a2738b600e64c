"""A phoneme confusion matrix, and its CSV file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipwise.core.aliases import Ints
from lipwise.core.errors import InputError
from lipwise.core.tables import Record, read_records, table_text
from lipwise.core.vocabulary.phonemes import PHONEMES, SILENCE, phoneme_named

MAX_LABELS = 100
MAX_COUNT = 10**9

# Rows and columns that are no phoneme: a spreadsheet's totals, and HTK's deletions and insertions.
_TOTALS = re.compile(
    r"(?i)(.*[\W_])?((sub)?totals?|sums?)([\W_].*)?|all|del(etions)?|ins(ertions)?"
)
_NUMBER = re.compile(r"\+?[0-9]+([.,][0-9]*)?([eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SPACED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\s[0-9]{3})+")


@dataclass(frozen=True, eq=False)
class Confusions:
    """`counts[i, j]` is how often `labels[i]` was said and `labels[j]` recognised."""

    labels: tuple[str, ...]
    counts: Ints

    def __post_init__(self) -> None:
        size = len(set(self.labels))
        if size != len(self.labels) or self.counts.shape != (size, size):
            raise ValueError(
                f"Expected a row and a column for each of {size} distinct labels, "
                f"and got {len(self.labels)} labels and the shape {self.counts.shape}."
            )

    def to_csv(self) -> str:
        rows = zip(self.labels, self.counts.tolist(), strict=True)
        return table_text(["", *self.labels], ([label, *counts] for label, counts in rows))


def read_confusions(path: Path | str) -> Confusions:
    """A table with the true phonemes in its first column and the recognised ones in its header."""
    header, *body = _find_matrix(path)
    # R and NumPy users often leave out the empty corner cell.
    corner = _bare(header.cells[0]).lower()
    cornerless = any(_bare(row.cells[0]).lower() == corner for row in body) and all(
        len(row.cells) == len(header.cells) + 1 for row in body
    )
    heads = ["", *header.cells] if cornerless else header.cells
    columns = {index: _bare(head) for index, head in enumerate(heads) if index and _is_label(head)}
    body = [row for row in body if not _TOTALS.fullmatch(row.cells[0]) and row.cells != heads]
    columns = {i: label for i, label in columns.items() if not _holds_notes(label, i, body)}
    for row in body:
        where = f"{path}, line {row.line}"
        if not _is_label(row.cells[0]):
            raise InputError(f"{where}: no phoneme in the first column. Add it, or delete the row.")
        unnamed = (cell for i, cell in enumerate(row.cells) if i >= len(heads) or not heads[i])
        if len(row.cells) <= max(columns) or any(cell != row.cells[0] for cell in unnamed if cell):
            raise InputError(
                f"{where}: the cells do not match the header's {len(columns)} phonemes. "
                "Give one count under each."
            )

    said, recognised = _spell_alike([_bare(row.cells[0]) for row in body], list(columns.values()))
    labels = tuple(dict.fromkeys(said + recognised))
    if len(labels) > MAX_LABELS:
        raise InputError(f"{path}: {len(labels):,} phonemes. Use at most {MAX_LABELS}.")
    for kind, names in (("rows", said), ("columns", recognised)):
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"{path}: two {kind} are {name!r}. Add them into one.")

    counts = np.zeros((len(labels), len(labels)), np.int64)
    for true, row in zip(said, body, strict=True):
        for output, index in zip(recognised, columns, strict=True):
            where = f"{path}, line {row.line}, column {output!r}"
            counts[labels.index(true), labels.index(output)] = _count(row.cells[index], where)
    # Totals by any other name: a last row and column, of no phoneme, that add up the rest.
    down, column = labels.index(said[-1]), labels.index(recognised[-1])
    adds_up = (2 * counts[down] == counts.sum(0)).all() and (
        2 * counts[:, column] == counts.sum(1)
    ).all()
    if adds_up and len(said) > 2 and not (phoneme_named(said[-1]) or phoneme_named(recognised[-1])):
        kept = [place for place in range(len(labels)) if place not in (down, column)]
        return Confusions(tuple(labels[place] for place in kept), counts[np.ix_(kept, kept)])
    return Confusions(labels, counts)


def _find_matrix(path: Path | str) -> list[Record]:
    """The rows from the header on. The header is the row that names most of the rows below it."""
    for records in read_records(path):
        records = _without_margin(records)
        below: set[str] = set()
        most, start = 0, 0
        for index, (_, cells, _) in reversed(list(enumerate(records))):
            heads = {_bare(cell).lower() for cell in cells[1:] if _is_label(cell)}
            named = len(below & heads)
            # Counts can match the first column by chance. Numbered classes each have a row.
            numbered = not _NUMBER.fullmatch(cells[0]) and named == len(heads)
            if named and named >= most and (numbered or not all(map(_NUMBER.fullmatch, heads))):
                most, start = named, index
            below.add(_bare(cells[0]).lower())
        if most:
            return records[start:]
    raise InputError(
        f"{path}: not a confusion matrix. Put the recognised phonemes in the header, "
        "the true ones in the first column, and counts between."
    )


def _without_margin(records: list[Record]) -> list[Record]:
    """The rows without the empty columns to their left."""
    margin = min((next(i for i, c in enumerate(cells) if c) for _, cells, _ in records), default=0)
    return [Record(line, cells[margin:]) for line, cells, _ in records]


def _bare(cell: str) -> str:
    return cell.strip("/ ")


def _is_label(cell: str) -> bool:
    return bool(_bare(cell)) and not _TOTALS.fullmatch(cell)


def _holds_notes(label: str, column: int, body: list[Record]) -> bool:
    """Whether a column has words and no counts, and is named after no phoneme and no row."""
    if phoneme_named(label) or any(_bare(row.cells[0]).lower() == label.lower() for row in body):
        return False
    cells = [cell for row in body for cell in row.cells[column : column + 1]]
    return any(map(str.isalpha, "".join(cells))) and not any(map(_NUMBER.fullmatch, cells))


def _spell_alike(said: list[str], recognised: list[str]) -> tuple[list[str], list[str]]:
    """Both lists with one spelling for each label, unless case tells labels apart, as in SAMPA."""
    if any(len(set(map(str.lower, names))) < len(set(names)) for names in (said, recognised)):
        return said, recognised
    spelling = {name.lower(): name for name in (*recognised, *said, *PHONEMES, SILENCE)}
    return [spelling[n.lower()] for n in said], [spelling[n.lower()] for n in recognised]


def _count(cell: str, where: str) -> int:
    if cell in ("", "-", "–"):
        return 0
    if _SPACED_THOUSANDS.fullmatch(cell):
        cell = "".join(cell.split())
    if _THOUSANDS.fullmatch(cell):
        raise InputError(f"{where}: {cell!r} could be thousands or a fraction. Write only digits.")
    value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else -1.0
    if not (0 <= value <= MAX_COUNT and value.is_integer()):
        raise InputError(
            f"{where}: {cell[:20]!r} is not a count. Use whole numbers from 0 to {MAX_COUNT:,}."
        )
    return int(value)
