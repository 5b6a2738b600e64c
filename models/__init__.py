"""The demo speaker, and MediaPipe's face networks."""
