"""Makes up for the room and the microphone: a Wiener filter, and the top that a telephone band lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import TAPER, WINDOW, Frame, band

Power = NDArray[np.float64]

_OVERLAP = WINDOW / FRAME / 2
_LAST_KEPT, _SURELY_LOST, _LOST = band(2500, 3400), band(4400, 7000), band(3750, 8000)
_NEIGHBOURS = np.array([1, 3, 4, 3, 1]) / 12
_HISS = np.random.default_rng(0).normal(size=(97, WINDOW // 2 + 1, 2)) @ np.array([1, 1j])


def mean_power(frames: Sequence[Frame]) -> Power:
    spectra = np.array([frame.spectrum for frame in frames])
    return np.asarray((np.abs(spectra) ** 2).mean(axis=0), np.float64) + 1e-12


def is_narrow(frames: Sequence[Frame]) -> bool:
    """Whether the sound has come through a telephone band, as a hands-free microphone's does."""
    power = mean_power(frames)
    return bool(power[_SURELY_LOST].mean() < power[_LAST_KEPT].mean() * t.NARROW**2)


class Cleaner:
    """Its output lags its input by 22 ms."""

    def __init__(self, noise: Power | None, lively: bool, narrow: bool) -> None:
        self._inside = t.CUT_IN_TALK if lively else t.CUT_IN_NOISE
        # The "s" of "stop" comes well before its vowel, and no word can be made out from so high a band.
        below = np.arange(WINDOW // 2 + 1)[:, None] < _LAST_KEPT.stop
        self._outside = np.where(below & lively, t.CUT_BESIDE_WORDS, self._inside).T
        self._noise = None if noise is None else np.convolve(noise, _NEIGHBOURS, "same")
        self._narrow = narrow
        self._speech = np.zeros(WINDOW // 2 + 1)
        self._output = np.zeros(WINDOW)
        self._count = 0

    def clean(self, frame: Frame, outside: bool) -> Samples:
        """`outside`: the frame lies beside the player's words, where others' words must not get in."""
        if self._noise is None and not self._narrow:
            return frame.samples
        spectrum = frame.spectrum * (1.0 if self._noise is None else self._gain(frame, self._noise, outside))
        self._count += 1
        if self._narrow:
            # The model has never met an empty band, and hears it as no speech at all.
            edge = np.sqrt((np.abs(spectrum[_LAST_KEPT]) ** 2).mean())
            spectrum[_LOST] += t.WIDENING * edge * _HISS[self._count % len(_HISS), _LOST]
        self._output = np.concatenate([self._output[FRAME:], np.zeros(FRAME)])
        self._output += np.fft.irfft(spectrum) * TAPER / _OVERLAP
        return self._output[:FRAME].astype(np.float32)

    def _gain(self, frame: Frame, noise: Power, outside: bool) -> Power:
        heard = np.convolve(np.abs(frame.spectrum) ** 2, _NEIGHBOURS, "same") / noise
        times, least = self._outside if outside else self._inside
        heard /= times
        speech = t.SMOOTHING * self._speech + (1 - t.SMOOTHING) * np.maximum(heard - 1, 0)
        gain: Power = np.maximum(speech / (1 + speech), least)
        self._speech = gain**2 * heard
        return gain
