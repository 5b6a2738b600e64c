import numpy as np
import pytest

from lipwise.core.lips.lip_model import N_PARAMETERS
from lipwise.core.reading.resampler import Resampler


@pytest.mark.parametrize("seed", range(5))
def test_a_stream_of_any_length_gives_the_latest_frames_of_the_whole(seed):
    rng = np.random.default_rng(seed)
    times = 1000 + np.cumsum(rng.uniform(0.005, 0.2, 200))
    rows, frames = rng.standard_normal((200, N_PARAMETERS), np.float32), Resampler(memory=30)
    for time, row in zip(times.tolist(), rows, strict=True):
        frames.push(time, row)
        due = np.arange(times[0], time + 1e-9, 0.02)[-30:]
        assert frames.times(len(due)) == pytest.approx(due)
        assert frames.latest(30)[:, 7] == pytest.approx(np.interp(due, times, rows[:, 7]), abs=1e-4)
