"""The real program with a watcher inside, which prints a line of JSON at each stage.

Usage: watched.py SECONDS INTERVALS PAGE ARGUMENTS...
"""

import json
import sys
import time
from pathlib import Path

from lipwise.app.cli import main
from lipwise.app.window import shell as windows
from lipwise.core.lips.lip_model import N_PARAMETERS

SECONDS, INTERVALS, PAGE = float(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
_SETTLING_MS = 6000


def tell(**facts):
    print(json.dumps({"at": time.time(), **facts}), flush=True)


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def watch(window):
    import numpy as np
    from PySide6.QtCore import QTimer

    from lipwise.app.widgets.camera_view import CameraView
    from lipwise.core.reading.feed import ENDED

    session, texts, delays, state = window.session, [], [], {"seen": 0, "left": INTERVALS}

    def on_sight(sight):
        if sight.fault == ENDED:
            session.live.feed.play(session.sources.current)
        if sight.mouth and "cpu" not in state:
            tell(stage="tracking")
            state["cpu"] = None
            window.show_page(PAGE)
            if PAGE == "Maps":
                window.maps_page.setCurrentWidget(window.maps_page.race)
            QTimer.singleShot(_SETTLING_MS, interval)
        texts.extend([sight.utterance.text] if sight.utterance and sight.utterance.accepted else [])
        view = (
            next(view for view in window.findChildren(CameraView) if view.isVisible())
            if not state.get("view")
            else state["view"]
        )
        state["view"] = view if state.get("cpu") else None
        delays.extend(view.delays)
        view.delays.clear()
        state["dropped"] = state.get("dropped", 0) + session.live.feed.dropped
        session.live.feed.dropped = 0

    def interval():
        if state["cpu"]:
            tell(
                stage="interval",
                painted=len(delays) / SECONDS,
                dropped=state["dropped"],
                cores=(time.process_time() - state["cpu"]) / SECONDS,
                memory=resident_mb(),
                delay=np.percentile(delays, [50, 95]).tolist(),
                texts=list(texts),
            )
            state["left"] -= 1
        state.update(cpu=time.process_time(), dropped=0)
        del delays[:], texts[:]
        QTimer.singleShot(round(1000 * SECONDS), interval) if state["left"] else finish()

    def finish():
        start, picker = time.perf_counter(), window.read_page.map_picker
        picker.setCurrentIndex(picker.findData("hazen+neti"))
        picker.activated.emit(0)
        session.speakers.recogniser.decode_plain(
            np.zeros((99, N_PARAMETERS), "f4"),
            session.speakers.viseme_map,
        )
        tell(stage="closing", map_change=time.perf_counter() - start)
        window.close()

    QTimer.singleShot(0, lambda: tell(stage="window"))
    session.live.sighted.connect(on_sight)


begin = windows.Window.begin
windows.Window.begin = lambda window, **options: (begin(window, **options), watch(window))
sys.argv[1:] = sys.argv[4:]
main()
