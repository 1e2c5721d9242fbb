"""Subtracts the echo, and leaves a voice that speaks over it whole.

WebRTC's canceller has such a filter inside, but gives out only what its suppressor leaves, and that
mangles a word spoken over the host. This is a partitioned frequency-domain Kalman filter.
"""

import numpy as np

from voice_games.audio.samples import FRAME, Samples

EARLY = 4 * FRAME  # the echo's delay is that of its loudest part, which need not be its first
PARTITIONS = 32  # frames of reverberation that are followed
MEMORY = (PARTITIONS + 1) * FRAME
_CHANGE = 4e-4  # how much of the path is expected to change in a frame
_RADIANS = np.linspace(0, np.pi, FRAME + 1, dtype=np.float32)  # a sample's delay, at each frequency
_FASTEST_DRIFT = 300e-6 * FRAME
_FIRST_RATE, _SETTLED_RATE, _SETTLING = 2e-3, 1e-4, 250


class Subtractor:
    """The played sound must come already delayed, by `EARLY` less than the echo is."""

    def __init__(self, gain: float, drift: float = 0.0) -> None:
        # A USB microphone has its own clock, so the echo slides by this many samples a frame.
        self.drift = drift
        self._followed = 0  # frames in which there was an echo to measure that by
        shape = (PARTITIONS, FRAME + 1)
        self._played = np.zeros(shape, np.complex64)
        self._power = np.zeros(shape, np.float32)
        self._path: np.ndarray = np.zeros(shape, np.complex64)
        likely = np.append([0.02, 0.02, 0.1, 0.7, 0.7], 0.2 * 0.85 ** np.arange(PARTITIONS - 5)) * gain**2
        self._variance = np.repeat(likely[:, None], FRAME + 1, axis=1).astype(np.float32)
        self._least_variance = self._variance * np.float32(1e-2)
        self._other_sound = np.zeros(FRAME + 1, np.float32)
        self._window = np.zeros(2 * FRAME, np.float32)
        self._latest = np.zeros((2, 2 * FRAME), np.float32)

    def __call__(self, heard: Samples, played: Samples) -> Samples:
        self._add_played(played)
        echo = np.fft.irfft((self._path * self._played).sum(axis=0))[FRAME:]
        rest: Samples = (heard - echo).astype(np.float32)
        self._learn(echo, rest)
        return rest

    def realign(self, played: Samples, fraction: float) -> None:
        """Keep what was learned for a new delay, given `MEMORY` samples at it and any odd fraction."""
        for start in range(0, len(played), FRAME):
            self._add_played(played[start : start + FRAME])
        self._path = self._path * np.exp(-1j * _RADIANS * fraction)

    def _add_played(self, played: Samples) -> None:
        self._window = np.concatenate((self._window[FRAME:], played))
        self._played[1:], self._power[1:] = self._played[:-1], self._power[:-1]
        self._played[0] = np.fft.rfft(self._window)
        self._power[0] = np.abs(self._played[0]) ** 2

    def _learn(self, echo: np.ndarray, rest: Samples) -> None:
        self._latest[:, FRAME:] = echo, rest
        expected, error = np.fft.rfft(self._latest)
        # The louder everything else is, the less is learned: a child's voice does not spoil the filter.
        self._other_sound = 0.7 * self._other_sound + 0.3 * np.abs(error) ** 2
        unexplained = self._variance * self._power
        step = self._variance / (unexplained.sum(axis=0) + self._other_sound + 1e-7)
        slide = np.exp(-1j * _RADIANS * self._slide(expected, error))
        response = np.fft.irfft((self._path + step * error * self._played.conj()) * slide)
        # What has slid past the edge of one partition belongs to its neighbour.
        response[1:, :4] += response[:-1, FRAME : FRAME + 4]
        response[:-1, FRAME - 4 : FRAME] += response[1:, -4:]
        response[:, FRAME:] = 0
        self._path = np.fft.rfft(response)
        self._variance *= 1 - _CHANGE - 0.15 * step * self._power
        self._variance += _CHANGE * (np.abs(self._path) ** 2 + self._least_variance)

    def _slide(self, expected: np.ndarray, error: np.ndarray) -> float:
        """How much later the echo will be in the next frame: a phase-locked loop on what was left."""
        slope = _RADIANS * expected
        weight = 1 / (self._other_sound + 1e-5)
        evidence = float((weight * np.abs(slope) ** 2).sum())
        late = -float((weight * (error * slope.conj()).imag).sum()) / (evidence + 100)
        # Clocks hardly change their pace, so once it is known, a voice over the echo must not upset it.
        self._followed += evidence > 100
        rate = max(_SETTLED_RATE, _FIRST_RATE / (1 + (self._followed / _SETTLING) ** 2))
        self.drift = min(_FASTEST_DRIFT, max(-_FASTEST_DRIFT, self.drift + rate * late))
        return self.drift + 0.1 * late
