"""Makes an utterance's sound ready for the recogniser: its level, a Wiener filter, and a telephone's top."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import TAPER, WINDOW, Frame, band

Power = NDArray[np.float64]

_BINS = WINDOW // 2 + 1
_OVERLAP = WINDOW / FRAME / 2
# A telephone keeps the first band and has nothing of the second. The third is filled in.
_PHONE_TOP, _ABOVE_PHONE, _FILLED = band(2500, 3400), band(4400, 7000), band(3750, 8000)
_NEIGHBOURS = np.array([1, 3, 4, 3, 1]) / 12  # smooths a spectrum across frequency
_HISS = np.random.default_rng(0).normal(size=(97, _BINS, 2)) @ np.array([1, 1j])
_SILENT_FRAME = Frame(np.zeros(FRAME, np.float32), np.zeros(_BINS, np.complex64), 0.0, 0.0, 0.0)


class Cleaner:
    """Holds the frames of one utterance until the turn ends, and gives them back cleaned."""

    def __init__(self, lead: Sequence[Frame], spoken: int, room: Sequence[Frame], amid_talk: bool) -> None:
        """The last `spoken` frames of `lead` are the voice's first. `room` is what to filter against."""
        self.frames = [_SILENT_FRAME] * (t.LEAD_IN_FRAMES - len(lead)) + list(lead)
        self.first = len(self.frames) - spoken
        self.peak = max(frame.level for frame in lead[-t.LAG_FRAMES :])
        self._room = room if len(room) >= t.LEAST_ROOM_FRAMES else []
        self.floor = median(frame.level for frame in self._room) if self._room else 0.0
        self._amid_talk = amid_talk
        self._outside = [at < self.first - t.MARGIN_FRAMES for at in range(len(self.frames))]
        self._treatment = False, False  # filtered, and filled in above a telephone band
        self._filter = _Filter(None, False, False)
        self._clean: list[Samples] = []
        self._gain = 1.0

    @property
    def narrow(self) -> bool:
        return is_narrow(self.frames[: self.first + t.SETTLE_FRAMES])

    @property
    def too_loud(self) -> bool:
        """Whether the voice has become far louder than it was when this pass began."""
        return self.peak * self._gain > t.TOO_LOUD_RATIO * t.BEST_LEVEL

    def add(self, frame: Frame, quiet: int) -> None:
        """`quiet` is how many frames have passed since the voice was last heard."""
        if not quiet:
            self.peak = max(self.peak, frame.level)
        if quiet <= t.KEPT_PAUSE_FRAMES:
            self.frames.append(frame)
            self._outside.append(quiet > t.MARGIN_FRAMES)

    def begin_pass(self, talked_over: bool) -> None:
        """Gain and filter are fixed for a pass of the recogniser, so that words keep their shape."""
        self._gain = min(t.BEST_LEVEL / self.peak, t.MOST_GAIN_RATIO)
        filtered = bool(self._room) and (talked_over or self.floor > self.peak * t.FILTER_RATIO)
        narrow = self.narrow
        if (filtered, narrow) != self._treatment:
            self._treatment, self._clean = (filtered, narrow), []
            self._filter = _Filter(_mean_power(self._room) if filtered else None, self._amid_talk, narrow)

    def sound(self, start: int) -> Samples:
        for at in range(len(self._clean), len(self.frames)):
            self._clean.append(self._filter.clean(self.frames[at], self._outside[at]))
        return np.concatenate(self._clean[start:]) * np.float32(self._gain)


def _mean_power(frames: Sequence[Frame]) -> Power:
    spectra = np.array([frame.spectrum for frame in frames])
    return np.asarray((np.abs(spectra) ** 2).mean(axis=0), np.float64) + 1e-12


def is_narrow(frames: Sequence[Frame]) -> bool:
    """Whether the sound has come through a telephone band, as a hands-free microphone's does."""
    power = _mean_power(frames)
    return bool(power[_ABOVE_PHONE].mean() < power[_PHONE_TOP].mean() * t.NARROW_RATIO**2)


class _Filter:
    """Cleans a frame at a time. Its output lags its input by 22 ms."""

    def __init__(self, noise: Power | None, amid_talk: bool, narrow: bool) -> None:
        self._inside = t.CUT_IN_TALK if amid_talk else t.CUT_IN_NOISE
        # High frequencies are spared the deepest cut, since the "s" of "stop" comes well before its vowel.
        below = np.arange(_BINS)[:, None] < _PHONE_TOP.stop
        self._outside = np.where(below & amid_talk, t.CUT_BESIDE_WORDS, self._inside).T
        self._noise = None if noise is None else np.convolve(noise, _NEIGHBOURS, "same")
        self._narrow = narrow
        self._speech = np.zeros(_BINS)
        self._output = np.zeros(WINDOW)
        self._count = 0

    def clean(self, frame: Frame, outside: bool) -> Samples:
        """`outside`: the frame lies beside the player's words, where others' words must not get in."""
        if self._noise is None and not self._narrow:
            return frame.samples
        spectrum = frame.spectrum * (1.0 if self._noise is None else self._gain(frame, self._noise, outside))
        self._count += 1
        if self._narrow:
            # The model was not trained on sound with an empty band, and takes it for no speech at all.
            edge = np.sqrt((np.abs(spectrum[_PHONE_TOP]) ** 2).mean())
            spectrum[_FILLED] += t.FILL_RATIO * edge * _HISS[self._count % len(_HISS), _FILLED]
        self._output = np.concatenate([self._output[FRAME:], np.zeros(FRAME)])
        self._output += np.fft.irfft(spectrum) * TAPER / _OVERLAP
        return self._output[:FRAME].astype(np.float32)

    def _gain(self, frame: Frame, noise: Power, outside: bool) -> Power:
        heard = np.convolve(np.abs(frame.spectrum) ** 2, _NEIGHBOURS, "same") / noise
        times, least = self._outside if outside else self._inside
        heard /= times
        speech = t.SMOOTHING_FRACTION * self._speech + (1 - t.SMOOTHING_FRACTION) * np.maximum(heard - 1, 0)
        gain: Power = np.maximum(speech / (1 + speech), least)
        self._speech = gain**2 * heard
        return gain
