"""A frame's power in a few frequency bands, and turning each band down."""

import numpy as np

from voice_games.audio.samples import FRAME, Samples

# In bins of 50 Hz. Below the first there is only rumble.
_EDGES = np.array([3, 6, 9, 12, 15, 18, 22, 26, 31, 37, 44, 52, 62, 74, 88, 106, 128, 156])
BANDS = len(_EDGES) - 1
_WINDOW = np.sqrt(np.hanning(2 * FRAME + 1)[:-1]).astype(np.float32)
_BINS = np.arange(FRAME + 1)
# Scaled so that the bands add up to the mean square of the samples.
_GATHER = ((_BINS[:, None] >= _EDGES[:-1]) & (_BINS[:, None] < _EDGES[1:])) / FRAME**2
_SPREAD = np.array([np.interp(_BINS, (_EDGES[1:] + _EDGES[:-1] - 1) / 2, one) for one in np.eye(BANDS)])


def spectra(windows: np.ndarray) -> np.ndarray:
    """Of two frames of sound, or of each row of such windows."""
    return np.fft.rfft(windows * _WINDOW)


def powers(spectrum: np.ndarray) -> np.ndarray:
    in_bands: np.ndarray = (spectrum.real**2 + spectrum.imag**2) @ _GATHER
    return in_bands


def in_phase(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The power that two spectra share, in each band. It is negative where one is the other upside down."""
    in_bands: np.ndarray = (first * second.conj()).real @ _GATHER
    return in_bands


def spectrogram(samples: Samples) -> np.ndarray:
    """Band powers for each frame but the first."""
    return powers(spectra(np.lib.stride_tricks.sliding_window_view(samples, 2 * FRAME)[::FRAME]))


class Equaliser:
    """Puts spectra back together as sound, one frame late."""

    def __init__(self) -> None:
        self._overlap = np.zeros(FRAME)

    def __call__(self, spectrum: np.ndarray, gains: np.ndarray) -> Samples:
        window = np.fft.irfft(spectrum * (gains @ _SPREAD)) * _WINDOW
        frame, self._overlap = self._overlap + window[:FRAME], window[FRAME:]
        return frame.astype(np.float32)
