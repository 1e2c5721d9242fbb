"""Poor Wi-Fi between a browser and the command."""

import queue
import random
import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """Open `address` in place of the one given. Each burst of bytes, either way, is up to `jitter_s` late.

    While `down`, nothing passes and nobody is told, as when a phone is carried out of range.
    """

    def __init__(self, address, jitter_s=0.0):
        parts = urlsplit(address)
        self.down = False
        self._target, self._jitter_s, self._chance = (parts.hostname, parts.port), jitter_s, random.Random(0)
        self._door = socket.create_server((parts.hostname, 0))
        self.address = address.replace(f":{parts.port}/", f":{self._door.getsockname()[1]}/")
        _start(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._door.shutdown(socket.SHUT_RDWR)
        self._door.close()

    def _accept(self):
        while True:
            near, _ = self._door.accept()
            with suppress(ConnectionRefusedError):  # the command has ended
                far = socket.create_connection(self._target)
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    _start(self._read, source, waiting := queue.SimpleQueue())
                    _start(self._write, sink, waiting)

    def _read(self, source, waiting):
        with suppress(OSError):
            while data := source.recv(65536):
                waiting.put((time.monotonic() + self._chance.uniform(0, self._jitter_s), data))
        waiting.put(None)

    def _write(self, sink, waiting):
        for due, data in iter(waiting.get, None):
            while self.down or time.monotonic() < due:
                time.sleep(0.002)
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _start(work, *args):
    def quietly():
        with suppress(OSError):
            work(*args)

    threading.Thread(target=quietly, daemon=True).start()
