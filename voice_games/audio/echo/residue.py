"""Predicts how much echo subtraction leaves in each band, so that anything more can be called a voice.

A real loudspeaker distorts, a room reverberates past the filter, and a microphone may have a gain control.
None of that can be subtracted, but its power follows what was played. So each band's power is learnt as a
weighted sum of a few such causes.
"""

from collections import deque

import numpy as np

from voice_games.audio.echo.bands import BANDS
from voice_games.audio.echo.subtractor import PARTITIONS

_DECAYS = np.array([[0.7], [0.9], [0.97]])  # of power in a frame: 60 dB in 0.4, 1.3 and 4.5 s
# The causes, with a first guess at each one's weight as a share of the echo.
_FIRST_GUESS = np.array(
    [
        [0.1],  # the filter's estimate
        [0.1],  # what was played
        [0.1],  # that, dying away at each rate
        [0.05],
        [0.01],
        [0.002],  # distortion: the whole of it, spilt into every band
        [0.002],  # the same, of only its peaks
        [0.02],  # reverberation that is too late for the filter
        [0.05],  # an echo that comes before the main one
    ]
)
_LEAST, _MOST = 3e-4, 30.0  # of the first guess
_FIRST_RATE, _SETTLED_RATE, _SETTLING = 0.3, 0.05, 100
_UNDER_A_VOICE = 0.1  # of the rate
_MOST_EXCESS = 4.0  # so that one word cannot pass for echo


class Residue:
    def __init__(self, gain: float) -> None:
        self._gain = gain**2
        self._weights = np.repeat(_FIRST_GUESS, BANDS, axis=1)
        self._causes = np.zeros_like(self._weights)
        self._parts = np.zeros_like(self._weights)
        self._late_echo = deque([np.zeros(BANDS)], maxlen=PARTITIONS - 5)
        self._loudest = 1e-9
        self._frames = 0

    def predict(self, estimate: np.ndarray, played: np.ndarray, coming: np.ndarray) -> np.ndarray:
        """From the powers of the filter's estimate, of what was played one delay ago, and a little since."""
        causes, echo = self._causes, self._gain * played
        whole = float(echo.sum())
        self._loudest = max(0.9995 * self._loudest, whole)
        causes[0] = np.maximum(estimate, 0.5 * causes[0])
        causes[1] = echo
        causes[2:5] += (1 - _DECAYS) * (echo - causes[2:5])
        causes[5] = max(whole, 0.8 * causes[5, 0])
        causes[6] = max(whole**2 / self._loudest, 0.7 * causes[6, 0])
        self._late_echo.append(causes[3].copy())
        causes[7] = self._late_echo[0]
        causes[8] = np.maximum(self._gain * coming, 0.6 * causes[8])
        self._parts = self._weights * causes
        predicted: np.ndarray = self._parts.sum(axis=0)
        return predicted

    def learn(self, found: np.ndarray, expected: np.ndarray, under_a_voice: bool) -> None:
        """Each weight moves by its share of the error. `expected` is the last prediction, with the noise."""
        self._frames += bool(self._causes[1].any())
        rate = max(_SETTLED_RATE, _FIRST_RATE / (1 + self._frames / _SETTLING))
        excess = np.minimum(found / expected - 1, _MOST_EXCESS)
        if under_a_voice:
            rate *= _UNDER_A_VOICE
        self._weights *= np.exp(self._parts * (rate * excess / expected))
        self._weights = np.minimum(np.maximum(self._weights, _LEAST * _FIRST_GUESS), _MOST * _FIRST_GUESS)
