import math

import pytest
import srt
import webvtt

from lipwise.core.corpus.lists import by_speaker, read_video_list
from lipwise.core.corpus.subtitles import Cue, subtitle_blocks
from lipwise.core.errors import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,000\n<i>Good</i>\nnight\n\n2\n00:00:02,200 --> 00:00:03,000\n"
SRT += "[music]\n\n3\n00:01:02,500 --> 00:01:03,000\nTea & cake\n"
VTT = "WEBVTT\n\nNOTE a remark\n\n00:01.000 --> 00:02.000 line:0\n<v Ann>Good night\n\n"
VTT += "second\n01:02.500 --> 01:03.000\nTea &amp; cake"


def listed(folder, name, **files):
    for file, text in files.items():
        (folder / file.replace("_", ".")).write_text(text)
    return read_video_list(folder / name)


def test_times_are_read_as_people_write_them(tmp_path):
    table = "video;text;Start (s);End\na;x;1,5;0:03\na;x;1:00:00.5;\na;x;;2s\na;x;5E-01;2"
    found = [(r.excerpt.start, r.excerpt.end) for r in listed(tmp_path, "l.csv", l_csv=table)]
    assert found == [(1.5, 3), (3600.5, math.inf), (0, 2), (0.5, 2)]


def test_a_file_with_no_cue_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no subtitles"):
        listed(tmp_path, "talk.srt", talk_srt="", talk_mp4="")


@pytest.mark.parametrize("name", ["talk.mp4", "l.csv", "subtitles"])
@pytest.mark.parametrize(("file", "text"), [("talk.srt", SRT), ("talk.en.vtt", VTT)])
def test_subtitles_beside_a_video_are_its_texts(tmp_path, name, file, text):
    files = {file: text, "talk_mp4": "", "l_csv": "video\ntalk.mp4"}
    rows = listed(tmp_path, file if name == "subtitles" else name, **files)
    assert [(row.video.name, row.text) for row in rows] == [
        ("talk.mp4", "Good night"),
        ("talk.mp4", "Tea & cake"),
    ]
    assert [(row.excerpt.start, row.excerpt.end) for row in rows] == [(0.6, 2.4), (62.1, 63.4)]


@pytest.mark.parametrize(
    "body",
    [
        "bin\n7\n",
        "0 100 sil\n100 200 bin -33.5\n200 200 sp\n200 300 7\n",
        '0 1 sil sil\n1 2 b -3.5 bin\n2 3 ih -2.0\n3 4 s "7"\n',
        "bin\n7\n///\npin\n",
    ],
)
@pytest.mark.parametrize("name", ["l.mlf", "l.csv"])
def test_a_master_label_file_gives_the_words(tmp_path, name, body):
    mlf = f'#!MLF!#\n"*/a.lab"\n{body}.\n'
    (row,) = listed(tmp_path, name, l_mlf=mlf, a_mov="", l_csv="clip\na.mov")
    assert (row.video, row.text) == (tmp_path / "a.mov", "bin 7")


def test_speakers_are_never_merged(tmp_path):
    table = "video,text,Speaker\na,x,Ann\nb,x,Bo\nc,x,ann\n"
    rows = listed(tmp_path, "l.csv", l_csv=table)
    for name, counts in (
        ("ANN", {"ANN": 2}),
        ("c-bo", {"c-bo": 1}),
        ("c", {"c-Ann": 2, "c-Bo": 1}),
    ):
        assert {k: len(v) for k, v in by_speaker(tmp_path, rows, name).items()} == counts
    with pytest.raises(InputError, match="line 5: no speaker"):
        by_speaker(tmp_path, listed(tmp_path, "l.csv", l_csv=table + "d,x,"), "c")


def test_subtitles_stay_text_in_other_parsers():
    cues = [Cue(0.5, 2.25, "<b>tea & cake --> now"), Cue(3599.9996, 3601, "Zoë")]
    first, second = srt.parse("\n\n".join(subtitle_blocks(cues, "srt")))
    assert (first.content, second.start.total_seconds()) == ("‹b›tea & cake --› now", 3600)
    first, second = webvtt.from_string("\n\n".join(subtitle_blocks(cues, "vtt")))
    assert (first.end, "tea" in first.text, second.text) == ("00:00:02.250", True, "Zoë")
