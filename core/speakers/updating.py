"""Keeping a speaker's model in step with their takes."""

from dataclasses import replace

from lipwise.core.errors import InputError
from lipwise.core.progress import Progress, Report, ignore
from lipwise.core.recognition.model import Model
from lipwise.core.speakers.speaker import Speaker
from lipwise.core.training.trainer import Trained, refine, train


def is_current(speaker: Speaker, model: Model) -> bool:
    """Whether the model has seen the speaker's vocabulary and takes as they now are."""
    known, stored = {*model.takes, *model.misread}, set(speaker.take_ids())
    return speaker.read_only or (model.vocabulary == speaker.profile.vocabulary and known == stored)


def retrain(speaker: Speaker, report: Report = ignore) -> Trained:
    """Train on all the speaker's takes. Damaged ones count as misread."""
    recordings = []
    for recording in speaker.recordings():
        report(Progress("Opening the takes", 0.0))
        recordings.append(recording)
    trained = train(recordings, speaker.profile.vocabulary, report)
    model = replace(trained.model, misread=(*trained.model.misread, *speaker.damaged))
    return replace(trained, model=model)


def model_of(speaker: Speaker, report: Report = ignore) -> Model:
    """The stored model or, where that is missing, damaged or outdated, a new one."""
    if (model := speaker.stored_model()) is None:
        try:
            model = refine(retrain(speaker, report), report)
        except InputError as error:
            raise InputError(f"The speaker {speaker.name!r} has no model yet. {error}") from None
        speaker.save_model(model)
    return model
