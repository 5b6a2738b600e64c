"""When a live frame was taken, from when it arrived."""

import math
from collections import deque

import numpy as np

from lipwise.core.aliases import Seconds

# Further out than this, the source has stalled or jumped, and the clock starts again.
_ADRIFT: Seconds = 0.45
_PULL = 0.08


class Clock:
    def __init__(self) -> None:
        self._arrivals: deque[Seconds] = deque(maxlen=60)
        self._offset, self._last = math.inf, -math.inf

    def stamp(self, arrival: Seconds, own: Seconds | None = None) -> Seconds:
        """Times rise. `own` is the frame's time on the source's clock, if it has one."""
        if own is not None:
            # The quickest delivery so far shows the gap between the two clocks.
            is_adrift = arrival - own - self._offset > 4 * _ADRIFT
            self._offset = arrival - own if is_adrift else min(self._offset, arrival - own)
            time = own + self._offset
        else:
            time = self._spread(arrival)
        self._last = max(time, self._last + 1e-3)
        return self._last

    def _spread(self, arrival: Seconds) -> Seconds:
        """Frames that come in bursts were taken evenly. Any others are stamped as they come."""
        if self._arrivals and arrival - self._arrivals[-1] > _ADRIFT:
            self._arrivals.clear()
        self._arrivals.append(arrival)
        if len(self._arrivals) < 6:
            return arrival
        interval = np.polyfit(np.arange(len(self._arrivals)), self._arrivals, 1)[0]
        expected = float(self._last + interval)
        is_bursty = np.mean(np.diff(self._arrivals) < 0.3 * interval) > 0.15
        if not is_bursty or abs(arrival - expected) > _ADRIFT:
            return arrival
        return expected + _PULL * (arrival - expected)
