"""Real video from the GRID corpus, which stands in for a camera. It is not part of the project."""

import os
from collections import Counter
from functools import cache
from pathlib import Path

import cv2

from lipwise.core.corpus.lists import read_video_list
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.reading.reader import Reader, samples_of
from lipwise.core.recognition.scoring import WordErrors, word_errors
from lipwise.core.recognition.units import transcript_of
from lipwise.core.tables import read_table, write_table
from lipwise.core.training.recording import Recording
from lipwise.core.video.file import VideoFile
from lipwise.core.vocabulary.building import load_vocabulary
from tests import splices

GRID = Path(os.environ.get("LIPWISE_GRID") or Path(__file__).parents[2] / "shared" / "grid")
ABSENT = f"needs the GRID clips in {GRID} (set LIPWISE_GRID; see docs/contributing.md)"
VOCABULARY = load_vocabulary("grid")
OTHERS = ("s2", "s3", "s26", "s30", "s31", "s33")


def rows(name):
    return read_video_list(GRID / f"{name}.csv")


def fail(error):
    raise error


def track(listed):
    return [take for _, take in each_video(take_of, [row.video for row in listed], fail)]


def recordings(texts, takes, vocabulary=VOCABULARY, sitting=1):
    return [
        Recording.of(transcript_of(text.split(), vocabulary), take, sitting)
        for text, take in zip(texts, takes, strict=True)
    ]


@cache
def word_times():
    """For each clip's file name, its (word, start, end)s."""
    times = {}
    for row in read_table(GRID / "s1-word-times.csv", ("video", "word", "start", "end")):
        entry = row["word"], float(row["start"]), float(row["end"])
        times.setdefault(Path(row["video"]).name, []).append(entry)
    return times


def read_take(recogniser, take, viseme_map=None):
    """Every utterance that the streaming reader finds."""
    if not len(take):
        return []
    return list(
        Reader(recogniser, viseme_map).read(samples_of(recogniser.model.lips.project(take)))
    )


def accepted_words(utterances):
    return [word for utterance in utterances if utterance.accepted for word in utterance.spellings]


def count_accepted(recogniser, takes):
    return sum(bool(accepted_words(read_take(recogniser, take))) for take in takes)


def tally(texts, readings):
    """How many clips were right, wrong, guessed first, offered, or taken for a stranger."""
    counts = Counter(clips=len(texts))
    for text, found in zip(texts, readings, strict=True):
        accepted = [each.text for each in found if each.accepted]
        counts["right"] += accepted == [text]
        counts["wrong"] += accepted not in ([], [text])
        counts["first"] += any(each.text == text for each in found)
        counts["offered"] += any(text in (each.text, *each.runners_up[:2]) for each in found)
        counts["stranger"] += any(each.evidence.is_stranger for each in found)
    return counts


def shares(counts, *names):
    return "; ".join(f"{counts[name] / counts['clips']:.1%}" for name in names)


def cut(listed, takes, first, last):
    """The texts and takes of some words of each of speaker 1's sentences."""
    pairs = zip(listed, takes, strict=True)
    takes = [splices.some_words(t, word_times()[row.video.name], first, last) for row, t in pairs]
    return [" ".join(row.text.split()[first : last + 1]) for row in listed], takes


def errors_of(texts, readings):
    pairs = zip(texts, readings, strict=True)
    return sum((word_errors(text.split(), accepted_words(r)) for text, r in pairs), WordErrors())


def error_rate(recogniser, texts, takes, viseme_map=None):
    readings = [read_take(recogniser, take, viseme_map) for take in takes]
    return errors_of(texts, readings).word_error_rate


def images(video):
    return [frame.image for frame in VideoFile(video)]


def write_video(path, pictures, rate=25, codec="MJPG"):
    writer = None
    for picture in pictures:
        size = picture.shape[1::-1]
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, size)
        writer.write(picture)
    writer.release()
    return path


def write_list(path, listed):
    write_table(path, ["video", "text"], [(str(row.video), row.text) for row in listed])
    return path


def spoken_images(video):
    """Without the silence at either end."""
    words = word_times()[video.name]
    return [frame.image for frame in VideoFile(video) if words[0][1] <= frame.time <= words[-1][2]]


def two_ways(listed, folder):
    """A list for `lipwise language train`, whose languages are clips forwards and backwards."""
    table = []
    for row in listed:
        pictures, phonemes = spoken_images(row.video), VOCABULARY.phonemes_of(row.text.split())
        for language, step in (("forwards", 1), ("backwards", -1)):
            video = write_video(folder / f"{row.video.stem}-{language}.avi", pictures[::step])
            table.append([video.name, row.text, language, "s1", " ".join(phonemes[::step])])
    write_table(
        folder / "two-ways.csv", ["video", "text", "language", "speaker", "phonemes"], table
    )
    return folder / "two-ways.csv"


def phrase_clips(listed, texts, count):
    """For each text, the frames of some of speaker 1's sentences that start with it, cut short."""
    clips = {}
    for text in texts:
        for row in [row for row in listed if row.text.startswith(f"{text} ")][:count]:
            end = word_times()[row.video.name][len(text.split()) - 1][2]
            frames = [frame for frame in VideoFile(row.video) if frame.time <= end]
            clips.setdefault(text, []).append(frames)
    return clips
