"""Each page and command, on a small input and on one ten times the size. No model is trained.

The small one has 20 phrases and 50 takes, and another speaker beside. The studies get 20 takes.
"""

import contextlib
import io
import json
import os
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import lipwise.core  # noqa: F401  It sets BLAS up, and so must come before NumPy.

# isort: split
import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from lipwise.app.cli import lipwise as command_line
from lipwise.app.window.launch import forget_opencv_qt
from lipwise.app.window.shell import Window
from lipwise.app.window.work import Worker
from lipwise.core.corpus.lists import read_video_list
from lipwise.core.reading.feed import Sight
from lipwise.core.recognition.verdict import Verdict
from lipwise.core.speakers.exchange import import_speaker
from lipwise.core.speakers.speaker import Profile
from lipwise.core.speakers.store import Store
from lipwise.core.visemes.personal import personal_map
from lipwise.core.visemes.resemblance import Tokens
from lipwise.core.vocabulary.building import vocabulary_from_lines
from lipwise.core.vocabulary.phonemes import PHONEMES
from tests import grid
from tests.benchmarks import cache
from tests.benchmarks.window import under_xvfb
from tests.stand_in import Unplugged, until

_PHRASE = "bin red by z zero please now"


def enrol(name, recordings, vocabulary, model):
    """With a cached model, which is passed off as being of these takes."""
    takes = tuple(each.id for each in recordings)
    model = replace(model, vocabulary=vocabulary, takes=takes, misread=())
    Store().create(Profile(name, vocabulary)).update(add=recordings, model=model)


def run(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert not command_line(list(map(str, arguments)), standalone_mode=False)


def commands(home, rows, scale):
    phrases, export = partial(run, "speakers", "phrases", "Ann"), home / "ann.lipwise"
    more = [part for row in rows[-2 * scale :] for part in ("--add", f"{row.text} now")]
    videos = grid.write_list(home / "videos.csv", rows[:scale])
    yield "speakers list", partial(run, "speakers", "list")
    yield "speakers phrases", phrases
    yield "speakers phrases, adding a tenth more", partial(phrases, *more)
    yield "speakers phrases --undo", partial(phrases, "--undo")
    yield "speakers export", partial(run, "speakers", "export", "Ann", export)
    yield "Importing that", partial(import_speaker, Store(home / "other"), export)
    yield "maps mine", partial(run, "maps", "mine", "--speaker", "Ann")
    yield "confusions", partial(run, "confusions", "--speaker", "Ann", "--out", home / "c.csv")
    yield "cluster", partial(run, "cluster", home / "c.csv")
    yield "align, 1 video", partial(run, "align", videos, "--speaker", "Bo", "--out", home / "out")


def corpora(home, rows, scale):
    (folder := home / "corpus").mkdir()
    texts = {f"clip{n}": rows[n % len(rows)].text for n in range(100 * scale)}
    entries = (f'"*/{name}.lab"\n' + "\n".join([*t.split(), ".\n"]) for name, t in texts.items())
    (folder / "all.mlf").write_text("#!MLF!#\n" + "".join(entries))
    (folder / "list.csv").write_text("video\n" + "".join(f"{name}.mp4\n" for name in texts))
    for name, text in texts.items():
        (folder / f"{name}.mp4").touch()
        (folder / f"{name}.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n")
    yield "A label file of 100 videos", partial(read_video_list, folder / "all.mlf")
    yield "A list of 100 subtitled videos", partial(read_video_list, folder / "list.csv")


def tokens_of(recordings):
    """Of the right number and words, but drawn at random about a mean for each phoneme."""
    rng, contexts = np.random.default_rng(0), {}
    phonemes, takes, words = np.transpose(
        [
            (PHONEMES.index(phoneme), take, contexts.setdefault((word, place), len(contexts)))
            for take, recording in enumerate(recordings)
            for word in recording.transcript
            for place, phoneme in enumerate(word.phonemes)
        ]
    )
    means = rng.normal(size=(2, len(PHONEMES), 36))[:, phonemes]
    return Tokens(phonemes, takes, words, *(means + rng.normal(size=means.shape)))


def pages(window, take):
    session, speakers = window.session, window.session.speakers
    yield "Choosing the speaker", partial(session.choose_speaker, "Ann")
    yield "Talk", partial(window.show_page, "Talk")
    board, book = window.talk_page.board, window.talk_page.book
    until(lambda: len(board.tiles) == len(speakers.model.vocabulary.lines))
    found = grid.read_take(speakers.recogniser, take)[0]
    unsure = replace(found, evidence=replace(found.evidence, in_vocabulary=0.3))
    assert unsure.verdict is Verdict.UNSURE
    sight = Sight(9.0, utterance=unsure, take=take)
    yield "Talk: offering choices", partial(session.live.sighted.emit, sight)
    yield "Talk: choosing one", board.choices.buttons[0].click
    yield "Talk: taking it back", board.take_back.click
    yield "Phrase book", board.book_wanted.emit
    yield "Phrase book: choosing a phrase", partial(book.phrases.setCurrentRow, 3)
    yield "Phrase book: moving it", partial(book.move_by, 1)
    yield "Phrase book: removing it", book.remove
    yield "Phrase book: undo", book.undo.click
    book.text.setText(_PHRASE)
    yield "Phrase book: adding one", book.add
    yield "Speakers", partial(window.show_page, "Speakers")
    yield "Enrol, and warming up training", partial(window.show_page, "Enrol")
    yield "Enrol: typing a letter of a name", partial(window.wizard.welcome.name.setText, "A")
    window.wizard.change_vocabulary(speakers.current)
    own = window.wizard.choice.own
    yield "Enrol: checking own phrases", own._build
    yield "Maps: Mouths", partial(window.show_page, "Maps")
    maps = window.maps_page
    for index in range(1, maps.indexOf(maps.editor)):
        yield f"Maps: {maps.tabText(index)}", partial(maps.setCurrentIndex, index)


def studies(window):
    maps = window.maps_page
    window.session.choose_speaker("Bo")
    settle(window)
    yield "Maps: Make a map", partial(maps.setCurrentWidget, maps.editor)
    yield "Maps: moving a sound", partial(maps.editor.board.moved.emit, "p", "")
    yield "Maps: Consonants", partial(maps.setCurrentWidget, maps.consonants)
    yield "Maps: Study", partial(maps.setCurrentWidget, maps.study)


def settle(window):
    until(lambda: not any(worker.is_busy for worker in window.findChildren(Worker)))


def timed(job, window=None):
    """Wall time, CPU time, and the most CPU time that the UI thread spent without an event."""
    beats, pulse = [time.thread_time()], QTimer(interval=5)
    pulse.timeout.connect(lambda: beats.append(time.thread_time()))
    pulse.start()
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    if window:
        settle(window)
    stall = np.diff([*beats, time.thread_time()]).max() if window else None
    pulse.stop()
    return time.perf_counter() - wall, time.process_time() - cpu, stall


def at_scale(home, scale, *, with_studies=True):
    os.environ["LIPWISE_HOME"] = str(home)
    rows = grid.rows("s1-enrol-650")[: 50 * scale]
    recordings = cache.recordings(rows)
    phrases = vocabulary_from_lines("Phrases", cache.texts(rows[: 20 * scale]))
    enrol("Ann", recordings, phrases, cache.model(50 if scale == 1 else 650))
    enrol("Bo", recordings[: 20 * scale], grid.VOCABULARY, cache.model(50 if scale == 1 else 200))
    for number in range(scale):
        enrol(f"Cy {number}", recordings[:20], grid.VOCABULARY, cache.model(50))
    jobs = [*commands(home, rows, scale), *corpora(home, rows, scale)]
    jobs.append(("The personal map", partial(personal_map, tokens_of(recordings))))
    times = {what: timed(job) for what, job in jobs}

    window = Window("Cy 0", Unplugged())
    window.session.speakers.outdated.disconnect()
    window.session.voice.say = lambda *_: None
    window.begin()
    settle(window)
    times |= {what: timed(job, window) for what, job in pages(window, recordings[0].take)}
    if with_studies:
        times |= {what: timed(job, window) for what, job in studies(window)}
        report = partial(run, "compare", "--speaker", "Bo", "--out", home / "report")
        times["compare, from that study"] = timed(report)
    window.shut_down()
    window.hide()
    return times


def tenfold(test):
    small, large = under_xvfb("scaling")
    yield "Milliseconds", "wall, 1× | 10× | CPU, 1× | 10× | ratio | UI stall, 1× | 10×"
    for what, (wall, cpu, stall) in small.items():
        cells = [f"{1000 * each:.0f}" for each in (wall, large[what][0], cpu, large[what][1])]
        cells.append(f"{large[what][1] / cpu:.1f}")
        cells += [f"{1000 * each[what][2]:.0f}" if stall else "" for each in (small, large)]
        yield what, " | ".join(cells)


MEASURES = (tenfold,)

if __name__ == "__main__":
    forget_opencv_qt()
    application, root = QApplication([]), Path(os.environ["LIPWISE_HOME"])
    sys.excepthook = lambda *error: sys.__excepthook__(*error) or os._exit(1)
    # The first round pays for the imports, which would hide how the work grows.
    at_scale(root / "first", 1, with_studies=False)
    print(json.dumps([at_scale(root / str(scale), scale) for scale in (1, 10)]), flush=True)
    os._exit(0)
