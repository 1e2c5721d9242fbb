"""Sound as plain arrays: mono float32, full scale at 1.0."""

import numpy as np
import numpy.typing as npt

Samples = npt.NDArray[np.float32]

HEARING_RATE = 16000
FRAME = HEARING_RATE // 100  # all listening is done in frames of 10 ms


def silence(seconds: float, rate: int) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def joined(pieces: list[Samples]) -> Samples:
    return np.concatenate(pieces) if pieces else np.zeros(0, np.float32)


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.dot(samples, samples) / len(samples))) if len(samples) else 0.0


def peak(samples: Samples) -> float:
    return float(np.abs(samples).max(initial=0.0))


def decibels(ratio: float) -> float:
    """An amplitude ratio in decibels, with digital silence at -120."""
    return float(20 * np.log10(max(ratio, 1e-6)))


def frame_levels(samples: Samples, frame: int) -> Samples:
    """The RMS of each whole frame."""
    frames = samples[: len(samples) // frame * frame].reshape(-1, frame)
    levels: Samples = np.sqrt((frames**2).mean(axis=1))
    return levels


def resampled(samples: Samples, rate: float, new_rate: float) -> Samples:
    if rate == new_rate or not len(samples):
        return samples
    import soxr

    result: Samples = soxr.resample(samples, rate, new_rate)
    return result
