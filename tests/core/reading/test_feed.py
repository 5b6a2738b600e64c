import itertools
import queue
import threading
import time

import numpy as np
import pytest

from lipwise.core.reading import feed as feeds
from lipwise.core.reading.checkup import check_source
from lipwise.core.reading.feed import Feed
from lipwise.core.reading.reader import Reader
from lipwise.core.video import camera
from lipwise.core.video.frames import Frame
from lipwise.core.video.stream import NO_STREAM
from tests import grid
from tests.stream import Stream


@pytest.fixture
def watched():
    sights = queue.SimpleQueue()
    feed = Feed(sights.put, sights.put)

    def until(wanted):
        deadline, seen = time.perf_counter() + 90, []
        while not (seen and wanted(seen[-1])):
            seen.append(sights.get(timeout=max(0, deadline - time.perf_counter())))
        return seen

    yield feed, until
    feed.close(5)


def test_a_stream_survives_a_stall_and_unplugging_in_mid_sentence(clips, demo_recogniser, watched):
    (feed, until), clip = watched, clips.rows("s1-enrol-50")[0]
    with Stream(grid.images(clip.video)) as stream:
        feed.reader = Reader(demo_recogniser)
        feed.play(camera.Camera(stream.url))
        until(lambda sight: sight.utterance and sight.utterance.accepted)
        until(lambda sight: len(sight.partial.words) == 2)
        stream.plugged.clear()
        cut = until(lambda sight: sight.fault == NO_STREAM)
        assert not any(sight.utterance and sight.utterance.accepted for sight in cut)
        stream.plugged.set()
        until(lambda sight: sight.mouth)
        stream.flowing.clear()
        until(lambda sight: sight.fault == feeds.STALLED)
        stream.flowing.set()
        last = until(lambda sight: sight.utterance and sight.utterance.text == clip.text)[-1]
    assert last.take.times[0] < last.utterance.start < last.utterance.end < last.take.times[-1]


class Flood:
    is_live = False

    def frames(self, stop):
        for number in range(500):
            yield Frame(float(number), np.full((64, 64, 3), 99, np.uint8))


def test_frames_are_dropped_when_it_is_truly_behind(watched):
    feed, until = watched
    feed.play(Flood())
    *seen, _ = until(lambda sight: sight.fault == feeds.ENDED)
    assert seen[-1].time == 499
    assert len(seen) + feed.dropped == 500
    assert feed.dropped > 400


def test_a_fault_in_a_source_is_passed_on(watched):
    class Broken(Flood):
        def frames(self, stop):
            raise ValueError("no good")

    feed, until = watched
    feed.play(Broken())
    assert str(until(lambda item: isinstance(item, Exception))[-1]) == "no good"


def test_a_checkup_measures_the_true_rate(clips, demo_recogniser):
    with Stream(grid.images(clips.rows("s2")[0].video), rate=10) as stream:
        found = check_source(camera.Camera(stream.url), Reader(demo_recogniser), 3.0)
    assert (found.size, found.with_face) == ((360, 288), 1.0)
    assert 6 < found.frame_rate < 15, "the stream's header claims 25"


def test_a_burst_of_frames_is_kept(watched):
    feed, until = watched

    class Bursts(Flood):
        def frames(self, stop):
            for _ in range(4):
                yield from itertools.islice(super().frames(stop), 5)
                arrived.acquire()

    arrived = threading.Semaphore(0)
    feed.play(Bursts())
    for _ in range(4):
        assert [sight.time for sight in until(lambda sight: sight.time == 4)] == [0, 1, 2, 3, 4]
        arrived.release()
    assert feed.dropped == 0
