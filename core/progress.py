"""How long work tells its caller where it is. The caller cancels it by raising `Cancelled`."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float  # of the whole job
    result: object = None  # whatever has just been made, for showing


Report = Callable[[Progress], None]


class Cancelled(Exception):
    pass


def ignore(progress: Progress) -> None:
    """The report of a caller that is not watching."""


def part(report: Report, start: float, share: float) -> Report:
    """For a step that takes up this share of the whole."""
    return lambda step: report(Progress(step.stage, start + share * step.fraction, step.result))
