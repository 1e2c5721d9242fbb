"""Cuts sound into 10 ms frames, says whether each is a voice, and remembers the background."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from voice_games.hearing import networks
from voice_games.hearing.recogniser import RATE, Samples

FRAME = RATE // 100
VOICED = 0.2  # Silero's probability; a frame below it is background
_WINDOW = 512  # what Silero takes
_CONTEXT = 64  # and how much of the window before
_SILENT = 0.0007  # no voice is this faint, so Silero can rest
_REST_AFTER = 30  # frames
_HISTORY = 200  # frames
# Left running in steady noise, Silero's memory drifts until it misses half of all short words.
_STALE_AFTER = 125  # windows, or 4 s
_WARM_UP = 16  # windows
_HUSH = np.random.default_rng(0).normal(0, 1e-4, _WARM_UP * _WINDOW).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Frame:
    samples: Samples
    level: float  # RMS
    voice: float  # Silero's latest probability


class _Silero:
    def __init__(self) -> None:
        self._network = networks.session(networks.SILERO)
        self._inputs: dict[str, Any] = {
            "input": np.zeros((1, _CONTEXT), np.float32),
            "state": np.zeros((2, 1, 128), np.float32),
            "sr": np.array(RATE, np.int64),
        }

    def hear(self, window: Samples) -> float:
        """The probability of a voice."""
        self._inputs["input"] = np.concatenate([self._inputs["input"][0, -_CONTEXT:], window])[None]
        probability, self._inputs["state"] = self._network.run(None, self._inputs)
        return float(probability[0, 0])


class Detector:
    def __init__(self) -> None:
        self.history: deque[Frame] = deque(maxlen=_HISTORY)
        self._silero = _Silero()
        self._spare: Samples = np.zeros(0, np.float32)
        self._window: Samples = np.zeros(0, np.float32)
        self._silent_for = 0
        self._voice = 0.0
        self._start_afresh(_HUSH)

    def frames(self, samples: Samples) -> Iterator[Frame]:
        sound = np.concatenate(
            [self._spare, np.where(np.isfinite(samples), samples, 0).clip(-1, 1)], dtype=np.float32
        )
        whole = len(sound) - len(sound) % FRAME
        self._spare = sound[whole:].copy()
        for start in range(0, whole, FRAME):
            self.history.append(self._frame(sound[start : start + FRAME].copy()))
            yield self.history[-1]

    def _frame(self, samples: Samples) -> Frame:
        offset = float(samples.sum()) / FRAME  # a microphone's steady offset is no sound
        level = max(float(samples.dot(samples)) / FRAME - offset**2, 0.0) ** 0.5
        self._silent_for = self._silent_for + 1 if level < _SILENT else 0
        self._window = np.concatenate([self._window, samples])
        if len(self._window) >= _WINDOW:
            window, self._window = self._window[:_WINDOW], self._window[_WINDOW:]
            resting = self._silent_for > _REST_AFTER
            if resting and self._age > _WARM_UP:  # or it would wake with the last word still in mind
                self._start_afresh(_HUSH)
            self._voice = 0.0 if resting else self._probability(window)
        return Frame(samples, level, self._voice)

    def _probability(self, window: Samples) -> float:
        self._age += 1
        if self._age > _STALE_AFTER and self._voice < VOICED:
            lately = list(self.history)[-_WARM_UP * _WINDOW // FRAME :]
            if all(frame.voice < VOICED for frame in lately):
                self._start_afresh(np.concatenate([frame.samples for frame in lately]))
        return self._silero.hear(window)

    def _start_afresh(self, quiet: Samples) -> None:
        """Until it has heard some quiet, it misses words that start at once."""
        self._silero = _Silero()
        self._age = 0
        for window in quiet[: _WARM_UP * _WINDOW].reshape(_WARM_UP, _WINDOW):
            self._silero.hear(window)
