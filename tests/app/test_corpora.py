"""Corpora in and results out, through the commands."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import srt
from click.testing import CliRunner
from praatio import textgrid

from lipwise.app.cli import lipwise
from lipwise.core.corpus.labels import read_mlf
from lipwise.core.errors import InputError
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.speaker import Profile
from lipwise.core.tables import write_table
from lipwise.core.training.trainer import train
from tests import grid, puppet
from tests.stream import Stream

ROOT = Path(__file__).parents[2]


def run(*arguments):
    """In this process, which is quicker."""
    done = CliRunner().invoke(
        lipwise, list(map(str, arguments)), catch_exceptions=False, standalone_mode=False
    )
    assert not done.return_value, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def corpus(clips, ffmpeg, tmp_path_factory):
    """One video of four sentences by each of two people, and its list."""
    folder = tmp_path_factory.mktemp("corpus")
    rows = [*clips.rows("s1-enrol-50")[:4], *clips.rows("s2")[:4]]
    inputs = [part for row in rows for part in ("-i", row.video)]
    ffmpeg(
        *inputs,
        "-filter_complex",
        "concat=8",
        "-crf",
        14,
        "-preset",
        "veryfast",
        folder / "all.mp4",
    )
    table = [
        ("all.mp4", r.text, 3 * i, 3 * i + 3, ("demo", "other")[i // 4]) for i, r in enumerate(rows)
    ]
    write_table(folder / "all.csv", ["video", "text", "start", "end", "speaker"], table[::-1])
    return folder, rows


def test_each_stretch_is_scored_against_its_own_text(corpus):
    found = json.loads(run("evaluate", corpus[0] / "all.csv", "--speaker", "demo", "--json"))
    assert (found["words"], found["utterances"], found["word_error_rate"] < 0.1) == (24, 4, True)


def test_two_speakers_are_enrolled_from_one_list(corpus, store, brief_refinement, monkeypatch):
    monkeypatch.setattr("lipwise.core.training.trainer.MIN_TAKES", 4)
    (words := corpus[0] / "words.dict").write_text("BLUE b l y uw\nBLUE b l uw\n")
    run("enrol", "c", corpus[0] / "all.csv", "--dictionary", words)
    assert store.names() == ["c-demo", "c-other"]
    for name, rows in zip(store.names(), (corpus[1][:4], corpus[1][4:]), strict=True):
        takes = list(store.open(name).recordings())
        assert {" ".join(spellings(t.transcript)) for t in takes} == {row.text for row in rows}
        assert {len(each.take) for each in takes} == {75}
    assert store.open("c-demo").profile.vocabulary.variants == {"blue": (("b", "l", "uw"),)}


def test_word_times_are_near_the_corpus_own(corpus, tmp_path):
    run("align", corpus[0] / "all.csv", "--speaker", "demo", "--out", tmp_path)
    found = textgrid.openTextgrid(str(tmp_path / "all.TextGrid"), includeEmptyIntervals=False)
    words, phonemes, visemes = (found.getTier(name).entries for name in found.tierNames)
    times = [grid.word_times()[row.video.name] for row in corpus[1][:4]]
    true = [(word, 3 * i + start) for i, each in enumerate(times) for word, start, _ in each]
    assert [word.label for word in words] == [word for word, _ in true]
    assert np.median([abs(w.start - t) for w, (_, t) in zip(words, true, strict=True)]) <= 0.08
    assert tuple(p.label for p in phonemes) == grid.VOCABULARY.phonemes_of(w for w, _ in true)
    assert {v.label for v, p in zip(visemes, phonemes, strict=True) if p.label in "pbm"} == {"v01"}
    ((_, name, text),) = read_mlf(tmp_path / "aligned.mlf")
    assert (name, text.split()) == ("*/all.lab", [word for word, _ in true])


def test_subtitles_have_only_what_is_sure(corpus):
    cues = list(
        srt.parse(run("read", corpus[0] / "all.mp4", "--speaker", "demo", "--format", "srt"))
    )
    assert [int(cue.start.total_seconds() / 3) for cue in cues] == [0, 1, 2, 3]
    assert cues[0].content == corpus[1][0].text


def test_a_speakers_confusions_cluster_to_their_maps(demo, tmp_path):
    run("confusions", "--speaker", "demo", "--out", tmp_path / "m.csv")
    found = json.loads(run("cluster", tmp_path / "m.csv", "--json"))
    assert list(map(tuple, found["B2"])) == list(demo.stored_model().maps["B2"].visemes.values())


def test_speakers_are_read_with_each_others_maps(store, puppet_trained, tmp_path, monkeypatch):
    monkeypatch.setattr("lipwise.core.speakers.updating.is_outdated", lambda *_: False)
    other = train(puppet.recordings(seed=9), puppet.VOCABULARY, hasty=True)
    for name, trained in (("Pip", puppet_trained), ("=Pop", other)):
        speaker = store.create(Profile(name, puppet.VOCABULARY))
        speaker.update(add=trained.recordings, model=trained.model)
    (tmp_path / "few.txt").write_text("p b m")
    options = "--folds", 4, "--map", tmp_path / "few.txt", "--out", tmp_path
    run("compare", "--speaker", "Pip", "--speaker", "=Pop", *options)

    def table(name, **wanted):
        with (tmp_path / f"{name}.csv").open() as file:
            return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]

    folds, takes = (table(name, map="few", speaker="Pip") for name in ("by-fold", "by-utterance"))
    assert (len(folds), sorted(row["said"] for row in takes)) == (4, sorted(puppet.PHRASES * 2))
    wrong = [sum(int(row["substitutions"]) for row in rows) for rows in (folds, takes)]
    assert wrong[0] == wrong[1] > 0
    (row,) = table("across-speakers", map="mine", speaker="Pip")
    assert list(row)[2:] == ["map of Pip", "map of =Pop", "map of the rest, pooled"]
    assert row["map of Pip"] == table("by-speaker", map="mine", speaker="Pip")[0]["correctness"]
    assert ElementTree.parse(tmp_path / "pairings.svg").getroot().tag.endswith("svg")


def test_phrases_are_changed_one_at_a_time(pip):
    def phrases(*options):
        run("speakers", "phrases", "Pip", *options)
        return run("speakers", "phrases", "Pip").splitlines()

    added = phrases("--add", "Yes => Yes, please!", "--remove", "BLUE train", "--move", "yes", 1)
    assert added == ["Yes => Yes, please!", "red hat", "big mouse", "ice cream"]
    with pytest.raises(InputError, match="no phrase 'wet cat'"):
        phrases("--add", "no", "--remove", "wet cat")
    assert pip.stored_model().vocabulary == pip.refresh().vocabulary
    assert (phrases("--undo"), len(pip.take_ids())) == (list(puppet.PHRASES), 8)
    assert phrases("--reword", "red hat", "Red hat!")[0] == "Red hat!"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_stream_is_read_live_and_its_password_is_kept_secret(clips, command, home, tmp_path):
    row = clips.rows("s1-enrol-50")[0]
    with Stream(grid.images(row.video), burst=5) as stream:
        address = stream.url.replace("//", "//ann:hunter2@") + "?key=hunter2"
        program = [sys.executable, "-c", "from lipwise.app.cli import main; main()"]
        arguments = ["read", "--camera", address, "--speaker", "demo", "--json"]
        with subprocess.Popen([*program, *arguments], stdout=subprocess.PIPE, text=True) as live:
            try:
                lines = [live.stdout.readline() for _ in range(4)]
            finally:
                live.send_signal(signal.SIGINT)
        run("check", "--camera", address, "--seconds", 1, "--report", tmp_path / "report.txt")
    found, report = list(map(json.loads, lines)), (tmp_path / "report.txt").read_text()
    assert (live.returncode, found[0]["start"] < 60) == (0, True)
    assert row.text in [each["written"] for each in found if each["accepted"]]
    assert all(part in report for part in ("mediapipe 0.", "mpjpeg", "Between frames", "a face in"))
    mistyped = command("read", address, "--speaker", "demo").stderr
    assert "hunter2" not in "".join([*lines, report, mistyped]) and "no such video" in mistyped


@pytest.mark.skipif(sys.platform != "linux", reason="runs the shell scripts")
def test_an_arm_machine_is_told_before_anything_is_installed(tmp_path):
    shutil.copytree(ROOT / "packaging", tmp_path / "packaging")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "uname").write_text('#!/bin/sh\n[ "$1" = -s ] && echo Linux || echo aarch64')
    (tmp_path / "uname").chmod(0o700)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(
        tmp_path / "packaging/run", env=environment, capture_output=True, text=True
    )
    assert (done.returncode, "no build for Linux on aarch64" in done.stderr) == (2, True)
    assert not list(tmp_path.glob(".venv*"))
