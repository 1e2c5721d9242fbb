"""A transport with no device and no clock: sound passes only when a test says so."""

import threading
from collections import deque

import numpy as np

from voice_games.audio.samples import FRAME, HEARING_RATE, joined
from voice_games.audio.transport import Block, Format, Pace

BOTH, SPEAKER_ONLY = Format(HEARING_RATE, HEARING_RATE), Format(HEARING_RATE, None)


class Deviceless:
    """What any pretend transport does, apart from playing."""

    def __init__(self, form):
        self.format, self.pace, self.dipped = form, Pace.EASY, False
        self._pieces = deque()
        self._running, self._closed = threading.Event(), threading.Event()

    def run(self, client):
        self._client = client
        client.opened(self.format)
        self._running.set()
        self._closed.wait()

    def dip(self, dipped):
        self.dipped = dipped

    def set_pace(self, pace):
        self.pace = pace

    def close(self):
        self._closed.set()

    # For the test.

    def unplug(self):
        self._running.wait()
        self.format = None
        self.hush()
        self._client.lost()

    def plug_in(self, form=BOTH):
        self.format = form
        self._client.opened(form)
        self._client.back()


class FakeAudio(Deviceless):
    def __init__(self, form=BOTH):
        super().__init__(form)
        self.tape = []  # every block that has been played
        self._lock = threading.RLock()

    def play(self, samples, speech, on_start):
        with self._lock:
            self._pieces.append((samples, speech, on_start))

    def hush(self):
        with self._lock:
            self._pieces.clear()

    # For the test.

    @property
    def queued_s(self):
        with self._lock:
            return sum(len(samples) for samples, *_ in self._pieces) / HEARING_RATE

    @property
    def idle(self):
        return not self._pieces

    def step(self, heard=None):
        """Ten milliseconds pass."""
        self._running.wait()
        played, speech, starts = [], False, []
        with self._lock:
            while self._pieces and (room := FRAME - sum(map(len, played))):
                samples, words, on_start = self._pieces.popleft()
                played.append(samples[:room])
                speech |= words
                starts += [on_start] if on_start else []
                if len(samples) > room:
                    self._pieces.appendleft((samples[room:], words, None))
        for on_start in starts:
            on_start()
        played, heard = (
            _whole_frame(side) for side in (joined(played), joined([]) if heard is None else heard)
        )
        self.tape.append(played)
        self._client.block(Block(heard if self.format.microphone_rate else heard[:0], played, speech))

    def say(self, samples):
        for start in range(0, len(samples), FRAME):
            self.step(samples[start : start + FRAME])


def _whole_frame(samples):
    return np.pad(samples, (0, FRAME - len(samples)))
