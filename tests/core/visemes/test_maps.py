import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipwise.core.errors import InputError
from lipwise.core.visemes.catalogue import find_map
from lipwise.core.visemes.published import all_pairings, consonant_maps, pairing, vowel_maps
from lipwise.core.visemes.viseme_map import GARBAGE, VisemeMap, read_map, write_map
from lipwise.core.vocabulary.phonemes import CONSONANTS, PHONEMES, VOWELS

MINE = VisemeMap.from_classes("mine", [["w"], ["p", "b", "m"], ["iy", "ih"]])
SAVED = {
    "bare": "w\np b m\niy ih",
    "bom and crlf": "\ufeffv01: w\r\nv02: p b m\r\nv03: iy ih\r\n",
    "title and comments": "My own map\n\nW # round\n\nP, B, M\nIY; IH\n",
    "named classes": "lip rounding: w\nlips shut = p b m\nspread: iy ih\ngarbage: oh\nsil",
    "numbered": "1. w\n2. p b m\n3. iy ih",
    "as in a paper": "{/w/} {/p/ /b/ /m/} {/i:/ /ɪ/}",
    "tabs": "v01\tw\nv02\tp\tb\tm\nv03\tiy\tih",
    "a cell a phoneme": "Viseme;Phonemes;;\nv01;w;;\nv02;p;b;m\nv03;iy;ih;",
    "more columns": 'phonemes,viseme,notes\nw,v01,ok\n"p, b, m",v02,\niy ih,v03,checked',
    "a row a phoneme": "phoneme,viseme\nw,W\np,P\niy,I\nb,P\nm,P\nih,I\noh,gar",
    "json": '{"visemes": {"round": ["W"], "shut": ["p", "b", "m"], "wide": ["iː", "ɪ"]}}',
}


def read(folder, text):
    (folder / "mine.txt").write_bytes(text.encode())
    return read_map(folder / "mine.txt")


def test_15_consonant_and_8_vowel_maps_make_120_pairings():
    assert (len(consonant_maps()), len(vowel_maps())) == (15, 8)
    assert len({viseme_map.name for viseme_map in all_pairings()}) == 120
    for maps, allowed in [
        (consonant_maps(), CONSONANTS),
        (vowel_maps(), (*VOWELS, "w", "y", "hh")),
    ]:
        assert {p for found in maps.values() for p in sum(found.classes, ())} <= set(allowed)


def test_lee_is_as_printed():
    lee = pairing("lee", "lee")
    assert [len(members) for members in lee.visemes.values()] == [6, 7, 4, 2, 2, 3, 2, 3, 4, 3, 2]
    assert lee.compression_factor == 11 / 38
    assert lee.transcribe(["p", "m", "oh", "sil"]) == ("v06", "v06", GARBAGE, "sil")


def test_a_consonant_in_both_maps_stays_with_the_consonants():
    both = pairing("lee", "disney")
    assert both.viseme_of("hh") == both.viseme_of("k") != both.viseme_of("uh")


def test_moving_a_phoneme_keeps_the_other_labels():
    assert MINE.moved("w", "v02").visemes == {"v02": ("p", "b", "m", "w"), "v03": ("iy", "ih")}
    assert MINE.moved("m", None).visemes["v04"] == ("m",)
    assert MINE.moved("m", GARBAGE).viseme_of("m") == GARBAGE


@pytest.mark.parametrize("suffix", ["json", "txt", "csv"])
def test_a_written_map_is_found_again(tmp_path, suffix):
    edited = MINE.moved("w", "v03")
    write_map(edited, tmp_path / f"mine.{suffix}")
    assert find_map(str(tmp_path / f"mine.{suffix}"), {}) == edited


def test_maps_are_named_in_any_case():
    assert find_map("b2-PRUNED", {"B2-pruned": MINE}) is MINE
    assert find_map("Woodward + Disney", {}).name == "woodward+disney"
    assert find_map("Phonemes", {}).compression_factor == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [("B1", "--speaker"), ("lee+fisher", "vowels"), ("lee", "not a map"), ("a.txt", "no such")],
)
def test_an_unknown_map_gets_one_line(name, cause):
    with pytest.raises(InputError, match=rf"\A.*{cause}.*\Z"):
        find_map(name, {})


@pytest.mark.parametrize("form", SAVED)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == MINE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no visemes"),
        ("p b\nf qq", "line 2: 'qq' is not a phoneme"),
        ("p b\nb m", "'b' is listed twice"),
        ("v01: p b m v02: f v", "'v02:' is not a phoneme"),
        ("phoneme,viseme\np,", "line 2: no viseme"),
        ('{"visemes": ', "not valid JSON"),
        ('{"visemes": {"v01": "p"}}', "not a map"),
        ('{"visemes": {"v01": ["p"], "v01": ["f"]}}', "'v01' is given twice"),
        pytest.param('{"a":' * 19_000, "not valid JSON", id="deep"),
        pytest.param("p" * 100_001, "limit of 100,000", id="long"),
    ],
)
def test_a_bad_map_gets_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"\A.*mine\.txt.*{cause}.*\Z"):
        read(tmp_path, text)


PIECES = st.sampled_from([*',;:\n"/{}[]#p1', "", " sil ", "null"]) | st.text(max_size=2)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(list(SAVED.values())), st.dictionaries(st.integers(0, 60), PIECES, max_size=3)
)
def test_any_map_is_read_or_refused(tmp_path_factory, text, edits):
    text = "".join(edits.get(index, character) for index, character in enumerate(text))
    try:
        found = read(tmp_path_factory.getbasetemp(), text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert set(sum(found.visemes.values(), ())) <= set(PHONEMES)
        assert VisemeMap.from_json(found.to_json()) == found


@pytest.mark.parametrize("text", ["phoneme,viseme\ns,s\nz,s\nsh,S\nZH,S\n", "s: s z\nS: sh ZH\n"])
def test_case_tells_short_labels_apart(tmp_path, text):
    (tmp_path / "m.csv").write_text(text)
    assert list(read_map(tmp_path / "m.csv").visemes.values()) == [("s", "z"), ("sh", "zh")]
