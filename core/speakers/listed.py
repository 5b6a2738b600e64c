"""Takes from a list of videos and their texts."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lipwise.core.errors import InputError
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.progress import Progress, Report
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import Transcript, transcript_of
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.speakers.take_file import MAX_TAKE_PHONEMES
from lipwise.core.tables import ListedVideo, read_video_list
from lipwise.core.training.recording import Recording, new_sitting
from lipwise.core.training.trainer import MAX_TAKES, check_count, refine, train
from lipwise.core.vocabulary.vocabulary import Vocabulary, vocabulary_for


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
    *,
    vocabulary: Vocabulary | None = None,
    add: bool = False,
    replace: bool = False,
    warn: Callable[[InputError], None],
    note: Callable[[str], None],
    report: Report,
) -> Model:
    """Track, train and store. Nothing stored changes until the new model is whole."""
    speaker = store.open(name) if add else None
    if speaker is None or speaker.read_only:
        name = store.check_free(name, replace=replace, remedy=", or give --add or --replace")
    rows = read_video_list(path)
    known = speaker.profile.vocabulary if speaker else None
    vocabulary = vocabulary or known or vocabulary_for(row.text for row in rows)
    transcripts = transcripts_of(path, rows, vocabulary)
    earlier = list(speaker.recordings()) if speaker else []
    if len(earlier) + len(rows) > MAX_TAKES:
        check_count(len(earlier) + len(rows), vocabulary)
    store.check_writable()

    sitting, seen = new_sitting(), {recording.fingerprint for recording in earlier}
    added: dict[Recording, Path] = {}
    for index, take in each_video(take_of, [row.video for row in rows], warn, report):
        row, recording = rows[index], Recording.of(transcripts[index], take, sitting)
        if recording.fingerprint in seen:
            note(f"{row.video} is enrolled already, and counts once.")
        else:
            seen.add(recording.fingerprint)
            added[recording] = row.video

    model = refine(train([*earlier, *added], vocabulary, report), report)
    for recording, video in added.items():
        if recording.id in model.misread:
            note(f"{video} does not seem to say its text, and was left out of training.")
    report(Progress("Saving", 1.0))
    if speaker:
        for recording in added:
            speaker.add(recording)
        speaker.update(vocabulary=vocabulary)
        speaker.save_model(model)
    else:
        with store.creating(Profile(name, vocabulary), replace=replace) as created:
            for recording in added:
                created.add(recording)
            created.save_model(model)
    return model
