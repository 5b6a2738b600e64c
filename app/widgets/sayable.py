"""A vocabulary in words, for someone about to speak."""

from collections.abc import Sequence

from lipwise.core.vocabulary.vocabulary import Vocabulary

_SHOWN_LINES = 200


def as_prompt(words: Sequence[str], vocabulary: Vocabulary) -> str:
    """After its picture. Letters are capitals, or "a" would be read as the article."""
    line = " ".join(words)
    if line in vocabulary.typed and len(line) > 1:
        return f"{vocabulary.pictures.get(line, '')} {vocabulary.typed[line].written}"
    # A capital I would pass for an L.
    small = {"i", "a"} if vocabulary.lexicon.get("a") == ("ax",) else {"i"}
    shown = (word.upper() if len(word) == 1 and word not in small else word for word in words)
    return " ".join([vocabulary.pictures.get(line, ""), *shown])


def sayable(vocabulary: Vocabulary) -> str:
    if vocabulary.free_order:
        return f"In any order: {', '.join(vocabulary.lexicon)}"
    if len(vocabulary.patterns) == 1:
        slots = (
            ", ".join(choice or "(nothing)" for choice in slot) for slot in vocabulary.patterns[0]
        )
        return "\n".join(f"{number}. {slot}" for number, slot in enumerate(slots, 1))
    pictures = vocabulary.pictures
    lines = vocabulary.lines[:_SHOWN_LINES]
    return "\n".join(f"{vocabulary.phrase(each).typed} {pictures.get(each, '')}" for each in lines)
