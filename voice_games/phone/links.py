"""The open pages, and the packets that pass to and from them, by WebSocket or by plain requests."""

import asyncio
import secrets
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

# A batch is a run of packets. Each has its kind and its size, and then a JSON message or some sound.
_HEAD = struct.Struct("<II")
MESSAGE, SOUND = 0, 1
LARGEST_MESSAGE, LARGEST_BATCH = 128 * 1024, 512 * 1024

_FULL_BATCH = 32 * 1024  # Nothing in a batch is played until all of it has come.
_BEAT_S = 1.0  # An empty batch tells a page that its connection is alive.
_MOST_CREDIT_S = 5.0


class Page:
    """One connection to one tab. It is made on the server's thread, and any thread may send to it."""

    def __init__(self, secret: str) -> None:
        self.id, self.secret = secrets.token_urlsafe(16), secret
        self.listener = False
        self.heard_at = time.monotonic()
        self._credit_s = _MOST_CREDIT_S
        self._loop = asyncio.get_running_loop()
        self._outgoing: asyncio.Queue[bytes] = asyncio.Queue()

    def send(self, message: object) -> None:
        self.send_packet(MESSAGE, msgspec.json.encode(message))

    def send_packet(self, kind: int, body: bytes) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._outgoing.put_nowait, _HEAD.pack(kind, len(body)) + body)

    async def next_batch(self) -> bytes:
        batch = b""
        with suppress(TimeoutError):
            batch = await asyncio.wait_for(self._outgoing.get(), _BEAT_S)
        while len(batch) < _FULL_BATCH and not self._outgoing.empty():
            batch += self._outgoing.get_nowait()
        return batch

    def charge(self, seconds: float) -> None:
        """All that a page sends costs it time. Raises ValueError if it spends faster than the clock runs."""
        then, self.heard_at = self.heard_at, time.monotonic()
        self._credit_s = min(_MOST_CREDIT_S, self._credit_s + self.heard_at - then) - seconds
        if self._credit_s < 0:
            raise ValueError("too many messages")


class Pages(dict[str, Page]):
    """By id, oldest first."""

    def send(self, message: object) -> None:
        for page in list(self.values()):
            page.send(message)


def packets(batch: bytes) -> Iterator[tuple[int, bytes]]:
    """Raises ValueError at a packet that is cut short or too large."""
    start = 0
    while start < len(batch):
        kind, size = _HEAD.unpack(batch[start : start + _HEAD.size].ljust(_HEAD.size, b"\xff"))
        start += _HEAD.size + size
        if start > len(batch) or size > LARGEST_MESSAGE:
            raise ValueError("a packet of the wrong size")
        yield kind, batch[start - size : start]


def message_in(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except RecursionError:
        raise ValueError("a message that is nested too deeply") from None
