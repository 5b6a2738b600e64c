import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipwise.core.errors import InputError
from lipwise.core.visemes.bear import bear_maps, garbage
from lipwise.core.visemes.confusions import read_confusions

CLEAN = ",p,b\np,1200,3\nb,0,15\n"
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": "said;p;b\np;1\xa0200;3,0\nb;;15\n",
    "tabs and slashes": "\t/p/\t/b/\n/p/\t1200\t3\n/b/\t-\t15",
    "case and order": ",B,P\nP,3,1200\nb,15,0\n",
    "title and blank rows": "Speaker 1, May\n\n" + CLEAN.replace("\n", "\n,,\n"),
    "no corner": CLEAN[1:],
    "trailing commas": "true,p,b\np,1200,3,\nb,0,15,\n",
    "margin": ",,p,b\n,p,1200,3\n,b,0,15\n",
    "floats": ",p,b\np,1.2e+03,3.0\nb,0.0,15\n",
    "totals": ",p,b,Total\np,1200,3,1203\nb,0,15,15\nTotal,1200,18,1218\n",
    "notes": ",p,b,Remarks\np,1200,3,checked\nb,0,15\n",
    "deletions and insertions": ",p,b,Del\np,1200,3,1\nb,0,15,2\nIns,4,5\n",
}


def read(folder, text):
    (folder / "matrix.csv").write_bytes(text.encode())
    return read_confusions(folder / "matrix.csv")


@pytest.mark.parametrize("form", SAVED)
def test_a_matrix_reads_the_same_however_it_was_saved(tmp_path, form):
    confusions = read(tmp_path, SAVED[form])
    assert confusions.labels == ("p", "b")
    assert confusions.counts.tolist() == [[1200, 3], [0, 15]]


@pytest.mark.parametrize("labels", [("s", "S"), ("0", "1"), ("<b>", "李")])
def test_labels_are_any_text(tmp_path, labels):
    confusions = read(tmp_path, ",{0},{1}\n{0},5,1\n{1},0,5\n".format(*labels))
    assert (confusions.labels, confusions.counts.tolist()) == (labels, [[5, 1], [0, 5]])


def test_a_phoneme_without_a_column_was_never_output(tmp_path):
    assert garbage(read(tmp_path, CLEAN + "m,1,1\n")) == ("m",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a confusion matrix"),
        ("5,1,0\n1,7,2\n0,2,9\n", "not a confusion matrix"),
        ("p,b,m\n12,3,0\n2,15,1\n0,0,9\n", "not a confusion matrix"),
        (CLEAN + "p,1,1\n", "two rows are 'p'"),
        (CLEAN + "m,1\n", "line 4: the cells do not match"),
        (CLEAN + "m,1,2,3\n", "line 4: the cells do not match"),
        (CLEAN + ",1,2\n", "line 4: no phoneme"),
        (CLEAN.replace("1200", "1.200"), "line 2, column 'p'.*thousands or a fraction"),
        *((CLEAN.replace("15", n), "not a count") for n in ["-1", "0.5", "NaN", "1e999", "2e9"]),
        pytest.param(CLEAN + "".join(f"x{n},0,0\n" for n in range(99)), "at most 100", id="large"),
    ],
)
def test_a_bad_matrix_gets_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"\A.*matrix\.csv.*{cause}.*\Z"):
        read(tmp_path, text)


PIECES = st.sampled_from([*',;\n"/pb01', "", "sil", "total"]) | st.text(max_size=2)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(list(SAVED.values())), st.dictionaries(st.integers(0, 19), PIECES, max_size=3)
)
def test_any_matrix_is_read_or_refused(tmp_path_factory, text, edits):
    text = "".join(edits.get(index, character) for index, character in enumerate(text))
    try:
        confusions = read(tmp_path_factory.getbasetemp(), text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        placed = sum(bear_maps(confusions)["B4"].visemes.values(), garbage(confusions))
        assert sorted(placed) == sorted(set(confusions.labels) - {"sil"})


@pytest.mark.parametrize(("across", "down"), [("Row total", "Column total"), ("Σ", "Gesamt")])
def test_totals_are_no_phonemes(tmp_path, across, down):
    (tmp_path / "m.csv").write_text(
        f",p,b,f,{across}\np,3,1,0,4\nb,0,3,0,3\nf,0,0,5,5\n{down},3,4,5,12\n"
    )
    found = read_confusions(tmp_path / "m.csv")
    assert (found.labels, found.counts.sum()) == (("p", "b", "f"), 12)
