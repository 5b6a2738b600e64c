"""A vocabulary in words, for someone about to speak."""

from lipwise.core.language.vocabulary import Vocabulary

_SHOWN_LINES = 200


def sayable(vocabulary: Vocabulary) -> str:
    if vocabulary.free_order:
        return f"In any order: {', '.join(vocabulary.lexicon)}"
    if len(vocabulary.patterns) == 1:
        slots = (
            ", ".join(choice or "(nothing)" for choice in slot) for slot in vocabulary.patterns[0]
        )
        return "\n".join(f"{number}. {slot}" for number, slot in enumerate(slots, 1))
    pictures = vocabulary.pictures
    return "\n".join(f"{line} {pictures.get(line, '')}" for line in vocabulary.lines[:_SHOWN_LINES])
