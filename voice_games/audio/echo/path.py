"""Comparing what was heard with what was played: is there an echo, how late is it, and how loud?"""

from dataclasses import dataclass

import numpy as np

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples

# Bluetooth in a car can be a whole second late.
LONGEST_DELAY = round(1.2 * HEARING_RATE)
DELAY_FRAMES = LONGEST_DELAY // FRAME  # the same, in frames
_TINY_SLIP = 10  # samples
_FAINTEST_CHANGE = 3e-3  # of a band's mean power; below it there is only hiss and reverberation


@dataclass(frozen=True)
class EchoPath:
    delay: int  # in samples
    gain: float


def envelope_match(heard: np.ndarray, played: np.ndarray) -> np.ndarray:
    """For each delay in frames, how alike two spectrograms rise and fall, from -1 to 1.

    They end at the same instant, and `played` begins earlier by the longest delay. Unlike the waveform,
    this survives distortion, reverberation and a noise suppressor.
    """
    heard, played = _changes(heard), _changes(played)
    stretches = np.lib.stride_tricks.sliding_window_view(played, len(heard), axis=0)
    energy = np.convolve((played**2).sum(axis=1), np.ones(len(heard)), "valid")
    match: np.ndarray = np.einsum("dbt,tb->d", stretches, heard) / np.sqrt(energy * (heard**2).sum() + 1e-9)
    return match[::-1]


def gain_between(heard: np.ndarray, played: np.ndarray) -> float:
    """From two spectrograms that are in step. It is 0 if there is too little to go on."""
    sent, received = played.sum(axis=1), heard.sum(axis=1)
    loud = sent > 0.1 * sent.max()
    return float(np.median(received[loud] / sent[loud]) ** 0.5) if loud.sum() >= 8 else 0.0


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


def waveform_match(heard: Samples, played: Samples) -> float:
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


def _changes(powers: np.ndarray) -> np.ndarray:
    levels = np.log(powers + _FAINTEST_CHANGE * powers.mean(axis=0) + 1e-12)
    levels = levels[1:] + levels[:-1]
    changes: np.ndarray = levels[3:] - levels[:-3]
    return changes
