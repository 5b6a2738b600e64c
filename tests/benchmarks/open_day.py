"""Visits to the real show under Xvfb at 1080p, and changes of sitter."""

from functools import cache as remembered

import numpy as np

from lipwise.core.face.gestures import Gestures
from lipwise.core.face.guidance import guidance
from lipwise.core.face.likeness import likeness
from lipwise.core.face.presence import Change, Presence
from lipwise.core.video.file import VideoFile
from tests import conditions, grid
from tests.benchmarks import cache, people
from tests.benchmarks.window import under_xvfb

_CHANGES = 200


@people.needing_people
def visits():
    yield "", "first guess right | alone | alone and wrong | to the first guess | training"
    for name in ("f02-phrases", "f04-phrases", *people.ACTORS):
        found = under_xvfb("show", "person", name)
        counts = f"{found['right']} of {found['rounds']} | {found['alone']} | {found['wrong']}"
        yield name, f"{counts} | {found['first']:.0f} s | {found['training']:.1f} s"


def animation(test):
    rates = under_xvfb("show", "live")
    yield from ((f"Frames a second: {name}", f"{rate:.1f}") for name, rate in rates.items())


def fifty_visits(test):
    found = under_xvfb("show", "fifty")
    yield "Memory after 5 and 50 visits; files", "{:.0f} MB; {:.0f} MB; {}".format(*found)


@remembered
def _looks(video, is_noisy=False):
    """Each frame's time, likeness and whether it is frontal, at 15 frames a second or so."""
    (take,) = cache.takes([next(row for row in _rows() if row.video == video)])
    mouths, frames = {mouth.time: mouth for mouth in take}, list(VideoFile(video))
    frames = frames[:: max(1, round(len(frames) / frames[-1].time / 15))]
    frames = conditions.noisy(6)(frames, np.random.default_rng(0)) if is_noisy else frames
    return [
        (f.time, likeness(f.image, m.landmarks), not guidance(f.image, m, 0).pose)
        for f in frames
        if (m := mouths.get(f.time))
    ]


@remembered
def _sitters():
    found = {name: grid.rows(name) for name in grid.OTHERS} | {"s1": grid.rows("s1-enrol-50")[:20]}
    found |= {name: people.rows(f"{name}-phrases-test")[::3] for name in ("f02", "f04")}
    both = ((n, people.rows(f"{n}-enrol") + people.rows(f"{n}-test")) for n in people.ACTORS)
    return found | {name: sorted(listed, key=lambda row: row.video) for name, listed in both}


def _rows():
    return (row for listed in _sitters().values() for row in listed)


def _leavings(listed, is_noisy):
    """For each time that the visitor is thought to leave, the clip that is playing."""
    presence, start, found = Presence(), 0.0, []
    for index, row in enumerate(listed):
        for time, looks, frontal in _looks(row.video, is_noisy):
            found += [index] * (presence.push(start + time, looks, frontal=frontal) is Change.LEFT)
        start += time + 0.07
    return found


@people.needing_people
def sitters():
    """One person's clips are cut straight to another's, who stays for two."""
    everyone = _sitters()
    for is_noisy in (False, True):
        rng, missed, title = np.random.default_rng(7), 0, ", with noise" * is_noisy
        for _ in range(_CHANGES):
            # People from the same set, since the rest differ in their room too.
            first = str(rng.choice(list(everyone)))
            second = rng.choice(
                [name for name in everyone if name[0] == first[0] and name != first]
            )
            clips = [everyone[n][i] for n in (first, second) for i in rng.permutation(10)[:3]]
            missed += not {3, 4} & set(_leavings(clips[:5], is_noisy))
        yield f"Changes missed{title}", f"{missed} of {_CHANGES}"
        runs = [everyone[name][i : i + 6] for name in people.ACTORS for i in range(0, 24, 6)]
        false = sum(len(_leavings(run, is_noisy)) for run in runs)
        yield f"False changes in {len(runs)} runs of six moods{title}", false
        false = sum(len(_leavings(rows, is_noisy)) for n, rows in everyone.items() if n[0] != "j")
        yield f"False changes through all the other people's clips{title}", false


@people.needing_people
def gestures():
    lists = {
        "GRID": grid.rows("s1-test") + [row for name in grid.OTHERS for row in grid.rows(name)],
        "Webcam": [
            r for n in people.WEBCAM for k in ("enrol-5", "test") for r in people.rows(f"{n}-{k}")
        ],
        "Actors": [row for name in people.ACTORS for row in _sitters()[name]],
    }
    for name, listed in lists.items():
        count = 0
        for take in cache.takes(listed):
            watching = Gestures()
            count += any(watching.push(mouth.time, mouth) for mouth in take)
        yield f"{name}: speech clips with a nod or a shake", f"{count} of {len(listed)}"


MEASURES = (visits, animation, fifty_visits, sitters, gestures)
