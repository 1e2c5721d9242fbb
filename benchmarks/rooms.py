"""Rooms for fitting, since few measured ones can be spared for that."""

import numpy as np

from voice_games.audio.samples import HEARING_RATE


def made_up_room(random):
    """The direct sound, a few early echoes, and a tail whose high notes die first."""
    time = np.arange(12000) / HEARING_RATE
    noise, seconds = random.normal(size=len(time)), random.uniform(0.15, 0.95)
    low = np.convolve(noise, np.hanning(width := random.integers(4, 16)) * 2 / (width - 1), "same")
    tail = low * 10 ** (-3 * time / seconds / random.uniform(0.9, 1.3))
    tail += (noise - low) * 10 ** (-3 * time / seconds / random.uniform(0.55, 1))
    tail *= 1 - np.exp(-time / random.uniform(0.002, 0.03))
    tail[random.integers(20, 800, 12)] += random.normal(0, 5, 12)
    tail *= 10 ** (random.uniform(-8, 14) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)
