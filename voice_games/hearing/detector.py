"""Cuts sound into frames, measures each, and says whether it is a voice."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples
from voice_games.hearing import networks
from voice_games.hearing import thresholds as t

Spectrum = NDArray[np.complex64]

WINDOW = 512  # what Silero takes, and what a spectrum spans
TAPER = np.sqrt(np.hanning(WINDOW + 1)[:WINDOW]).astype(np.float32)
_CONTEXT = 64  # Silero also takes this much of the window before
_HISTORY = 200  # frames
_WARM_UP = 16  # windows
_QUIET = np.random.default_rng(0).normal(0, 1e-4, _WARM_UP * WINDOW).astype(np.float32)


def band(low_hz: int, high_hz: int) -> slice:
    """Those frequencies' place in a spectrum."""
    return slice(low_hz * WINDOW // HEARING_RATE, high_hz * WINDOW // HEARING_RATE)


@dataclass(frozen=True, slots=True)
class Frame:
    samples: Samples
    spectrum: Spectrum  # of the window that ends here
    level: float  # RMS
    loudness: float  # the window's RMS within the band of speech
    voice: float  # Silero's latest probability


class _Silero:
    def __init__(self, network: Any, quiet: Samples) -> None:
        """Until it has heard some quiet, it misses words that start at once."""
        self._network = network
        self._inputs: dict[str, Any] = {
            "input": np.zeros((1, _CONTEXT), np.float32),
            "state": np.zeros((2, 1, 128), np.float32),
            "sr": np.array(HEARING_RATE, np.int64),
        }
        self.age = -_WARM_UP  # in windows
        for window in quiet[: _WARM_UP * WINDOW].reshape(_WARM_UP, WINDOW):
            self.hear(window)

    def hear(self, window: Samples) -> float:
        """The probability of a voice."""
        self.age += 1
        self._inputs["input"] = np.concatenate([self._inputs["input"][0, -_CONTEXT:], window])[None]
        probability, self._inputs["state"] = self._network.run(None, self._inputs)
        return float(probability[0, 0])


class Detector:
    def __init__(self, models_folder: Path) -> None:
        self._network = networks.session(models_folder, networks.SILERO)
        self.history: deque[Frame] = deque(maxlen=_HISTORY)
        self._silero = _Silero(self._network, _QUIET)
        self._spare: Samples = np.zeros(0, np.float32)  # less than a frame
        self._for_silero: Samples = np.zeros(0, np.float32)  # less than a window
        self._latest: Samples = np.zeros(WINDOW, np.float32)
        self._silent_for = 0
        self._voice = 0.0

    def frames(self, samples: Samples, idle: bool = False) -> Iterator[Frame]:
        """Silero is not run on silence, nor, while the host is `idle`, on a faint and steady sound."""
        sound = np.concatenate(
            [self._spare, np.where(np.isfinite(samples), samples, 0).clip(-1, 1)], dtype=np.float32
        )
        whole = len(sound) - len(sound) % FRAME
        self._spare = sound[whole:].copy()
        for start in range(0, whole, FRAME):
            self.history.append(self._frame(sound[start : start + FRAME].copy(), idle))
            yield self.history[-1]

    def _frame(self, samples: Samples, idle: bool) -> Frame:
        offset = float(samples.sum()) / FRAME  # a microphone's steady offset is no sound
        level = max(float(samples.dot(samples)) / FRAME - offset**2, 0.0) ** 0.5
        self._silent_for = self._silent_for + 1 if level < t.SILENT_LEVEL else 0
        self._for_silero = np.concatenate([self._for_silero, samples])
        if len(self._for_silero) >= WINDOW:
            window, self._for_silero = self._for_silero[:WINDOW], self._for_silero[WINDOW:]
            self._voice = (
                self._skip_silence()
                if self._silent_for > t.SILENT_FRAMES
                else self._probability(window, idle)
            )
        self._latest = np.concatenate([self._latest[FRAME:], samples])
        spectrum = np.fft.rfft(self._latest * TAPER).astype(np.complex64)
        speech = spectrum[band(*t.SPEECH_BAND_HZ)]
        loudness = 2 * float(np.vdot(speech, speech).real) ** 0.5 / WINDOW
        return Frame(samples, spectrum, level, loudness, self._voice)

    def _skip_silence(self) -> float:
        if self._silero.age > _WARM_UP:  # its state still holds the last word
            self._silero = _Silero(self._network, _QUIET)
        return 0.0

    def _only_hums(self) -> bool:
        lately = [frame.loudness for frame in islice(reversed(self.history), t.HUM_FRAMES)]
        faint = len(lately) == t.HUM_FRAMES and self.history[-1].level < t.HUM_LEVEL
        return faint and self._voice < t.VOICED_PROBABILITY and max(lately) < min(lately) * t.HUM_SWELL_RATIO

    def _probability(self, window: Samples, idle: bool) -> float:
        if idle and self._only_hums():
            self._silero.age = t.RESTART_FRAMES  # so that it restarts before it next runs
            return 0.0
        if self._silero.age * WINDOW >= t.RESTART_FRAMES * FRAME and self._voice < t.VOICED_PROBABILITY:
            lately = list(self.history)[-_WARM_UP * WINDOW // FRAME :]
            if all(frame.voice < t.VOICED_PROBABILITY for frame in lately):
                self._silero = _Silero(self._network, np.concatenate([frame.samples for frame in lately]))
        return self._silero.hear(window)
