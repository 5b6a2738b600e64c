"""Ways in which a webcam is worse than a studio. Each turns a list of frames into another."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from lipwise.core.face.face_mesh import FaceMesh
from lipwise.core.lips.warp import pixel_map, triangulate
from lipwise.core.video.file import VideoFile
from lipwise.core.video.frames import Frame
from tests import grid


def each(change):
    return lambda frames, rng: [Frame(f.time, change(f.image)) for f in frames]


def toned(gains, gamma=1.0):
    table = 255 * np.linspace(0, 1, 256)[:, None] ** gamma * np.broadcast_to(gains, 3)
    return each(lambda image: cv2.LUT(image, table.clip(0, 255).astype(np.uint8)[None]))


def shaded(frames, gains):
    shade = np.broadcast_to(gains, frames[0].image.shape).astype(np.float32)
    return each(lambda image: cv2.multiply(image, shade, dtype=cv2.CV_8U))(frames, None)


def side_lit(frames, rng):
    """Across the face, one side gets twice the light of the other."""
    x = np.linspace(-1, 1, frames[0].image.shape[1])[None, :, None] * rng.choice([-1, 1])
    return shaded(frames, 0.8 + 0.35 * np.tanh(2.5 * x))


def vignetted(frames, rng):
    """A lamp to one side, whose light falls off in rings."""
    height, width = frames[0].image.shape[:2]
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    rings = (x - 0.7 * rng.choice([-1, 1])) ** 2 + (y + 0.3) ** 2
    return shaded(frames, (0.25 + 0.85 * np.exp(-rings / 1.1))[..., None])


def drifting(frames, rng):
    phase = rng.uniform(0, 7)
    gains = [0.85 + 0.3 * np.sin(phase + 1.6 * frame.time) for frame in frames]
    return [
        Frame(f.time, cv2.convertScaleAbs(f.image, alpha=g))
        for f, g in zip(frames, gains, strict=True)
    ]


def noisy(sigma):
    def change(frames, rng):
        shape = frames[0].image.shape
        size = int(np.prod(shape))
        pool = (sigma * rng.standard_normal(2 * size, np.float32)).round().astype(np.int16)

        def add(image):
            return cv2.add(image, pool[rng.integers(size) :][:size].reshape(shape), dtype=cv2.CV_8U)

        return each(add)(frames, rng)

    return change


def through_ffmpeg(frames, *stages):
    with tempfile.TemporaryDirectory() as folder:
        height, width = frames[0].image.shape[:2]
        source = [
            "-f",
            "rawvideo",
            "-pix_fmt",
            "bgr24",
            "-s",
            f"{width}x{height}",
            "-r",
            "25",
            "-i",
            "-",
        ]
        data = b"".join(frame.image.tobytes() for frame in frames)
        for number, options in enumerate(stages):
            path = Path(folder) / f"{number}.mp4"
            subprocess.run(
                ["ffmpeg", "-v", "error", *source, *options.split(), path], input=data, check=True
            )
            source, data = ["-i", path], b""
        return [
            Frame(old.time, new.image) for old, new in zip(frames, VideoFile(path), strict=False)
        ]


def compressed(quality):
    options = f"-c:v libx264 -preset veryfast -crf {quality} -pix_fmt yuv420p"
    return lambda frames, rng: through_ffmpeg(frames, options)


def jpeg(quality):
    """As a webcam's MJPG."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality]
    return each(
        lambda image: cv2.imdecode(cv2.imencode(".jpg", image, options)[1], cv2.IMREAD_COLOR)
    )


def portrait(frames, rng):
    """Stored on its side, with a note to turn it, as phones do."""
    sideways = "-vf pad=360:640:0:176,transpose=1 -c:v libx264 -preset ultrafast -crf 16"
    return through_ffmpeg(frames, f"{sideways} -pix_fmt yuv420p", "-c copy -metadata:s:v rotate=90")


def placed(size=None, zoom=1.0, roll=0.0, sway=0.0):
    """Anywhere in a frame of `size`. `sway` is a share of the clip's width."""

    def change(frames, rng):
        height, width = frames[0].image.shape[:2]
        canvas = np.array(size or (width, height))
        room = np.maximum(canvas - zoom * np.array([width, height]), 0)
        centre = canvas / 2 + room * rng.uniform(-0.5, 0.5, 2)
        angle, phases = roll * rng.choice([-1, 1]), rng.uniform(0, 7, 4)
        for frame in frames:
            wave = sway * np.sin(phases + frame.time * np.array([2.2, 1.7, 1.9, 1.3]))
            middle = width / 2, height / 2
            move = cv2.getRotationMatrix2D(middle, angle + 100 * wave[2], zoom * (1 + wave[3]))
            move[:, 2] += centre - middle + wave[:2] * width * zoom
            image = cv2.warpAffine(
                frame.image, move, tuple(map(int, canvas)), borderValue=(110, 110, 100)
            )
            yield Frame(frame.time, image)

    return change


def turned(yaw=0.0, pitch=0.0, share=lambda time: 1):
    """The head turned either way, by warping each frame through its whole face mesh."""

    def change(frames, rng):
        angles = np.radians([pitch, yaw, 0.0]) * rng.choice([-1, 1], 3)
        height, width = frames[0].image.shape[:2]
        border = [(x * width / 2, y * height / 2) for x in range(3) for y in range(3) if x * y != 1]
        with closing(FaceMesh()) as mesh:
            for frame in frames:
                points = mesh.fit(cv2.cvtColor(frame.image, cv2.COLOR_BGR2RGB))
                if points is None:
                    yield frame
                    continue
                turn = cv2.Rodrigues(share(frame.time) * angles)[0]
                moved = (points - points.mean(0)) @ turn.T + points.mean(0)
                source, target = (np.vstack([p[:, :2], border]) for p in (points, moved))
                places = pixel_map(triangulate(target), source, target, (width, height))
                yield Frame(frame.time, cv2.remap(frame.image, places, None, cv2.INTER_LINEAR))

    return change


def gesturing(frame, rng, *, yaw=0.0, pitch=0.0, cycles=2, period=0.5):
    """One picture, made to shake or nod so many degrees either way."""
    frames = [Frame(time, frame.image) for time in np.arange(0, cycles * period + 0.8, 1 / 30)]

    def share(time):
        return np.sin(2 * np.pi * np.clip(time - 0.4, 0, cycles * period) / period)

    return list(turned(yaw, pitch, share)(frames, rng))


def retimed(rate=25, speed=1.0):
    """Frames between the originals are blends of their neighbours."""

    def change(frames, rng):
        times = [frame.time for frame in frames]
        for time in np.arange(0, times[-1] / speed, 1 / rate):
            place = np.interp(time * speed, times, range(len(times)))
            early, late, share = frames[int(place)], frames[int(np.ceil(place))], place % 1
            yield Frame(float(time), cv2.addWeighted(early.image, 1 - share, late.image, share, 0))

    return change


def unsteady(frames, rng):
    return [Frame(f.time + rng.uniform(-0.01, 0.01), f.image) for f in frames if rng.random() > 0.1]


def with_onlooker(frames, rng):
    other = grid.images(grid.rows("s31")[rng.integers(10)].video)
    for frame, behind in zip(frames, other * 3, strict=False):
        image = np.full((360, 640, 3), 110, np.uint8)
        image[20:193, 410:626] = cv2.resize(behind, (216, 173), interpolation=cv2.INTER_AREA)
        image[60:348, 30:390] = frame.image
        yield Frame(frame.time, image)


def together(*changes):
    def change(frames, rng):
        for one in changes:
            frames = one(list(frames), rng)
        return frames

    return change


def lit_from_below(frames, rng):
    y = np.linspace(-1, 1, frames[0].image.shape[0])[:, None, None]
    return shaded(frames, 0.7 + 0.45 * np.tanh(4 * y - 1.6))


def another_seat(angle):
    """Turned, pitched and badly lit, the same way in every clip, as throughout one day."""
    change = together(turned(angle, angle), side_lit, lit_from_below, toned([0.7, 1, 1.3], 1.6))
    return lambda frames, rng: change(frames, np.random.default_rng(0))


CONDITIONS = {
    "Dimmer (×0.4)": toned(0.4),
    "Brighter (×1.25, gamma 0.7)": toned(1.25, 0.7),
    "Side-lit": side_lit,
    "Colour cast": toned([0.65, 0.9, 1.2]),
    "Drifting light (±35%)": drifting,
    "Uneven light": together(toned(1.0, 0.7), vignetted, toned([0.75, 0.95, 1.15]), noisy(6)),
    "Sensor noise (σ 8)": noisy(8),
    "Blur (σ 1 px)": each(lambda image: cv2.GaussianBlur(image, (0, 0), 1.0)),
    "Compression (JPEG, quality 15)": jpeg(15),
    "Compression (H.264, CRF 28)": compressed(28),
    "Compression (H.264, CRF 33)": compressed(33),
    "0.7 times the size, in 1080p": placed((1920, 1080), zoom=0.7),
    "3 times the size, in 1080p": placed((1920, 1080), zoom=3.0),
    "Rolled 15°, in 720p": placed((1280, 720), zoom=1.6, roll=15),
    "Swaying": placed(sway=0.06),
    "Pitched 15°": turned(pitch=15),
    "Turned 15°": turned(yaw=15),
    "15 frames a second": retimed(15),
    "30 frames a second": retimed(30),
    "60 frames a second": retimed(60),
    "Jittered times, 10% dropped": unsteady,
    "25% slower": retimed(speed=0.75),
    "25% faster": retimed(speed=1.25),
    "Mirrored": each(lambda image: cv2.flip(image, 1)),
    "Portrait phone video": portrait,
    "A second face behind": with_onlooker,
    "Several at once": together(
        turned(yaw=8, pitch=8),
        side_lit,
        toned([0.5, 0.6, 0.7]),
        noisy(4),
        jpeg(50),
        retimed(20),
        unsteady,
        placed((1280, 720), zoom=1.6, roll=8, sway=0.03),
    ),
    "Another seat and lamp (15°)": another_seat(15),
    "Another seat and lamp (22°)": another_seat(22),
    "Another seat and lamp (30°)": another_seat(30),
    "Half speed": retimed(speed=0.5),
}
