"""Passages from a list with the columns video, text, language and speaker."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from lipwise.core.corpus.lists import excerpt_of
from lipwise.core.errors import InputError
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.progress import Report
from lipwise.core.studies.language.features import RATE
from lipwise.core.studies.language.identifier import LEAST_PASSAGES, Passage
from lipwise.core.studies.language.trisemes import STATES, Visemes
from lipwise.core.studies.language.visemes import visemes_of_phonemes, visemes_of_texts
from lipwise.core.tables import Row, read_table

MAX_PASSAGES = 5000


def read_passages(path: Path, warn: Callable[[InputError], None], report: Report) -> list[Passage]:
    rows = read_table(path, ("video", "text", "language", "speaker"))
    if len(rows) > MAX_PASSAGES:
        raise InputError(
            f"{path}: {len(rows):,} rows, and the limit is {MAX_PASSAGES:,}. Use fewer."
        )
    videos = [excerpt_of(path, row) for row in rows]
    for row in rows:
        if not (row["language"] and row["speaker"]):
            raise InputError(f"{path}, line {row.line}: no language or no speaker. Give both.")
    languages = [row["language"].casefold() for row in rows]
    _check_counts(path, Counter(languages))
    transcripts = _transcripts(path, rows, languages)
    passages = []
    for index, take in each_video(take_of, videos, warn, report):
        if take.duration * RATE < STATES * len(transcripts[index]):
            warn(InputError(f"{videos[index]}: too short for its text. Check the row."))
        else:
            speaker = rows[index]["speaker"].casefold()
            passages.append(Passage(speaker, languages[index], transcripts[index], take))
    _check_counts(path, Counter(passage.language for passage in passages))
    return passages


def _check_counts(path: Path, counts: Counter[str]) -> None:
    if len(counts) < 2 or min(counts.values()) < LEAST_PASSAGES:
        found = ", ".join(f"{count} of {name[:20]}" for name, count in counts.most_common(5))
        raise InputError(
            f"{path}: has {found or 'no videos'}. "
            f"List {LEAST_PASSAGES} or more videos in each of at least two languages."
        )


def _transcripts(path: Path, rows: list[Row], languages: list[str]) -> list[Visemes]:
    found = [
        visemes_of_phonemes(row.get("phonemes") or "", f"{path}, line {row.line}") for row in rows
    ]
    for language in set(languages):
        if wanted := [i for i, each in enumerate(languages) if each == language and not found[i]]:
            spoken = visemes_of_texts([rows[i]["text"] for i in wanted], language)
            for index, visemes in zip(wanted, spoken, strict=True):
                found[index] = visemes
    for row, visemes in zip(rows, found, strict=True):
        if not visemes:
            raise InputError(
                f"{path}, line {row.line}: the text is empty. Write what the video says."
            )
    return found
