"""The few prompts that would add most to a speaker's personal map."""

from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import Transcript, transcript_of
from lipwise.core.vocabulary.building import load_vocabulary

_COUNT = 6
# What is left of a phoneme's doubt once a prompt has it, and of a word's worth once it is recorded.
_AFTER_PROMPT, _AGAIN = 0.35, 0.3


def firming_prompts(model: Model) -> list[Transcript]:
    """From the vocabulary `sounds`, whatever the speaker's own is."""
    sounds, doubts = load_vocabulary("sounds"), model.personal.doubts()
    candidates = [transcript_of(phrase, sounds) for phrase in sounds.phrases]
    recorded = set(model.gaussians.units.words)

    def gain(prompt: Transcript) -> float:
        worth = {p: _AGAIN if word in recorded else 1.0 for word in prompt for p in word.phonemes}
        return sum(share * doubts[phoneme] for phoneme, share in worth.items())

    chosen = []
    for _ in range(_COUNT):
        candidates.remove(best := max(candidates, key=gain))
        chosen.append(best)
        for phoneme in {phoneme for word in best for phoneme in word.phonemes}:
            doubts[phoneme] *= _AFTER_PROMPT
    return chosen
