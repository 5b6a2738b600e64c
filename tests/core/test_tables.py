import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipwise.core.corpus.lists import read_video_list
from lipwise.core.errors import InputError
from lipwise.core.tables import read_table, read_text, write_table

CLEAN = 'video,text\nclips/a.mp4,bin blue\nZoë b.mp4,"yes, please"\n'
SAVED = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "semicolons": "video;text\nclips/a.mp4;bin blue\nZoë b.mp4;yes, please",
    "tabs": "video\ttext\nclips/a.mp4\tbin blue\nZoë b.mp4\tyes, please\n",
    "header case": CLEAN.replace("video,text", " Video , TEXT"),
    "blank rows": CLEAN.replace("\n", "\n\n,\n"),
    "title": "My videos, May\n\n" + CLEAN,
    "backslashes": CLEAN.replace("/", "\\"),
    "no quotes": CLEAN.replace('"', ""),
    "padded header": CLEAN.replace('"', "").replace("text", "text,,"),
    "more columns": 'n,text,video\n1,bin blue,clips/a.mp4\n2,"yes, please",Zoë b.mp4\n',
    "other names": CLEAN.replace("video,text", "File name,Phrase"),
    "spaces": 'video, text, notes\nclips/a.mp4, bin blue, x\nZoë b.mp4, "yes, please", y',
    "repeated header": CLEAN.replace("Zoë", "video,text\nZoë"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "list.csv").write_bytes(SAVED[form].encode())
    assert [(row.video, row.text) for row in read_video_list(tmp_path / "list.csv")] == [
        (tmp_path / "clips" / "a.mp4", "bin blue"),
        (tmp_path / "Zoë b.mp4", "yes, please"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"video,text\n", "lists no videos"),
        (b"video,text\n\n,hello\n", "line 3: no video"),
        (b"video,text,Text\na,b,c\n", "two columns"),
        (b'video,text\na,"open\nb,c\n', "line 2: a quoted cell does not end"),
        (b"video,text,notes\na,yes, please,good\n", "line 2: more cells"),
        (b"video,text,notes\na,yes, please\n", "line 2: .* quotation marks"),
        (b"video,text,start,end\na,yes,2,1\n", "line 2: it ends at 1 s"),
        (b"video,text,start\na,yes,soon\n", "line 2: 'soon' is not a time"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b"video,text\na,\0\n", "not UTF-8"),
    ],
)
def test_a_bad_list_gets_one_line_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"\A.*list\.csv.*{cause}.*\Z"):
        read_video_list(tmp_path / "list.csv")


def test_paths_that_cannot_be_used_are_named(tmp_path):
    with pytest.raises(InputError, match="gone: no such file"):
        read_text(tmp_path / "gone")
    with pytest.raises(InputError, match=tmp_path.name):
        read_text(tmp_path)
    with pytest.raises(InputError, match=r"out\.csv"):
        write_table(tmp_path / "gone" / "out.csv", ["a"], [])


def test_the_limit_counts_characters(tmp_path):
    (tmp_path / "text").write_text("李" * 5, "utf-8")
    assert read_text(tmp_path / "text", limit=5) == "李" * 5
    with pytest.raises(InputError, match="limit of 4"):
        read_text(tmp_path / "text", limit=4)


def test_written_text_stays_text_and_numbers_stay_numbers(tmp_path):
    plain, formulas = ["../x", "<b>", "CON", "Zoë 李", 'a,"b"\nc'], ["=1+1", "-v", "+1", "@a"]
    write_table(tmp_path / "out.csv", ["name", "n"], [[text, -1] for text in plain + formulas])
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    expected = plain + [f"'{text}" for text in formulas]
    assert rows == [[text, "-1"] for text in expected]
    assert [row["Name"] for row in read_table(tmp_path / "out.csv", ["name"])] == expected


PIECES = st.sampled_from(["video", "text", "a.mp4", *',,;\t"\n\n\r\\ ']) | st.text(max_size=2)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.sampled_from(["", "video,text\n", "text;video;n\n"]), st.lists(PIECES, max_size=20))
def test_any_list_is_read_or_refused(tmp_path_factory, header, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed-list.csv"
    path.write_bytes((header + "".join(pieces)).encode())
    try:
        videos = read_video_list(path)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert videos and all(video.line > 1 for video in videos)
