"""The few ingredients that every sound effect is made of."""

import numpy as np
import numpy.typing as npt

RATE = 24000
Wave = npt.NDArray[np.float64]

# Each overtone's frequency and strength, against the note's own.
PURE = ((1.0, 1.0),)
BELL = ((1.0, 1.0), (2.0, 0.35), (3.01, 0.12), (4.2, 0.05))
WOOD = ((1.0, 1.0), (3.9, 0.2))
MUSIC_BOX = ((1.0, 1.0), (2.0, 0.15), (5.4, 0.03))


def note(hertz: float, seconds: float, timbre: tuple[tuple[float, float], ...] = BELL) -> Wave:
    """A struck note. Its overtones die first."""
    time_s = _times(seconds)
    wave = np.zeros(len(time_s))
    for ratio, strength in timbre:
        if hertz * ratio < RATE * 0.45:
            dying = np.exp(-(ratio - 1) * 2 * time_s / seconds)
            wave += strength * dying * np.sin(2 * np.pi * hertz * ratio * time_s)
    return wave * _struck(seconds)


def glide(from_hertz: float, to_hertz: float, seconds: float) -> Wave:
    hertz = np.geomspace(from_hertz, to_hertz, len(_times(seconds)))
    return np.asarray(np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * _struck(seconds, decay=2.0))


def rustle(hertz: float, seconds: float, octaves: float = 0.8, decay: float = 4.0, seed: int = 0) -> Wave:
    """A burst of noise around one frequency."""
    count = len(_times(seconds))
    distance = np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1) / hertz) / octaves
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count)) * np.exp(-(distance**2))
    wave = np.fft.irfft(spectrum, count)
    return np.asarray(wave / np.abs(wave).max() * _struck(seconds, decay))


def mix(*parts: tuple[float, Wave]) -> Wave:
    """Waves laid over each other, each from its own start in seconds."""
    placed = [(round(start_s * RATE), wave) for start_s, wave in parts]
    total = np.zeros(max(start + len(wave) for start, wave in placed))
    for start, wave in placed:
        total[start : start + len(wave)] += wave
    return total


def series(step_s: float, *waves: Wave) -> Wave:
    return mix(*((index * step_s, wave) for index, wave in enumerate(waves)))


def _times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def _struck(seconds: float, decay: float = 3.5) -> Wave:
    """A quick rise and a long fall, from and to zero."""
    time_s = _times(seconds)
    rise = np.minimum(1, time_s / 0.003)
    end = np.minimum(1, (seconds - time_s) / (0.2 * seconds))
    return np.asarray(rise * end * np.exp(-decay * time_s / seconds))
