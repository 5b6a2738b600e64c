"""Text files and CSV tables, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lipwise.core.errors import InputError
from lipwise.core.files import write_file

MAX_CHARACTERS = 5_000_000
_DELIMITERS = ",;\t"
_FORMULA_SIGNS = ("=", "+", "-", "@")
_USUAL_NAMES = {
    "video": "videos file files filename clip clips path filepath videofile videopath recording",
    "text": "texts phrase phrases sentence sentences transcript transcription label utterance",
    "start": "begin starttime onset",
    "end": "stop endtime offset",
    "speaker": "speakerid talker subject participant",
}
_USUAL = {other: name for name, others in _USUAL_NAMES.items() for other in others.split()}


def usual_name(column: str) -> str:
    """`video` for "File name", `text` for "Phrase", and so on."""
    bare = re.sub(r"\(.*\)|[\s_-]", "", column.casefold())
    return _USUAL.get(bare, bare)


class Record(NamedTuple):
    """The cells of one row that is not blank, without their padding."""

    line: int
    cells: list[str]
    spaced: tuple[int, ...] = ()  # the cells that follow a space


@dataclass(frozen=True)
class Row:
    """A row under a header. Columns are named in any letter case."""

    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column.casefold()]

    def get(self, column: str, default: str | None = None) -> str | None:
        return self.cells.get(column.casefold(), default)


def read_text(path: Path | str, *, limit: int = MAX_CHARACTERS, errors: str = "strict") -> str:
    """A UTF-8 file of at most `limit` characters, with every line ending as a newline."""
    not_text = InputError(f"{path}: not UTF-8 text. Save it as plain text or CSV in UTF-8.")
    try:
        with Path(path).open(encoding="utf-8-sig", errors=errors) as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise not_text from None
    except FileNotFoundError, ValueError:
        raise InputError(f"{path}: no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a file that you may read.") from None
    if "\0" in text:
        raise not_text
    if len(text) > limit:
        raise InputError(f"{path}: longer than the limit of {limit:,} characters. Shorten it.")
    return text


def read_records(path: Path | str, *, lenient: bool = False) -> Iterator[list[Record]]:
    """A file's rows as split by comma, by semicolon and by tab in turn.

    Only the caller knows what its header looks like, and so which of the three is right. If it is
    `lenient`, a file that is no table at all is not an error.
    """
    text = read_text(path)
    faults = []
    for delimiter in _DELIMITERS:
        try:
            yield _split(text, delimiter)
        except csv.Error as fault:
            faults.append(fault)
    if faults and not lenient:
        raise InputError(f"{path}, {faults[0]}. Close the quotation mark or remove it.")


def _split(text: str, delimiter: str) -> list[Record]:
    # The added blank line comes back as a row of its own unless an open quote swallows it.
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=delimiter, skipinitialspace=True)
    records, lines = [], (text + "\n\n").split("\n")
    line = 1
    try:
        for cells in reader:
            bare = re.sub(r'"[^"]*"', "x", lines[line - 1]).split(delimiter)
            spaced = tuple(i for i, cell in enumerate(bare) if cell[:1] == " " and cell.strip())
            records.append(Record(line, [cell.strip() for cell in cells], spaced))
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(f"line {line}: a cell does not end") from None
    if records[-1].cells:
        raise csv.Error(f"line {records[-1].line}: a quoted cell does not end")
    return [record for record in records if any(record.cells)]


def read_table(path: Path | str, columns: Sequence[str]) -> list[Row]:
    """The rows under the first line that names all of `columns`."""
    wanted = {column.casefold() for column in columns}
    for records in read_records(path):
        for index, (line, cells, spaced) in enumerate(records):
            header = [cell.casefold() for cell in cells]
            # A column's other name counts only where no column has the usual one.
            for place, name in enumerate(map(usual_name, cells)):
                if name in _USUAL_NAMES and name not in header:
                    header[place] = name
            if not wanted.issubset(header):
                continue
            while not header[-1]:
                header.pop()
            for column in columns:
                if header.count(column.casefold()) > 1:
                    raise InputError(f"{path}, line {line}: two columns are {column!r}. Keep one.")
            body = [record for record in records[index + 1 :] if record.cells != cells]
            after_text = header.index("text") + 1 if "text" in header[:-1] else None
            for record in body:
                if record.spaced[:1] == (after_text,) and not spaced:
                    raise InputError(
                        f"{path}, line {record.line}: more cells follow, or the text has a comma. "
                        "Put quotation marks around a text that has a comma."
                    )
                if header[-1] not in wanted and any(record.cells[len(header) :]):
                    raise InputError(
                        f"{path}, line {record.line}: more cells than the header has. "
                        "Put quotation marks around a text that has a comma or semicolon."
                    )
            return [_row(header, record) for record in body]
    raise InputError(
        f"{path}: no header names the columns {' and '.join(columns)}. "
        f"Make the first line: {','.join(columns)}"
    )


def _row(header: list[str], record: Record) -> Row:
    cells = record.cells + [""] * (len(header) - len(record.cells))
    last = len(header) - 1
    # Cells past the header are the rest of a last cell that was typed with a comma and no quotes.
    cells[last] = ", ".join(filter(None, cells[last:]))
    return Row(record.line, dict(zip(header, cells, strict=False)))


def write_table(path: Path | str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    write_file(path, table_text(header, rows))


def table_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in (header, *rows))
    return out.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{cell}"
    return cell
