"""From FFmpeg's packets to upright pictures, for files and streams alike."""

from collections.abc import Callable, Iterator

import av
import numpy as np
from av.container import InputContainer
from av.video import VideoFrame, VideoStream

from lipwise.core.aliases import Pixels


def decoded(
    container: InputContainer, stream: VideoStream, on_damage: Callable[[], None]
) -> Iterator[VideoFrame]:
    """A packet that cannot be decoded costs only its own picture."""
    for packet in container.demux(stream):
        try:
            frames = stream.codec_context.decode(packet)
        except av.FFmpegError:
            on_damage()
            continue
        if any(frame.is_corrupt for frame in frames):
            on_damage()
        yield from frames


def picture_of(frame: VideoFrame, stream: VideoStream) -> Pixels:
    """BGR, with square pixels, and turned as the file says."""
    aspect = float(stream.sample_aspect_ratio or 1)
    aspect = aspect if 0.2 <= aspect <= 5 else 1.0
    width, height = round(frame.width * max(aspect, 1)), round(frame.height / min(aspect, 1))
    picture = frame.reformat(width, height, "bgr24", interpolation="BICUBIC", threads=1)
    return np.ascontiguousarray(
        np.rot90(picture.to_ndarray(), round(frame.rotation / 90)), np.uint8
    )
