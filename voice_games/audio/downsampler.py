"""From the device's rate to the recogniser's, as the sound comes."""

import numpy as np
import soxr

from voice_games.audio.samples import HEARING_RATE, Samples

CUTOFF_HERTZ = 7600
FILTER_S = 0.003


class Downsampler:
    """soxr's filtering modes hold sound back for up to 40 ms, a sixth of a whole turn's gap.

    So a short filter removes what would alias, and soxr only interpolates. That holds back 1.5 ms.
    """

    def __init__(self, rate: int) -> None:
        half = round(FILTER_S * rate / 2) if rate > HEARING_RATE else 0
        taps = np.sinc(np.arange(-half, half + 1) * 2 * CUTOFF_HERTZ / rate) * np.kaiser(2 * half + 1, 6)
        self._taps = (taps / taps.sum()).astype(np.float32)
        self._history = np.zeros(2 * half, np.float32)
        self._interpolator = soxr.ResampleStream(rate, HEARING_RATE, 1, quality="QQ")

    def __call__(self, samples: Samples) -> Samples:
        if not len(samples):
            return samples
        extended = np.concatenate((self._history, samples))
        self._history = extended[len(samples) :]
        if extended.any():
            samples = np.correlate(extended, self._taps)
        result: Samples = self._interpolator.resample_chunk(samples)
        return result
