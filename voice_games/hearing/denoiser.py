"""A Wiener filter against steady noise, whose spectrum is taken from the moments before an utterance."""

from collections.abc import Sequence

import numpy as np

from voice_games.hearing.detector import FRAME, Frame
from voice_games.hearing.recogniser import Samples

_SIZE = 512
_TAPER = np.sqrt(np.hanning(_SIZE + 1)[:_SIZE])
_OVERLAP = _SIZE / FRAME / 2
_LEAST_GAIN = 0.2  # deeper cuts leave artefacts that harm the recogniser more than the noise did
_SMOOTHING = 0.9
_LEAST_BACKGROUND = 20  # frames


class Denoiser:
    """Its output lags its input by 22 ms."""

    def __init__(self, background: Sequence[Frame]) -> None:
        sound = np.concatenate([frame.samples for frame in background])
        windows = np.lib.stride_tricks.sliding_window_view(sound, _SIZE)[::FRAME]
        power = np.abs(np.fft.rfft(windows * _TAPER)) ** 2
        # A clatter or a word among the background is not steady, and must not be subtracted.
        totals = power.sum(axis=1)
        self._noise = power[totals <= 4 * np.quantile(totals, 0.25)].mean(axis=0) + 1e-12
        self._speech = np.zeros_like(self._noise)
        self._input = np.zeros(_SIZE)
        self._output = np.zeros(_SIZE)

    @classmethod
    def after(cls, background: Sequence[Frame]) -> "Denoiser | None":
        return cls(background) if len(background) >= _LEAST_BACKGROUND else None

    def clean(self, frame: Samples) -> Samples:
        self._input = np.concatenate([self._input[FRAME:], frame])
        spectrum = np.fft.rfft(self._input * _TAPER)
        heard = np.abs(spectrum) ** 2 / self._noise
        speech = _SMOOTHING * self._speech + (1 - _SMOOTHING) * np.maximum(heard - 1, 0)
        gain = np.maximum(speech / (1 + speech), _LEAST_GAIN)
        self._speech = gain**2 * heard
        self._output = np.concatenate([self._output[FRAME:], np.zeros(FRAME)])
        self._output += np.fft.irfft(spectrum * gain) * _TAPER / _OVERLAP
        return self._output[:FRAME].astype(np.float32)
