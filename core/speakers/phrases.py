"""A speaker's phrase book: changing it, and how well each phrase is read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lipwise.core.errors import InputError
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import transcript_of
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.training.recording import Recording
from lipwise.core.vocabulary.vocabulary import Vocabulary

# Of each phrase. Five read much better than two.
GOOD_TAKES = 5
_WELL = 0.8


def revise(speaker: Speaker, change: Callable[[Vocabulary], Vocabulary]) -> Model | None:
    """One transaction, with no training. Gives the stored model, which reads the new phrases."""
    speaker.check_writable()
    with speaker.folder.locked():
        before, model = speaker.refresh().vocabulary, speaker.stored_model()
        vocabulary = change(before)
        # A model that was behind stays so, and is trained as it would have been.
        is_current = model and model.vocabulary == before
        model = replace(model, vocabulary=vocabulary) if model and is_current else None
        speaker.update(vocabulary=vocabulary, model=model)
    return model


def undone(speaker: Speaker) -> Vocabulary:
    """The vocabulary before its last change."""
    if (previous := speaker.refresh().previous) is None:
        raise InputError(f"The phrases of {speaker.name} have not been changed.")
    return previous


def relabel(speaker: Speaker, take_id: str, line: str) -> None:
    if (old := speaker.recording(take_id)) is None:
        raise InputError("That take is gone, or damaged.")
    transcript = transcript_of(line.split(), speaker.profile.vocabulary)
    speaker.update(add=[Recording.of(transcript, old.take, old.sitting)], discard=[take_id])


@dataclass(frozen=True)
class Standing:
    summary: str
    advice: str = ""
    is_weak: bool = False


def standing(line: str, takes: int, model: Model | None) -> Standing:
    """From its held-out takes."""
    if "(" in line:
        return Standing("A pattern of several phrases")
    if not takes:
        return Standing("Not recorded", "Record it. Until then it can only be offered.", True)
    more = f"Record {GOOD_TAKES - takes} more." * (takes < GOOD_TAKES)
    found = next((e for e in model.estimate.phrases if e.line == line), None) if model else None
    if model is None or found is None:
        return Standing(f"{takes} take{'s' * (takes > 1)}, not measured yet", more)
    summary = f"Read at once in {found.sure} of {found.takes} takes"
    if found.rival in model.vocabulary.lines:
        rival = model.vocabulary.phrase(found.rival).written
        advice = more or "Reword one of the two, so that they look less alike."
        return Standing(f"{summary}. Mistaken for “{rival}”", advice, True)
    is_weak = found.sure < _WELL * found.takes
    return Standing(summary, more or "Record more, or make it longer." * is_weak, is_weak)
