"""What runs on PortAudio's threads: it copies samples, and never waits for the parent."""

import math
import os
import threading
import time
from collections import deque
from typing import Any

from voice_games.audio.local.pump.messages import BLOCK, WIDTH
from voice_games.audio.local.pump.playlist import Playlist
from voice_games.audio.transport import Pace

BATCH = 5
BACKLOG_LIMIT = 4_000_000  # bytes
# How far the callback may fall behind before the device is reopened: in the next pause, or at once.
BEHIND_S, FAR_BEHIND_S = 0.015, 0.25
PAUSE_BLOCKS = 10
DROPOUTS, DROPOUTS_WITHIN_S = 8, 10.0  # One brief delay causes fewer than this.
LATE_BLOCKS = 3.5  # The speaker's buffer holds five or six, and a sound server hides its running dry.
LAST_BUFFER_STEP = 2
RELAY_REVIEW = 100  # blocks


class Pump:
    def __init__(self, pipe: int, rate: int, channels: int) -> None:
        self.playlist = Playlist(rate)
        self.blocks = 0
        self.pace = Pace.EASY
        self.buffer_step = 0  # how many sizes larger than usual the device's buffers must be
        self._dropouts: deque[float] = deque(maxlen=DROPOUTS)
        self._pipe = pipe
        self._channels = channels
        self._rate = rate
        self._backlog = bytearray()
        self.needs_reopening = threading.Event()
        self.start_clock()

    def start_clock(self) -> None:
        self._due = self._last_call = math.inf
        self._behind: deque[float] = deque(maxlen=PAUSE_BLOCKS)
        self._silent_blocks = 0
        self.needs_reopening.clear()

    def play(self, out: Any, frames: int, clock: Any, status: Any) -> None:
        self.exchange(b"", out, frames, clock, status)

    def exchange(self, recorded: Any, out: Any, frames: int, _clock: Any, status: Any) -> None:
        begun = self.playlist.begun
        played, speech = self.playlist.take(frames * WIDTH)
        mono = played.ljust(frames * WIDTH, b"\0")
        for channel in range(self._channels):
            memoryview(out).cast("f")[channel :: self._channels] = memoryview(mono).cast("f")
        played = played and mono
        self.blocks += 1
        if self.pace != Pace.DOZING:
            silent = not played.strip(b"\0")
            self._check_dropouts(frames, bool(status and played), silent)
            if recorded:
                self._check_delay(frames, silent)
        if len(self._backlog) < BACKLOG_LIMIT:
            header = BLOCK.pack(self.playlist.begun, speech, bool(status), len(recorded), len(played))
            self._backlog += b"".join((header, recorded, played))
        if self.pace == Pace.EASY and self.blocks % BATCH and begun == self.playlist.begun:
            return
        try:
            del self._backlog[: os.write(self._pipe, self._backlog)]
        except BlockingIOError:
            pass  # the parent is busy, and will catch up
        except OSError:
            os._exit(0)

    def _check_dropouts(self, frames: int, dropped: bool, silent: bool) -> None:
        """Frequent dropouts, or calls that are nearly too late, need longer buffers. Replies come later."""
        before, now = self._last_call, time.monotonic()
        self._last_call = now
        if dropped or now - before > LATE_BLOCKS * frames / self._rate:
            self._dropouts.append(now)
        often = len(self._dropouts) == DROPOUTS and now - self._dropouts[0] < DROPOUTS_WITHIN_S
        unnoticed = dropped or (silent and self.pace == Pace.EASY)  # opening again breaks the sound too
        if often and unnoticed and self.buffer_step < LAST_BUFFER_STEP:
            self.buffer_step += 1
            self._dropouts.clear()
            self.needs_reopening.set()

    def _check_delay(self, frames: int, silent: bool) -> None:
        """A duplex stream never catches up: a sound server holds back, for good, each block that was missed.

        Every reply would be that much later. Only opening the device again mends it.
        """
        now = time.monotonic()
        self._due = min(now, self._due + 1.0003 * frames / self._rate)  # the device's clock may be slow
        self._behind.append(now - self._due)
        self._silent_blocks = self._silent_blocks + 1 if silent else 0
        between_sentences = self._silent_blocks >= PAUSE_BLOCKS and self.playlist and self.pace == Pace.EASY
        if (
            min(self._behind)
            > (BEHIND_S if between_sentences else FAR_BEHIND_S) * (1 + self.buffer_step) ** 2
        ):
            self.needs_reopening.set()


class Relay:
    """Joins a microphone to a speaker that could not share its stream, and so has its own clock.

    Each of the speaker's blocks takes the same stretch of time from what has been recorded.
    """

    def __init__(self, pump: Pump, channels: int, rate_ratio: float) -> None:
        self._pump, self._frame_bytes, self._ratio = pump, channels * WIDTH, rate_ratio
        self._recorded = bytearray()
        self._fraction = 0.0  # frames, less than one
        self._empty_blocks = 0  # blocks in a row
        self._least: deque[int] = deque(maxlen=RELAY_REVIEW)

    def record(self, recorded: Any, _frames: int, _clock: Any, _status: Any) -> None:
        self._recorded += recorded

    def play(self, out: Any, frames: int, clock: Any, status: Any) -> None:
        whole, self._fraction = divmod(self._fraction + frames * self._ratio, 1)
        size = int(whole) * self._frame_bytes
        self._least.append(len(self._recorded))
        if len(self._least) == RELAY_REVIEW and (spare := min(self._least) - 2 * size) > 2 * size:
            del self._recorded[:spare]  # it would make every reply that much later
            self._least.clear()
        self._empty_blocks = self._empty_blocks + 1 if len(self._recorded) < size else 0
        if self._empty_blocks > RELAY_REVIEW:  # the microphone has gone, which must look like a stall
            out[:] = bytes(len(out))
        elif self._empty_blocks:
            self._pump.exchange(bytes(size), out, frames, clock, status)
        else:
            recorded = self._recorded[:size]
            del self._recorded[:size]
            self._pump.exchange(recorded, out, frames, clock, status)
