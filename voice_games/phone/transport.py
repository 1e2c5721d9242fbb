"""A page as the speaker and the microphone. page/worklet.js is the other end."""

import itertools
import queue
import struct
import threading
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from voice_games.audio.samples import Samples
from voice_games.audio.transport import Block, Client, Format, Pace
from voice_games.phone.links import SOUND, Page

# Sound is 16-bit, at the page's own rate. It follows one of these headers.
_PIECE = struct.Struct("<IH")  # its number, and whether it is speech
_BLOCK = struct.Struct("<IHH")  # the last piece to begin in it, whether speech played, samples recorded
_FULL_SCALE = 32767
# A piece can begin once its first part has arrived, and a part outlasts any usual stall of the Wi-Fi.
_PART_S = 0.5
# Two seconds with no block is a loss. Short waits are counted, so that a stall of our own is not.
_WAIT_S, _MOST_WAITS = 0.1, 20
_numbers = itertools.count(1)


class Stream:
    """One spell of a page's having the sound."""

    def __init__(self, page: Page, form: Format) -> None:
        self.page, self.format = page, form
        self.ended = False
        self.followed = False  # Until then, as while a model downloads, its sound is dropped.
        self._blocks: queue.SimpleQueue[tuple[int, Block]] = queue.SimpleQueue()
        self._waiting: deque[tuple[int, Callable[[], None]]] = deque()

    def play(self, samples: Samples, speech: bool, on_start: Callable[[], None]) -> None:
        number, part = next(_numbers), round(_PART_S * self.format.rate)
        self._waiting.append((number, on_start))
        sound = (samples.clip(-1, 1) * _FULL_SCALE).round().astype("<i2")
        for start in range(0, len(sound) or 1, part):
            self.page.send_packet(SOUND, _PIECE.pack(number, speech) + sound[start : start + part].tobytes())

    def hush(self) -> None:
        self._waiting = deque()
        self.page.send({"type": "hush"})

    def receive(self, packet: bytes) -> float:
        """Gives the block's length in seconds. What was played comes with what was recorded at that
        moment, so that a delay on the network cannot move the echo."""
        sound = np.frombuffer(packet, "<i2", offset=_BLOCK.size) / np.float32(_FULL_SCALE)
        begun, speech, count = _BLOCK.unpack_from(packet)
        recorded, played = sound[:count], sound[count:]
        if not len(played):  # Silence is not sent.
            played = np.zeros_like(recorded)
        if len(recorded) != (len(played) if self.format.microphone_rate else 0):
            raise ValueError("a block of the wrong size")
        if self.followed:
            self._blocks.put((begun, Block(recorded, played, bool(speech))))
        return len(played) / self.format.rate

    def blocks(self, closed: threading.Event) -> Iterator[Block]:
        waits = 0
        while not (self.ended or closed.is_set()):
            try:
                begun, block = self._blocks.get(timeout=_WAIT_S)
            except queue.Empty:
                if (waits := waits + 1) == _MOST_WAITS:
                    self.end("lost")
                continue
            waits, waiting = 0, self._waiting
            while waiting and waiting[0][0] <= begun:
                waiting.popleft()[1]()
            yield block

    def end(self, why: str) -> None:
        if not self.ended:
            self.ended, self.page.listener = True, False
            self.page.send({"type": "sound-state", "state": why})


class PageTransport:
    """The `Transport` of whichever page has the sound, which `current` gives."""

    def __init__(self, current: Callable[[], Stream | None]) -> None:
        self.opened = threading.Event()
        self._current = current
        self._stream: Stream | None = None
        self._dipped = False
        self._closed = threading.Event()

    @property
    def format(self) -> Format | None:
        return stream.format if (stream := self._stream) else None

    def run(self, client: Client) -> None:
        while not self._closed.is_set():
            if not (stream := self._current()):
                self._closed.wait(_WAIT_S)
                continue
            self._stream, self._dipped, stream.followed = stream, False, True
            client.opened(stream.format)
            if self.opened.is_set():
                client.back()
            self.opened.set()
            for block in stream.blocks(self._closed):
                client.block(block)
            self._stream, stream.followed = None, False
            if not self._closed.is_set():
                client.lost()

    def play(self, samples: Samples, speech: bool, on_start: Callable[[], None]) -> None:
        if stream := self._stream:
            stream.play(samples, speech, on_start)

    def hush(self) -> None:
        if stream := self._stream:
            stream.hush()

    def dip(self, dipped: bool) -> None:
        if dipped != self._dipped and (stream := self._stream):
            self._dipped = dipped
            stream.page.send({"type": "dip", "dipped": dipped})

    def set_pace(self, pace: Pace) -> None:
        """A page's blocks are always the same length, since they also show that it is still there."""

    def close(self) -> None:
        self._closed.set()
