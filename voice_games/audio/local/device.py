"""A speaker and microphone that may come and go: the stream is opened again for as long as it takes."""

import logging
import threading
from collections.abc import Callable

from voice_games.audio.local import bluetooth, server
from voice_games.audio.local.launch import DeviceFailure
from voice_games.audio.local.stream import Stream, has_microphone
from voice_games.audio.samples import Samples
from voice_games.audio.transport import Client, Format, Pace

log = logging.getLogger(__name__)

FIRST_RETRY_S, SLOWEST_RETRY_S = 0.3, 4.0
CHECK_EVERY_S = 2.5
CHECKS_TO_A_SEARCH = 3  # looking for a microphone starts a process
CONNECT_EVERY_S, CONNECTS_AT_START = 10.0, 6
SETTLED_BLOCKS = 20  # a device that opens and stalls at once is not back


class Device:
    """The sound card's `Transport`. A `patient` one waits for a speaker, and does without a microphone."""

    def __init__(
        self, speaker: str | None, microphone: str | None, record: bool = True, patient: bool = False
    ) -> None:
        self._speaker, self._microphone, self._record, self._patient = speaker, microphone, record, patient
        self._closed = threading.Event()
        self._heard_something = False  # other than zeros, since the last check
        self._muted = False
        self._lost = False
        self.stream: Stream | None = None
        try:
            self.stream = self._open()
        except DeviceFailure as failure:
            # A speaker that was asked for by name may be a Bluetooth one that has yet to connect.
            if not patient and (failure.fault != "unknown speaker" or not record):
                raise
            log.warning("%s Waiting for it to connect.", failure)

    @property
    def format(self) -> Format | None:
        return stream.format if (stream := self.stream) else None

    def run(self, client: Client) -> None:
        for work in (self._watch, self._connect_bluetooth):
            threading.Thread(target=work, daemon=True).start()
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

    def play(self, samples: Samples, speech: bool, on_start: Callable[[], None]) -> None:
        if stream := self.stream:
            stream.play(samples, speech, on_start)

    def hush(self) -> None:
        if stream := self.stream:
            stream.hush()

    def dip(self, dipped: bool) -> None:
        if stream := self.stream:
            stream.dip(dipped)

    def set_pace(self, pace: Pace) -> None:
        if stream := self.stream:
            stream.set_pace(pace)

    def close(self) -> None:
        self._closed.set()
        if stream := self.stream:
            stream.close()

    def _follow(self, stream: Stream, client: Client) -> int:
        """Pass the stream's blocks on until it ends, and give their count."""
        client.opened(stream.format)
        count = glitches = 0
        for count, block in enumerate(stream.blocks(), 1):
            if not self._heard_something and block.recorded.any():
                self._heard_something, self._muted = True, False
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
            self.stream = self._open()
        except (DeviceFailure, OSError) as failure:
            log.debug("not yet: %s", failure)

    def _open(self) -> Stream:
        try:
            return Stream(self._speaker, self._microphone, self._record)
        except DeviceFailure as failure:
            if not (self._patient and failure.lacks_microphone):
                raise
            log.warning("%s", failure)
            return Stream(self._speaker, None, record=False)

    def _connect_bluetooth(self) -> None:
        """Call a speaker that is waited for. At boot, an empty headphone socket may have opened instead."""
        at_start = CONNECTS_AT_START if self._patient and not self._speaker else 0
        while True:
            if at_start > 0 or (self.stream is None and (self._patient or self._speaker)):
                bluetooth.connect(self._speaker)
            at_start -= 1
            if self._closed.wait(CONNECT_EVERY_S):
                return

    def _watch(self) -> None:
        """Ask the sound server about what the stream cannot show."""
        checks = 0
        while not self._closed.wait(CHECK_EVERY_S):
            if not (stream := self.stream):
                continue
            checks += 1
            # When a device goes, the server moves its stream to another without a word.
            moved = any(server.find(role, route) != route for role, route in stream.routes.items())
            gone = moved or server.lacks_speaker(self._speaker)
            if gone or (checks % CHECKS_TO_A_SEARCH == 0 and self._microphone_came_or_went(stream)):
                stream.close()
            elif stream.microphone:
                self._check_muting(stream)

    def _microphone_came_or_went(self, stream: Stream) -> bool:
        if stream.microphone:
            return self._microphone is None and server.lacks_microphone()
        return self._record and has_microphone(self._microphone)

    def _check_muting(self, stream: Stream) -> None:
        # Zeros alone prove nothing: a microphone with its own noise gate gives them in a quiet room.
        silent, self._heard_something = not self._heard_something, False
        muted = silent and bool(server.is_muted("microphone", stream.routes.get("microphone")))
        if muted and not self._muted:
            log.warning("The microphone is muted. Unmute it, and the game will carry on.")
        self._muted = muted
