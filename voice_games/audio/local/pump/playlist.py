"""The sound that the pump has been given, and has yet to play."""

import threading
from array import array
from collections import deque

from voice_games.audio.local.pump.messages import WIDTH

FADE_S = 0.008
DIPPED, DIP_S = 0.3, 0.04  # 10 dB down, so that a child who only coughed can still follow the words


class Playlist:
    def __init__(self, rate: int) -> None:
        self._pieces: deque[tuple[int, bool, memoryview]] = deque()
        self._lock = threading.Lock()
        self._fade_bytes = round(FADE_S * rate) * WIDTH
        self._gain, self._gain_step = 1.0, (1 - DIPPED) / (DIP_S * rate)
        self.dipped = False
        self.begun = 0

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, number: int, speech: bool, data: bytes) -> None:
        with self._lock:
            self._pieces.append((number, speech, memoryview(data)))

    def hush(self) -> None:
        """Drop everything, but for a fade of the piece that is sounding."""
        with self._lock:
            if not self._pieces:
                return
            number, speech, data = self._pieces[0]
            self._pieces.clear()
            if number == self.begun:
                rest = data[: self._fade_bytes].cast("f")
                fade = array("f", (sample * (1 - i / len(rest)) for i, sample in enumerate(rest)))
                self._pieces.append((number, speech, memoryview(fade.tobytes())))

    def take(self, size: int) -> tuple[bytes, bool]:
        """Up to `size` bytes, and whether any of them are speech."""
        taken, any_speech = b"", False
        with self._lock:
            while self._pieces and len(taken) < size:
                self.begun, speech, data = self._pieces.popleft()
                room = size - len(taken)
                taken += data[:room]
                any_speech |= speech
                if len(data) > room:
                    self._pieces.appendleft((self.begun, speech, data[room:]))
        return self._at_gain(taken), any_speech

    def _at_gain(self, data: bytes) -> bytes:
        goal = DIPPED if self.dipped else 1.0
        if not data or self._gain == goal == 1:
            self._gain = goal
            return data
        samples, start = memoryview(data).cast("f"), self._gain
        most = self._gain_step * len(samples)
        self._gain = min(start + most, max(start - most, goal))
        slope = (self._gain - start) / len(samples)
        return array("f", [sample * (start + slope * i) for i, sample in enumerate(samples)]).tobytes()
