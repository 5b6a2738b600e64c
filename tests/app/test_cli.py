import csv
import json
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lipwise.core.tables import write_table
from lipwise.core.video.file import Excerpt
from lipwise.core.vocabulary import espeak
from tests import grid


def assert_refused(done, *words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def test_with_no_display_it_is_the_demo(command):
    done = command()
    assert done.returncode == 0
    assert float(done.stdout.splitlines()[-1].split()[2].rstrip("%")) < 12
    assert_refused(command("--open-day"), "no display")


def test_bad_input_gets_one_line(command, tmp_path):
    wall = grid.write_video(tmp_path / "wall.avi", np.full((9, 240, 320, 3), 99, np.uint8))
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("not a video")
    (tmp_path / "list.csv").write_text("video,text\nwall.avi,bin purple at f two now\n")
    for video, cause in (
        ("gone.mp4", "no such"),
        ("empty.mp4", "empty"),
        ("text.mp4", "no pictures"),
        (wall.name, "no face"),
    ):
        assert_refused(command("read", tmp_path / video, "--speaker", "demo"), video, cause)
    assert_refused(command("read", wall, "--speaker", "nobody"), "nobody", "demo")
    assert_refused(command("read", wall, "--speaker", "demo", "--map", "lee+leigh"), "leigh")
    assert_refused(
        command("evaluate", tmp_path / "list.csv", "--speaker", "demo"), "line 2", "purple"
    )
    assert_refused(
        command("enrol", "x", tmp_path / "list.csv", "--vocabulary", "grid"), "line 2", "purple"
    )
    assert_refused(command("read", wall), "--speaker")
    assert_refused(command("--video", tmp_path / "gone.mp4"), "gone.mp4")


def test_maps_and_cluster(command, tmp_path):
    lee = json.loads(command("maps", "LEE+Lee", "--json").stdout)
    assert ["p", "b", "m"] in lee["visemes"].values()
    assert len(json.loads(command("maps", "--speaker", "demo", "--json").stdout)) == 127
    assert "woodward" in command("maps").stdout
    (tmp_path / "m.csv").write_text(",p,b,aa,k\np,3,1,1,0\nb,2,3,1,0\naa,0,0,4,0\nk,1,0,0,0\n")
    found = json.loads(command("cluster", tmp_path / "m.csv", "--json").stdout)
    assert (found["B1"], sorted(found["B2"]), found["garbage"]) == (
        [["aa", "b", "p"]],
        [["aa"], ["b", "p"]],
        ["k"],
    )


def test_managing_speakers(command, pip, tmp_path):
    assert command("speakers", "export", "pip", tmp_path / "p.lipwise").returncode == 0
    assert_refused(command("speakers", "import", tmp_path / "p.lipwise"), "exists")
    assert command("speakers", "rename", "pip", "--", "-v").returncode == 0
    assert "8 takes" in command("speakers", "import", tmp_path / "p.lipwise").stdout
    assert command("speakers", "remove", "--", "-v").returncode == 0
    assert [each["name"] for each in json.loads(command("speakers", "list", "--json").stdout)] == [
        "Pip",
        "demo",
    ]
    assert_refused(command("speakers", "remove", "demo"), "bundled")


def test_an_export_replaces_only_an_export(command, pip, tmp_path):
    (listing := tmp_path / "list.csv").write_text("video,text\n")
    assert_refused(command("speakers", "export", "pip", listing), "list.csv", "not an exported")
    assert listing.read_text() == "video,text\n"
    for _ in range(2):
        assert command("speakers", "export", "pip", tmp_path / "p.lipwise").returncode == 0


def test_a_damaged_take_is_named_and_counted_apart(command, pip, tmp_path):
    pip.folder.write({(name := f"take-{pip.take_ids()[2]}.npz"): b"damaged"})
    done = command("speakers", "export", "pip", tmp_path / "p.lipwise")
    assert (done.returncode, name in done.stderr) == (1, True)
    with zipfile.ZipFile(tmp_path / "p.lipwise") as archive:
        assert len(archive.namelist()) == 1 + 7
    assert "7 takes and 1 damaged" in command("speakers", "list").stdout


def test_the_version_is_the_changelogs_latest(command):
    log = (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
    assert command("--version").stdout.split()[-1] == re.search(r"## (\S+)", log)[1]


def test_thirty_joined_clips_give_thirty_utterances(
    command, s1_home, s1_recogniser, held_out, tmp_path
):
    rows, takes = (each[::5] for each in held_out)
    video = grid.write_video(
        tmp_path / "all.avi", (p for row in rows for p in grid.images(row.video)), codec="FFV1"
    )
    done = command("read", video, "--speaker", "s1", "--json", home=s1_home)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.stderr, len(found)) == ("", 30)
    assert set(found[0]) >= {
        "video",
        "start",
        "end",
        "decided_at",
        "accepted",
        "verdict",
        "text",
        "visemes",
        "words",
    }
    assert [int(each["start"] // 3) for each in found] == list(range(30))
    heard = [each["text"].split() * each["accepted"] for each in found]
    together = sum(
        map(grid.word_errors, (row.text.split() for row in rows), heard, strict=True),
        grid.WordErrors(),
    )
    apart = grid.error_rate(s1_recogniser, [row.text for row in rows], takes)
    assert together.word_error_rate <= apart + 0.03


def test_an_unreadable_video_counts_as_deletions(command, s1_home, clips, tmp_path):
    rows = clips.rows("s1-enrol-50")[:2]
    listing = grid.write_list(
        tmp_path / "l.csv", [*rows, replace(rows[0], excerpt=Excerpt(tmp_path / "gone.mp4"))]
    )
    done = command("evaluate", listing, "--speaker", "s1", "--json", home=s1_home)
    found = json.loads(done.stdout)
    assert (done.returncode, found["words"], found["deletions"], found["substitutions"]) == (
        1,
        18,
        6,
        0,
    )
    assert "gone.mp4" in done.stderr


def test_features_have_a_row_for_every_frame(command, s1_home, clips, tmp_path):
    faceless = replace(clips.rows("s1-test")[0], excerpt=Excerpt(clips.GRID / "s1" / "bbizzn.mp4"))
    arguments = "features", tmp_path / "l.csv", "--speaker", "s1", "--out", tmp_path / "f.npz"
    grid.write_list(tmp_path / "l.csv", [faceless, faceless])
    assert_refused(command(*arguments, home=s1_home), "bbizzn")
    grid.write_list(tmp_path / "l.csv", [faceless])
    assert command(*arguments, home=s1_home).returncode == 0
    with np.load(tmp_path / "f.npz") as arrays:
        assert (list(arrays), len(arrays["bbizzn"]), np.isfinite(arrays["bbizzn"]).all()) == (
            ["bbizzn"],
            75,
            True,
        )


def test_enrolling_again_needs_asking(command, clips, store, tmp_path):
    rows = clips.rows("s2")
    assert_refused(command("enrol", "Two", grid.write_list(tmp_path / "l.csv", rows[:5])), "3 more")
    assert store.names() == []
    assert command("enrol", "Two", grid.write_list(tmp_path / "l.csv", rows[:8])).returncode == 0
    assert_refused(command("enrol", "two", tmp_path / "l.csv"), "--add")
    done = command("enrol", "two", grid.write_list(tmp_path / "l.csv", rows[7:10]), "--add")
    assert "enrolled already" in done.stderr
    assert len(store.open("Two").stored_model().takes) == 10


def test_compare_writes_a_report_for_several(command, pip, s1_home, store, home, tmp_path):
    store.rename("Pip", "<b>$x$")
    shutil.copytree(s1_home / "speakers", home / "speakers", dirs_exist_ok=True)
    done = command("compare", "--speaker", "s1", "--speaker", "<b>$x$", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    with (tmp_path / "out" / "results.csv").open() as file:
        results = {row["map"]: float(row["correctness"]) for row in csv.DictReader(file)}
    assert len(results) == 129, "the 127 of one speaker, and two pooled maps"
    assert results["phonemes"] > results["woodward+disney"]
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert page.count('src="data:image/png') == len(list(tmp_path.glob("out/*.png"))) == 7
    assert "<b>" not in page
    assert "http" not in page.replace("data:image", "\n").split("\n")[0]


def test_consonants(command, tmp_path):
    assert "75% correct" in command("consonants", "--speaker", "demo", "--out", tmp_path).stdout
    assert "Depth is estimated" in (tmp_path / "report.html").read_text("utf-8")
    assert command("maps", tmp_path / "clusters.json").returncode == 0


@pytest.mark.skipif(not espeak.is_installed(), reason="needs espeak-ng")
def test_language_simulate(command, tmp_path):
    (tmp_path / "en.txt").write_text(
        "The weather was fine and we walked through the thick woods. " * 30
    )
    (tmp_path / "fr.txt").write_text(
        "Nous avons mangé du bon pain au bord de la mer. " * 40, "utf-8"
    )
    done = command(
        "language",
        "simulate",
        *sorted(tmp_path.glob("*.txt")),
        "--accuracy",
        "0.8",
        "--out",
        tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[2].split()[8] == "0.0%", "at 7 s"
    assert (tmp_path / "errors.png").exists()


def test_language_train_and_identify(command, clips, tmp_path):
    listing = grid.two_ways(clips.rows("s1-enrol-50"), tmp_path)
    done = command("language", "train", listing, "--out", tmp_path / "model")
    assert done.returncode == 0, done.stderr
    assert "held-out passages" in done.stdout
    fresh = [p for row in clips.rows("s1-test")[:5] for p in grid.spoken_images(row.video)]
    for name, pictures in (("forwards", fresh), ("backwards", fresh[::-1])):
        video = grid.write_video(tmp_path / "fresh.avi", pictures)
        done = command(
            "language", "identify", video, "--model", tmp_path / "model", "--out", tmp_path / "plot"
        )
        assert done.stdout.strip() == name
    assert (tmp_path / "plot" / "evidence.png").exists()
    write_table(listing, ["video", "text", "language", "speaker"], [["a.mp4", "hello", "en", "me"]])
    assert_refused(command("language", "train", listing, "--out", tmp_path), "two languages")


def test_check(command, clips):
    done = command("check", "--video", clips.rows("s2")[0].video, "--seconds", "2")
    assert done.returncode == 0
    assert "360×288 at 25." in done.stdout.splitlines()[-1]
    assert command("check", "--camera", "63").returncode == 1
