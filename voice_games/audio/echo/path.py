"""Comparing what was heard with what was played: is there an echo, how late is it, and how loud?"""

from dataclasses import dataclass

import numpy as np

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, frame_levels

# Bluetooth in a car can be a whole second late.
LONGEST_DELAY = round(1.2 * HEARING_RATE)
# How far a peak must stand above the other delays, in standard deviations. Chance reaches about 6.
_CLEAR_PEAK = 9.0
_TINY_SLIP = 10  # samples
_LEAST_LIKENESS = 0.22  # a lone word against a lone word can make a clear peak too


@dataclass(frozen=True)
class EchoPath:
    delay: int  # in samples
    gain: float
    likeness: float = 1.0  # of the sound in which it was found


def find_path(heard: Samples, played: Samples) -> EchoPath | None:
    """Both end at the same instant, and `played` begins `LONGEST_DELAY` earlier."""
    if not heard.any() or not played.any():
        return None
    # Cut edges would line up with each other, and look like an echo.
    cross, size = _cross_spectrum(_tapered(heard), _tapered(played))
    strength = np.abs(cross)
    # With every frequency given the same weight, the peak is sharp whatever the voice's pitch.
    match = np.abs(np.fft.irfft(cross / (strength + 1e-4 * strength.mean() + 1e-20), size))
    start = int(match[: LONGEST_DELAY + 1].argmax())
    # Measured nearby, because delays at which nothing was being played have no spread at all.
    nearby = match[max(0, start - 2000) : min(start + 2000, LONGEST_DELAY + 1)]
    if match[start] <= _CLEAR_PEAK * np.median(nearby) / 0.6745:
        return None
    source = played[start : start + len(heard)]
    if (alike := likeness(heard, source)) < _LEAST_LIKENESS:
        return None
    sent, received = frame_levels(source, FRAME), frame_levels(heard, FRAME)
    loud = sent > 0.4 * sent.max()
    if loud.sum() < 8 or np.median(received[loud]) < 1e-5:
        return None
    return EchoPath(LONGEST_DELAY - start, float(np.median(received[loud] / sent[loud])), alike)


def find_slip(heard: Samples, expected: Samples, most: int) -> float | None:
    """How many samples later than expected the echo now comes, if it has clearly slipped.

    `heard` is `most` shorter than `expected` at each end.
    """
    heard, expected, fine = np.diff(heard), np.diff(expected), 8
    cross, size = _cross_spectrum(heard, expected)
    match = fine * np.fft.irfft(cross, fine * size)[: 2 * most * fine + 1]
    energy = np.cumsum(np.append(0.0, expected.astype(float) ** 2))
    energy = np.repeat(energy[len(heard) :] - energy[: -len(heard)], fine)[: len(match)]
    # What subtraction would leave at each slip. Shape alone is not enough: a child's vowel can match it.
    left = np.dot(heard, heard) + energy - 2 * match
    best = int(left.argmin())
    slip = most - best / fine
    # So few slips are tiny that one is seldom matched by chance, and it can be believed under a voice.
    share = 0.8 if 0.25 < abs(slip) < _TINY_SLIP else 0.3
    clear = left[best] < share * min(np.dot(heard, heard), left[most * fine])
    return slip if clear and fine < best < len(left) - fine else None


def likeness(heard: Samples, played: Samples) -> float:
    """How nearly `heard` is a copy of some stretch of `played`, from 0 to 1."""
    # Differences weaken the low harmonics, which any two voices of one pitch have in common.
    heard, played = np.diff(heard), np.diff(played)
    if not heard.any() or not played.any():
        return 0.0
    cross, size = _cross_spectrum(heard, played)
    match = np.abs(np.fft.irfft(cross, size))[: len(played) - len(heard) + 1]
    # Only the instants at which something was let through count.
    cross, size = _cross_spectrum((heard != 0).astype(np.float32), played**2)
    energy = np.fft.irfft(cross, size)[: len(match)]
    energy = np.maximum(energy, 1e-3 * np.dot(played, played))
    return float((match / np.sqrt(energy * np.dot(heard, heard))).max())


def _cross_spectrum(short: Samples, long: Samples) -> tuple[np.ndarray, int]:
    size = 1 << len(long).bit_length()
    return np.fft.rfft(long, size) * np.fft.rfft(short, size).conj(), size


def _tapered(samples: Samples) -> Samples:
    ramp = np.linspace(0, 1, FRAME, dtype=np.float32)
    return np.concatenate((samples[:FRAME] * ramp, samples[FRAME:-FRAME], samples[-FRAME:] * ramp[::-1]))
