"""Live frames from a network camera."""

import threading
import time
from collections.abc import Iterator

import av

from lipwise.core.video.clock import Clock
from lipwise.core.video.decoding import decoded, picture_of
from lipwise.core.video.frames import Frame

NO_STREAM = "The stream does not answer. Check its address; Lipwise keeps trying."
LOCKED = "The stream refuses the name or the password in its address. Check them."
_TIMEOUT = 3.0
_OPTIONS = {
    # What is probed is played late.
    "probesize": "200000",
    "analyzeduration": "300000",
    "fpsprobesize": "0",
    "protocol_whitelist": "http,https,rtsp,rtsps,rtp,srtp,tcp,udp,tls,crypto",
}
# FFmpeg makes up times for these, at 25 frames a second.
_UNTIMED = {"mpjpeg", "mjpeg", "h264", "hevc", "jpeg_pipe"}


def stream_frames(address: str, stop: threading.Event, log: list[str]) -> Iterator[Frame | str]:
    """Until the stream ends. One that never begins gives the reason. Errors quote the address, so
    none is passed on."""
    clock, fault = Clock(), NO_STREAM
    try:
        with av.open(address, options=_OPTIONS, timeout=_TIMEOUT) as link:
            stream, is_timed = link.streams.video[0], link.format.name not in _UNTIMED
            # Each thread of a decoder holds a frame back.
            stream.codec_context.thread_count = 1
            log.append(f"FFmpeg: {link.format.name}, {stream.codec_context.name}")
            for frame in decoded(link, stream, lambda: None):
                fault = ""
                own = frame.time if is_timed and frame.pts is not None else None
                yield Frame(clock.stamp(time.perf_counter(), own), picture_of(frame, stream))
                if stop.is_set():
                    return
    except av.HTTPUnauthorizedError, av.HTTPForbiddenError:
        fault = LOCKED
    except av.FFmpegError, OSError, IndexError, AttributeError:
        pass
    if fault:
        yield fault
