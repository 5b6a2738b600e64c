"""`check`."""

import platform
from importlib import metadata
from pathlib import Path

import click

from lipwise.app.cli.terminal import printable
from lipwise.core.errors import InputError, without_secrets
from lipwise.core.files import write_file

_LIBRARIES = (
    "lipwise",
    "mediapipe",
    "opencv-contrib-python",
    "av",
    "PySide6-Essentials",
    "numpy",
    "numba",
)


@click.command()
@click.option("--camera", metavar="N|URL", help="Check this camera or stream, and no other.")
@click.option("--video", type=Path, metavar="FILE", help="Check a video in the camera's place.")
@click.option("--seconds", default=3.0, type=click.FloatRange(0.5, 600), help="How long to watch.")
@click.option(
    "--report", type=Path, metavar="FILE", help="Write what a bug report needs: no picture."
)
def check(camera: str | None, video: Path | None, seconds: float, report: Path | None) -> int:
    """Check the cameras, the tracking and the storage, and warm every cache.

    The status is 1 if live reading would not work.
    """
    from lipwise.app.figures.chart import Chart
    from lipwise.app.figures.palette import palette
    from lipwise.core.face.tracker import Tracker
    from lipwise.core.reading.checkup import check_source
    from lipwise.core.reading.reader import Reader
    from lipwise.core.recognition.recogniser import Recogniser
    from lipwise.core.speakers.store import Store
    from lipwise.core.training.warm_up import warm_up_training
    from lipwise.core.video import camera as cameras
    from lipwise.core.video.frames import Source
    from lipwise.core.video.played import PlayedVideo
    from lipwise.core.vocabulary import espeak

    written = [platform.platform(), f"Python {platform.python_version()}"]
    written += [f"{name} {metadata.version(name)}" for name in _LIBRARIES]

    def line(good: bool, text: str) -> bool:
        written.append(printable(without_secrets(f"{'ok  ' if good else 'NO  '}{text}")))
        click.echo(written[-1])
        return good

    sources: dict[str, Source] = {}
    if video:
        sources[str(video)] = PlayedVideo(video)
    if camera:
        sources[f"Camera {camera}"] = cameras.Camera(cameras.parse_camera(camera))
    for device in [] if sources else cameras.devices():
        sources[f"Camera {device.index} ({device.name})"] = cameras.Camera(device.index)

    store = Store()
    reader = Reader(Recogniser(store.demo().stored_model()))
    reader.warm_up()
    warm_up_training()
    Tracker().close()
    Chart("", "", "", lambda figure, colours: figure.set_label("")).picture(palette(dark=False))
    line(True, "The tracker, the decoder and training are loaded, and their caches are warm.")
    line(espeak.is_installed(), "eSpeak NG, which only your own words and speaking aloud need.")
    try:
        store.check_writable()
        stored = line(True, f"Speakers are kept in {store.root}")
    except InputError as error:
        stored = line(False, str(error))

    working = [] if sources else [line(False, "No camera was found. Plug one in.")]
    for name, source in sources.items():
        found = check_source(source, reader, seconds)
        facts = found.fault or (
            f"{found.size[0]}×{found.size[1]} at {found.frame_rate:.1f} frames a second, "
            f"{found.dropped:.0%} dropped, a face in {found.with_face:.0%}, "
            f"read {1000 * found.delay:.0f} ms after arriving. {found.hint}"
        )
        working.append(line(found.with_face > 0.5, f"{name}: {facts}".rstrip()))
        written += [f"    {note}" for note in getattr(source, "log", ())]
        if found.intervals:
            gaps = ", ".join(f"{1000 * gap:.0f}" for gap in found.intervals)
            written.append(f"    Between frames (least, median, 95th percentile, most): {gaps} ms")
            written.append(f"    The face is {found.face_width:.0f} pixels wide")
    if report:
        # The user's name is often in their folder's.
        write_file(report, "\n".join(written).replace(str(Path.home()), "~") + "\n")
    return 0 if stored and any(working) else 1


COMMANDS = (check,)
