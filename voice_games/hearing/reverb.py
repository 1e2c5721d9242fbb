"""Takes late echoes out of a whole utterance, by weighted prediction error (Nakatani and others, 2010).

Whatever in a band can be predicted from its own past is echo. Subtracting that leaves none of the artefacts
that a gain for each band would, and those cost the recognisers as much as the echoes do.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_games.audio.samples import Samples

_STEP, _STEPS_TO_A_WINDOW = 128, 4
_WINDOW = _STEP * _STEPS_TO_A_WINDOW
_TAPER = np.sqrt(np.hanning(_WINDOW + 1)[:-1] * 2 / _STEPS_TO_A_WINDOW).astype(np.float32)
_BANDS = 129  # up to 4 kHz; higher echoes die quickly
_NEAREST, _PAST = 3, 24  # in steps: anything nearer is the voice itself
_ROUNDS = 2
_DAMPING = 1e-3  # keeps a silent band, or a short utterance, from being fitted exactly


def without_echoes(samples: Samples) -> Samples:
    spectra = np.fft.rfft(sliding_window_view(np.pad(samples, _WINDOW), _WINDOW)[::_STEP] * _TAPER).T
    heard = voice = spectra[:_BANDS]
    delayed = np.pad(heard, ((0, 0), (_NEAREST + _PAST - 1, 0)))[:, :-_NEAREST]
    past = sliding_window_view(delayed, _PAST, axis=1).copy()
    for _ in range(_ROUNDS):
        # The gaps count for most, since there the echo is heard alone.
        power = abs(voice) ** 2
        power = np.maximum(power, _DAMPING * power.mean(axis=1, keepdims=True)) + 1e-12
        weighted = (past / power[:, :, None]).conj().transpose(0, 2, 1)
        products = weighted @ past
        damping = _DAMPING * np.trace(products, axis1=1, axis2=2) / _PAST + 1e-9
        products += np.eye(_PAST, dtype=np.float32) * damping[:, None, None]
        voice = heard - (past @ np.linalg.solve(products, weighted @ heard[:, :, None]))[:, :, 0]
    spectra[:_BANDS] = voice
    parts = (np.fft.irfft(spectra.T) * _TAPER).reshape(-1, _STEPS_TO_A_WINDOW, _STEP)
    sound = sum(np.roll(parts[:, at], at, axis=0) for at in range(_STEPS_TO_A_WINDOW))
    return np.asarray(sound, np.float32).ravel()[_WINDOW : _WINDOW + len(samples)]
