"""Trimming, levelling and limiting, so that every piece of sound starts at once and sits with the rest."""

import numpy as np

from voice_games.audio.samples import Samples, frame_levels, peak, rms

# The loud part of speech, as a share of the ceiling. Its peaks are four or five times higher.
SPEECH_LEVEL = 0.21
FRAME_S = 0.005


def faded(samples: Samples, rate: int, in_s: float, out_s: float) -> Samples:
    """The samples with both ends ramped, so that neither clicks."""
    result = samples.copy()
    rise, fall = (min(len(result), round(seconds * rate)) for seconds in (in_s, out_s))
    result[:rise] *= np.linspace(0, 1, rise, dtype=np.float32)
    result[len(result) - fall :] *= np.linspace(1, 0, fall, dtype=np.float32)
    return result


def trimmed(samples: Samples, rate: int) -> Samples:
    """The samples without the near-silence at either end."""
    frame = round(FRAME_S * rate)
    levels = frame_levels(samples, frame)
    if not levels.any():
        return samples[:0]
    # Low enough to keep the "f" of "fish", and lower still for the end of a word, which dies away.
    first = np.flatnonzero(levels > 0.02 * levels.max())[0]
    last = np.flatnonzero(levels > 0.012 * levels.max())[-1]
    return faded(samples[first * frame : (last + 2) * frame], rate, 0.002, 0.008)


def levelled(samples: Samples, rate: int) -> Samples:
    """Speech at the usual loudness. Scaling by the peak would make loudness jump between sentences."""
    levels = frame_levels(samples, round(4 * FRAME_S * rate))
    if not levels.any():
        return samples
    loudness = rms(levels[levels > 0.1 * levels.max()])
    return limited(samples * np.float32(SPEECH_LEVEL / loudness), rate, 1.0)


def evened(samples: Samples, rate: int) -> Samples:
    """Speech with its soft syllables raised and its loud ones lowered."""
    frame = round(4 * FRAME_S * rate)
    levels = frame_levels(samples, frame)
    if not levels.any():
        return samples
    smooth = np.convolve(np.pad(levels, 1, mode="edge"), [0.25, 0.5, 0.25], "valid")
    gains = np.minimum((SPEECH_LEVEL / np.maximum(smooth, 1e-4)) ** 0.6, 2.5)
    centres = (np.arange(len(gains)) + 0.5) * frame
    return np.asarray(samples * np.interp(np.arange(len(samples)), centres, gains), np.float32)


def limited(samples: Samples, rate: int, ceiling: float) -> Samples:
    """The samples turned down, smoothly and only where needed, so that none passes the ceiling."""
    ceiling *= 0.98  # room for rounding, here and in the device
    if peak(samples) <= ceiling:
        return samples
    frame = round(FRAME_S * rate)
    padded = np.pad(np.abs(samples), (0, -len(samples) % frame))
    needed = ceiling / np.maximum(padded.reshape(-1, frame).max(axis=1), max(ceiling, 1e-9))
    # Each border takes the lower gain of the frames it joins, so the ramp across a frame is never too high.
    borders = np.minimum(np.append(needed[0], needed), np.append(needed, needed[-1]))
    gains = np.interp(np.arange(len(samples)), np.arange(len(borders)) * frame, borders)
    return np.asarray(samples * gains, np.float32)
