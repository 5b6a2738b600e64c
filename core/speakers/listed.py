"""Takes from a list of videos and their texts."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lipwise.core.corpus.lists import ListedVideo
from lipwise.core.errors import InputError
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.progress import Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import Transcript, spellings, transcript_of
from lipwise.core.speakers.speaker import Profile, Speaker
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.take_file import MAX_TAKE_PHONEMES
from lipwise.core.speakers.updating import Change, retrain
from lipwise.core.training.recording import Recording, new_sitting
from lipwise.core.training.trainer import MAX_TAKES, check_count
from lipwise.core.vocabulary.building import vocabulary_for, with_dictionary
from lipwise.core.vocabulary.vocabulary import Vocabulary


def transcripts_of(
    path: Path, rows: Sequence[ListedVideo], vocabulary: Vocabulary, *, testing: bool = False
) -> list[Transcript]:
    """Each row's words. For `testing`, a video may say any amount, or nothing."""
    transcripts = []
    for row in rows:
        try:
            words = vocabulary.words_of(row.text)
            if not (testing or 0 < len(vocabulary.phonemes_of(words)) <= MAX_TAKE_PHONEMES):
                raise InputError("the text is empty or far too long. Write what the video says.")
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
        transcripts.append(transcript_of(words, vocabulary))
    return transcripts


def enrol_from_list(
    store: Store,
    name: str,
    path: Path,
    rows: Sequence[ListedVideo],
    vocabulary: Vocabulary | None = None,
    *,
    dictionary: Path | None = None,
    add: bool = False,
    replace: bool = False,
    warn: Callable[[InputError], None],
    note: Callable[[str], None],
    report: Report,
) -> tuple[Speaker, Model]:
    """Track, train and store. Nothing stored changes until the new model is whole."""
    speaker = store.open(name) if add else None
    if speaker is None or speaker.read_only:
        name = store.check_free(name, replace=replace, remedy=", or give --add or --replace")
    known = speaker.profile.vocabulary if speaker else None
    vocabulary = vocabulary or (
        with_dictionary(known, dictionary) if known and dictionary else None
    )
    wanted = vocabulary or known or vocabulary_for((row.text for row in rows), dictionary)
    transcripts = transcripts_of(path, rows, wanted)
    earlier = list(speaker.recordings()) if speaker else []
    if len(earlier) + len(rows) > MAX_TAKES:
        check_count(len(earlier) + len(rows), wanted)
    store.check_writable()

    sitting, stored = new_sitting(), {recording.fingerprint: recording for recording in earlier}
    listed: dict[str, tuple[Recording, ListedVideo]] = {}
    for index, take in each_video(take_of, [row.excerpt for row in rows], warn, report):
        row, new = rows[index], Recording.of(transcripts[index], take, sitting)
        first, other = listed.setdefault(new.fingerprint, (new, row))
        if first.transcript != new.transcript:
            raise InputError(
                f"{path}: lines {other.line} and {row.line} give the same video two texts. "
                "Remove one."
            )
        if first is not new:
            note(f"{row.excerpt} is enrolled already, and counts once.")

    added, notes = {}, []
    for new, row in listed.values():
        if (old := stored.get(new.fingerprint)) is None:
            added[new] = row
        elif spellings(old.transcript) == spellings(new.transcript):
            note(f"{row.excerpt} is enrolled already, and counts once.")
        else:
            added[Recording(new.id, new.transcript, new.take, old.sitting)] = row
            was, now = (" ".join(spellings(each.transcript)) for each in (old, new))
            notes.append(f"{row.excerpt}: its text is corrected from {was!r} to {now!r}.")

    change = Change(vocabulary, list(added))
    if speaker:
        model = retrain(speaker, report, change)
    else:
        with store.creating(Profile(name, wanted), replace=replace) as speaker:
            model = retrain(speaker, report, change)
    for recording, row in added.items():
        if recording.id in model.misread:
            notes.append(
                f"{row.excerpt} does not seem to say its text, and was left out of training."
            )
    for each in notes:
        note(each)
    return speaker, model
