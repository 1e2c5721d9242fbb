"""Tells systemd that the loop is still turning, so that a hung host is restarted."""

import os
import threading
import time
from contextlib import suppress

_EVERY_S = 1.0


class Watchdog:
    """Does nothing outside a unit. Until the first `beat` it vouches for the start-up by itself,
    since waiting for a speaker to be switched on may rightly take all day."""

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
        import socket  # slow enough to notice in a launch by hand

        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(b"WATCHDOG=1", socket.MSG_DONTWAIT, self._address)
