"""Subtracts the echo, and leaves a voice that speaks over it whole.

WebRTC's canceller has such a filter inside, but gives out only what its suppressor leaves, and that
mangles a word spoken over the host. This is a partitioned frequency-domain Kalman filter.
"""

import numpy as np

from voice_games.audio.echo import FRAME
from voice_games.audio.samples import Samples

PARTITIONS = 28  # frames of reverberation that are followed
_CHANGE = 2e-4  # how much of the path is expected to change in a frame


class Subtractor:
    """The played sound must come already delayed, so that the echo's start falls in the first partition."""

    def __init__(self, gain: float) -> None:
        shape = (PARTITIONS, FRAME + 1)
        self._played = np.zeros(shape, np.complex64)
        self._power = np.zeros(shape, np.float32)
        self._path = np.zeros(shape, np.complex64)
        likely = np.append(1.0, 0.1 * 0.7 ** np.arange(PARTITIONS - 1)) * gain**2
        self._doubt = np.repeat(likely[:, None], FRAME + 1, axis=1).astype(np.float32)
        self._least_doubt = self._doubt * np.float32(1e-2)
        self._other_sound = np.zeros(FRAME + 1, np.float32)
        self._window = np.zeros(2 * FRAME, np.float32)
        self._error = np.zeros(2 * FRAME, np.float32)

    def __call__(self, heard: Samples, played: Samples) -> Samples:
        self._window = np.concatenate((self._window[FRAME:], played))
        self._played[1:], self._power[1:] = self._played[:-1], self._power[:-1]
        self._played[0] = np.fft.rfft(self._window)
        self._power[0] = np.abs(self._played[0]) ** 2
        echo = np.fft.irfft((self._path * self._played).sum(axis=0))[FRAME:]
        rest: Samples = (heard - echo).astype(np.float32)
        self._learn(rest)
        return rest

    def _learn(self, rest: Samples) -> None:
        self._error[FRAME:] = rest
        error = np.fft.rfft(self._error)
        # The louder everything else is, the less is learned: a child's voice does not spoil the filter.
        self._other_sound = 0.5 * self._other_sound + 0.5 * np.abs(error) ** 2
        unexplained = self._doubt * self._power
        step = self._doubt / (unexplained.sum(axis=0) + 2 * self._other_sound + 1e-7)
        correction = np.fft.irfft(step * error * self._played.conj())
        correction[:, FRAME:] = 0
        self._path += np.fft.rfft(correction)
        self._doubt *= 1 - _CHANGE - 0.25 * step * self._power
        self._doubt += _CHANGE * (np.abs(self._path) ** 2 + self._least_doubt)
