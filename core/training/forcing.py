"""Where each word and phoneme of a known text lies in some frames."""

from lipwise.core.aliases import Floats
from lipwise.core.recognition.decoding import Decoding, decode
from lipwise.core.recognition.graphs import grammar_graph
from lipwise.core.recognition.units import Transcript, Units
from lipwise.core.vocabulary.grammar import pattern_grammar
from lipwise.core.vocabulary.patterns import phrase_pattern
from lipwise.core.vocabulary.vocabulary import Vocabulary


def forced(
    transcript: Transcript, vocabulary: Vocabulary, units: Units, scores: Floats
) -> Decoding | None:
    """Each word takes whichever of its pronunciations fits `(T, states)` scores best."""
    said = {}
    for place, word in enumerate(transcript):
        known = (
            vocabulary.pronunciations_of(word.spelling)
            if word.spelling in vocabulary.variants
            else ()
        )
        ways = known if word.phonemes in known else [word.phonemes]
        said[str(place)] = [(word.spelling, sounds) for sounds in ways]
    graph = grammar_graph(pattern_grammar([phrase_pattern(said)]), said, units)
    return decode(graph, scores)
