"""Keeping a speaker's model in step with their takes, for the window and the commands alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.recognition.units import spellings
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.training.recording import Recording, fingerprint_in
from lipwise.core.training.trainer import extended, refine, train
from lipwise.core.vocabulary.vocabulary import Vocabulary

_ATTEMPTS = 4


class Stage(NamedTuple):
    latest: Model
    best: Model  # to read with meanwhile


@dataclass(frozen=True)
class Change:
    vocabulary: Vocabulary | None = None
    recordings: Sequence[Recording] = ()  # each in place of any take of the same video


def retraining(
    speaker: Speaker,
    report: Report = ignore,
    change: Change | None = None,
    *,
    in_use: Model | None = None,
) -> Iterator[Stage]:
    """A quick model of all the takes and then its refinement, each stored before it is given.

    A `change` is stored only with the refined model. Training holds no lock, so if another program
    has changed the speaker by then, it starts again from what they have become. Where the
    model `in_use` lacks a phrase that has takes, a stopgap with it comes first, and is not stored.
    """
    speaker.check_writable()
    new = change or Change()
    videos = {recording.fingerprint for recording in new.recordings}
    for _ in range(_ATTEMPTS):
        basis = vocabulary, take_ids = _contents(speaker)
        recordings, replaced, damaged = [], [], []
        for take_id in take_ids:
            report(Progress("Opening the takes", 0.0))
            if fingerprint_in(take_id) in videos:
                replaced.append(take_id)
            elif recording := speaker.recording(take_id):
                recordings.append(recording)
            else:
                damaged.append(take_id)
        recordings = sorted([*recordings, *new.recordings], key=lambda each: each.id)
        said = {spellings(each.transcript) for each in recordings}.intersection(vocabulary.phrases)
        if in_use and not said <= in_use.recorded_phrases():
            kept = [each for each in recordings if each.id not in in_use.misread]
            yield Stage(stopgap := extended(in_use, kept, vocabulary), stopgap)
        trained = train(recordings, new.vocabulary or vocabulary, report)
        quick = replace(trained.model, misread=(*trained.model.misread, *damaged))
        if change is None:
            yield Stage(quick, _kept(speaker, quick))
        model = refine(replace(trained, model=quick), report)
        report(Progress("Saving", 1.0))
        if change is None:
            yield Stage(model, _kept(speaker, model))
            return
        with speaker.folder.locked():
            if _contents(speaker) != basis:
                continue
            speaker.update(
                add=new.recordings, discard=replaced, model=model, vocabulary=model.vocabulary
            )
        yield Stage(model, model)
        return
    raise InputError(f"Another program keeps changing {speaker.name}. Try again once it is done.")


def retrain(speaker: Speaker, report: Report = ignore, change: Change | None = None) -> Model:
    *_, last = retraining(speaker, report, change)
    return last.best


def is_outdated(speaker: Speaker, model: Model | None) -> bool:
    """Whether training would give a better model than this one, or the first."""
    if model is None or speaker.read_only:
        return model is None
    seen = model.vocabulary, sorted(model.takes + model.misread)
    return not model.refinement or seen != (speaker.refresh().vocabulary, speaker.take_ids())


def model_of(speaker: Speaker, report: Report, note: Callable[[str], None]) -> Model:
    """The stored model, trained first if it is missing, damaged, unrefined or behind the takes."""
    model = speaker.stored_model()
    if model and not is_outdated(speaker, model):
        return model
    if model:
        note(f"The model of {speaker.name} is out of date, so it is trained first.")
    try:
        return retrain(speaker, report)
    except InputError as error:
        if model is None or model.vocabulary != speaker.profile.vocabulary:
            raise InputError(f"The speaker {speaker.name!r} has no model yet. {error}") from None
        note(f"{error} Until then, the stored model is used.")
        return model


def _contents(speaker: Speaker) -> tuple[Vocabulary, list[str]]:
    with speaker.folder.locked():
        return speaker.refresh().vocabulary, speaker.take_ids()


def _kept(speaker: Speaker, model: Model) -> Model:
    """Store a model unless the stored one is better, and give the better."""
    with speaker.folder.locked():
        stored, vocabulary = speaker.stored_model(), speaker.refresh().vocabulary
        # A refined model still beats a quick one, unless it reads other words or lacks a phrase.
        is_refined = stored and stored.refinement and stored.vocabulary == vocabulary
        is_refined = is_refined and stored and model.recorded_phrases() <= stored.recorded_phrases()
        if stored and is_refined and not (model.refinement and is_outdated(speaker, stored)):
            return stored
        if model.vocabulary == vocabulary:
            speaker.update(model=model)
        # A phrase that was removed during the training must not come back with it.
        return replace(model, vocabulary=vocabulary)
