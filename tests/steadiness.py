"""How far two personal maps agree, on the phonemes that both have."""

from sklearn.metrics import adjusted_rand_score


def agreement(first, second):
    shared = [phoneme for phoneme in first.phonemes if phoneme in second.phonemes]
    return adjusted_rand_score(*(each.viseme_map.transcribe(shared) for each in (first, second)))


def firm_again(first, second):
    """For each of the first's firm visemes, whether the second has that very class."""
    shared = set(first.phonemes) & set(second.phonemes)
    theirs = [shared.intersection(members) for members in second.classes]
    firm = (shared.intersection(first.viseme_map.visemes[label]) for label in first.firm)
    return [members in theirs for members in firm if members]
