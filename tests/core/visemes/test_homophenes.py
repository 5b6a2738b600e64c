from lipwise.core.visemes.homophenes import (
    SimilarPhrases,
    look_alikes,
    phrase_groups,
    similar_phrases,
    word_groups,
)
from lipwise.core.visemes.published import pairing
from lipwise.core.visemes.viseme_map import phoneme_map
from lipwise.core.vocabulary.building import load_vocabulary, vocabulary_from_lines

LEE = pairing("lee", "lee")


def test_lee_leaves_20_of_grids_25_letters():
    letters = {w: said for w, said in load_vocabulary("grid").lexicon.items() if len(w) == 1}
    groups = word_groups(letters, LEE)
    assert len(letters) - sum(len(group) - 1 for group in groups) == 20
    assert look_alikes(["m", "iy"], letters, LEE) == ("b", "p")


def test_maps_disagree_on_the_party_phrases():
    party = load_vocabulary("party")
    assert phrase_groups(party, LEE) == [("big mouth", "big mouse"), ("red hat", "wet cat")]
    assert phrase_groups(party, phoneme_map()) == []


def test_similar_phrases_come_closest_first():
    vocabulary = vocabulary_from_lines(
        "mine", ["big cat", "big (mouth|mouse)", "big cold", "bin at"]
    )
    assert similar_phrases(vocabulary) == [
        SimilarPhrases("big mouth", "big mouse", 0),
        SimilarPhrases("big cat", "bin at", 1),
    ]


def test_a_large_pattern_is_varied_a_slot_at_a_time():
    pairs = similar_phrases(load_vocabulary("grid"), limit=5)
    assert [pair.distance for pair in pairs] == [0] * 5
