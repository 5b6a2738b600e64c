"""Opening, enrolling and managing speakers by name. Each change is one transaction."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lipwise.core.aliases import AnyPath
from lipwise.core.api.callbacks import Note, Warn, log, refuse
from lipwise.core.api.lipreader import Lipreader
from lipwise.core.corpus.lists import by_speaker, read_video_list, rows_of
from lipwise.core.errors import InputError
from lipwise.core.progress import Report, ignore
from lipwise.core.speakers import exchange
from lipwise.core.speakers.listed import enrol_from_list
from lipwise.core.speakers.phrases import revise, undone
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.summary import Summary, summaries
from lipwise.core.speakers.updating import Change, model_of, retrain
from lipwise.core.training.trainer import takes_needed
from lipwise.core.vocabulary import phrase_book
from lipwise.core.vocabulary.building import load_vocabulary
from lipwise.core.vocabulary.vocabulary import Vocabulary


def open_speaker(name: str, *, note: Note = log, report: Report = ignore) -> Lipreader:
    """A model that is behind the speaker's takes is trained first."""
    speaker = Store().open(name)
    return Lipreader(speaker, model_of(speaker, report, note))


def enrol(name: str, listing: AnyPath, **options: Any) -> Lipreader:
    """One speaker, with the options of `enrol_all`."""
    rows_of(Path(listing), name)
    return next(enrol_all(name, listing, **options))


def enrol_all(
    name: str,
    listing: AnyPath,
    *,
    vocabulary: str | Path | None = None,
    dictionary: AnyPath | None = None,
    fps: float | None = None,
    add: bool = False,
    replace: bool = False,
    warn: Warn = refuse,
    note: Note = log,
    report: Report = ignore,
) -> Iterator[Lipreader]:
    """Each speaker of a list as NAME-SPEAKER or, if `name` is one of them or there is only one,
    that one."""
    if add and replace:
        raise InputError("Give --add or --replace, not both.")
    store, path, sounds = Store(), Path(listing), Path(dictionary) if dictionary else None
    chosen = load_vocabulary(vocabulary, sounds) if vocabulary else None
    groups = by_speaker(path, rows := read_video_list(path, fps), name)
    if others := len(rows) - sum(map(len, groups.values())):
        note(f"{others:,} rows are other speakers', and are left out.")
    done = 0
    for each, own in groups.items():
        if add and chosen:
            _note_lost(store.open(each).profile.vocabulary, chosen, note)
        try:
            enrolled = enrol_from_list(
                store,
                each,
                path,
                own,
                chosen,
                dictionary=sounds,
                add=add,
                replace=replace,
                warn=warn,
                note=note,
                report=report,
            )
        except InputError as error:
            if len(groups) == 1:
                raise
            warn(InputError(f"{each}: {error}"))
            continue
        done += 1
        yield Lipreader(*enrolled)
    if not done:
        raise InputError(f"{path}: none of its speakers could be enrolled. See above.")


def change_vocabulary(
    name: str, vocabulary: str | Path, *, note: Note = log, report: Report = ignore
) -> Lipreader:
    speaker, new = Store().open(name), load_vocabulary(vocabulary)
    _note_lost(speaker.profile.vocabulary, new, note)
    return Lipreader(speaker, retrain(speaker, report, Change(new)))


def phrases(name: str) -> list[str]:
    """As they were typed."""
    vocabulary = Store().open(name).profile.vocabulary
    return [vocabulary.phrase(line).typed for line in vocabulary.lines]


def change_phrases(
    name: str,
    *,
    add: Iterable[str] = (),
    remove: Iterable[str] = (),
    reword: Iterable[tuple[str, str]] = (),
    move: Iterable[tuple[str, int]] = (),
    undo: bool = False,
) -> None:
    """All of it or none, with no training. The first place is 1."""
    speaker = Store().open(name)

    def change(vocabulary: Vocabulary) -> Vocabulary:
        vocabulary = undone(speaker) if undo else vocabulary
        going = {phrase_book.line_of(vocabulary, text) for text in remove}
        for old, new in reword:
            vocabulary = phrase_book.added(vocabulary, new, phrase_book.line_of(vocabulary, old))
        for text in add:
            # A phrase that is both removed and added is typed afresh.
            same = going & set(phrase_book.lines_like(vocabulary, text))
            vocabulary, going = phrase_book.added(vocabulary, text, *same), going - same
        for line in going:
            vocabulary = phrase_book.removed(vocabulary, line)
        for text, place in move:
            line = phrase_book.line_of(vocabulary, text)
            vocabulary = phrase_book.moved(vocabulary, line, place - 1)
        return vocabulary

    revise(speaker, change)


def _note_lost(before: Vocabulary, after: Vocabulary, note: Note) -> None:
    if going := phrase_book.lost(before, after):
        some = phrase_book.some_of(going)
        note(f"These go: {some}. `lipwise speakers phrases NAME --undo` brings them back.")


def list_speakers() -> list[Summary]:
    return summaries(Store())


def export_speaker(name: str, file: AnyPath, *, warn: Warn = refuse) -> None:
    exchange.export_speaker(Store(), name, Path(file), warn)


def import_speaker(
    file: AnyPath,
    *,
    name: str | None = None,
    replace: bool = False,
    note: Note = log,
    report: Report = ignore,
) -> Lipreader | None:
    """None if they have too few takes to be read yet."""
    speaker = exchange.import_speaker(
        Store(), Path(file), name=name, overwrite=replace, report=report
    )
    if len(speaker.take_ids()) >= takes_needed(speaker.profile.vocabulary):
        return Lipreader(speaker, model_of(speaker, report, note))
    note(f"{speaker.name} is imported, and needs more takes before they can be read.")
    return None


def rename_speaker(name: str, new_name: str) -> None:
    Store().rename(name, new_name)


def remove_speaker(name: str) -> None:
    Store().remove(name)
