"""Tells systemd that the loop is still running, so that a hung host is restarted."""

import os
import threading
import time
from contextlib import suppress

_EVERY_S = 1.0


class Watchdog:
    """Does nothing unless systemd started the program. A thread sends the messages until the loop's
    first `beat`, since start-up may wait all day for a speaker to be switched on."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._due = 0.0
        self._started = threading.Event()
        if self._address:
            threading.Thread(target=self._cover_start_up, name="watchdog", daemon=True).start()

    def beat(self) -> None:
        self._started.set()
        if self._address and time.monotonic() >= self._due:
            self._due = time.monotonic() + _EVERY_S / 2
            self._send()

    def close(self) -> None:
        self._started.set()

    def _cover_start_up(self) -> None:
        self._send()
        while not self._started.wait(_EVERY_S):
            self._send()

    def _send(self) -> None:
        import socket  # imported late, since it slows every start

        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(b"WATCHDOG=1", socket.MSG_DONTWAIT, self._address)
