"""A speaker and microphone that may come and go: the stream is opened again for as long as it takes."""

import logging
import threading
from typing import Protocol

from voice_games.audio import server
from voice_games.audio.launch import DeviceFailure
from voice_games.audio.stream import Block, Stream

log = logging.getLogger(__name__)

FIRST_RETRY_S, SLOWEST_RETRY_S = 0.3, 4.0
CHECK_EVERY_S = 2.5
SETTLED_BLOCKS = 20  # a device that opens and stalls at once is not back


class Client(Protocol):
    def opened(self, stream: Stream) -> None: ...

    def block(self, block: Block) -> None: ...

    def lost(self) -> None: ...

    def back(self) -> None: ...


class Device:
    """`run` and `watch` each need a thread. The client is told `lost` and `back` strictly by turns."""

    def __init__(self, speaker: str | None, microphone: str | None, record: bool = True) -> None:
        self._names = (speaker, microphone, record)
        self._record = record
        self._closed = threading.Event()
        self._sounded = False  # the microphone has given something other than zeros since the last check
        self._muted = False
        self._lost = False
        self.stream: Stream | None = None
        try:
            self.stream = Stream(*self._names)
        except DeviceFailure as failure:
            # A speaker that was asked for by name may be a Bluetooth one that has yet to connect.
            if failure.fault != "unknown speaker" or not record:
                raise
            log.warning("%s Waiting for it to connect.", failure)

    def run(self, client: Client) -> None:
        delay_s = FIRST_RETRY_S
        while not self._closed.is_set():
            if stream := self.stream:
                if self._follow(stream, client) > SETTLED_BLOCKS:
                    delay_s = FIRST_RETRY_S
                self.stream = None
                stream.close()
            if self._closed.is_set():
                return
            self._report(client, lost=True)
            if not self._closed.wait(delay_s):
                self._reopen()
            delay_s = min(SLOWEST_RETRY_S, 1.5 * delay_s)
        self.close()

    def watch(self) -> None:
        """Ask the sound server about what the stream cannot show."""
        while not self._closed.wait(CHECK_EVERY_S):
            if not (stream := self.stream):
                continue
            # When a device goes, the server moves its stream to another without a word.
            if any(server.find(role, route) != route for role, route in stream.routes.items()):
                stream.close()
            elif self._record:
                # Zeros alone prove nothing: a microphone with its own noise gate gives them in a quiet room.
                silent, self._sounded = not self._sounded, False
                muted = silent and bool(server.is_muted("microphone", stream.routes.get("microphone")))
                if muted and not self._muted:
                    log.warning("The microphone is muted. Unmute it, and the game will carry on.")
                self._muted = muted

    def close(self) -> None:
        self._closed.set()
        if stream := self.stream:
            stream.close()

    def _follow(self, stream: Stream, client: Client) -> int:
        """Pass the stream's blocks on until it ends, and give their count."""
        client.opened(stream)
        count = glitches = 0
        for count, block in enumerate(stream.blocks(), 1):
            if not self._sounded and block.recorded.any():
                self._sounded, self._muted = True, False
            if count > SETTLED_BLOCKS:
                self._report(client, lost=self._muted)
            glitches += block.glitch
            if block.glitch and glitches.bit_count() == 1:
                log.debug("the device has dropped sound %d times", glitches)
            client.block(block)
        return count

    def _report(self, client: Client, lost: bool) -> None:
        if lost != self._lost:
            log.debug("the device is %s", "lost" if lost else "back")
            self._lost = lost
            client.lost() if lost else client.back()

    def _reopen(self) -> None:
        try:
            self.stream = Stream(*self._names)
        except (DeviceFailure, OSError) as failure:
            log.debug("not yet: %s", failure)
