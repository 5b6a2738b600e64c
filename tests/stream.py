"""A camera on the loopback interface, serving MJPEG as network cameras do."""

import contextlib
import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class Stream:
    """Clear `plugged` to drop connections and refuse more, and `flowing` to stall them."""

    def __init__(self, pictures, rate=25, burst=1):
        self.plugged, self.flowing = threading.Event(), threading.Event()
        self.plugged.set()
        self.flowing.set()
        jpegs, stream = [cv2.imencode(".jpg", each)[1].tobytes() for each in pictures], self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if not stream.plugged.is_set():
                    self.send_error(503)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                due = time.perf_counter()
                with contextlib.suppress(OSError):
                    for number, jpeg in itertools.takewhile(
                        lambda _: stream.plugged.is_set(), enumerate(itertools.cycle(jpegs), 1)
                    ):
                        stream.flowing.wait()
                        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}"
                        self.wfile.write(head.encode() + b"\r\n\r\n" + jpeg + b"\r\n")
                        due = max(due + 1 / rate, time.perf_counter() - 0.1)
                        if number % burst == 0:
                            time.sleep(max(0, due - time.perf_counter()))

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/camera"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.plugged.clear()
        self.flowing.set()
        self._server.shutdown()
        self._server.server_close()
