"""The few ingredients that every sound effect is made of."""

from collections.abc import Callable, Sequence

import numpy as np
import numpy.typing as npt

RATE = 24000
Wave = npt.NDArray[np.float64]

# Each overtone's frequency and strength, against the note's own.
Timbre = tuple[tuple[float, float], ...]
PURE = ((1.0, 1.0),)
BELL = ((1.0, 1.0), (2.0, 0.35), (3.01, 0.12), (4.2, 0.05))
WOOD = ((1.0, 1.0), (3.9, 0.2))
MUSIC_BOX = ((1.0, 1.0), (2.0, 0.15), (5.4, 0.03))
HARP = ((1.0, 1.0), (2.0, 0.4), (3.0, 0.2), (4.0, 0.08))
FLUTE = ((1.0, 1.0), (2.0, 0.08), (3.0, 0.1))


def note(hertz: float, seconds: float, timbre: Timbre = BELL) -> Wave:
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
    wave = hiss(hertz, seconds, octaves, seed)
    return np.asarray(wave / np.abs(wave).max() * _struck(seconds, decay))


def hiss(hertz: float, seconds: float, octaves: float = 0.8, seed: int = 0) -> Wave:
    """Steady noise around one frequency, with an RMS of one."""
    count = len(_times(seconds))
    distance = np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1) / hertz) / octaves
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count)) * np.exp(-(distance**2))
    wave = np.fft.irfft(spectrum, count)
    return np.asarray(wave / wave.std())


def breath(hertz: float, seconds: float, octaves: float = 0.8, seed: int = 0) -> Wave:
    """Noise that swells and dies away."""
    return 0.3 * hiss(hertz, seconds, octaves, seed) * _swelling(seconds)


def call(
    seconds: float,
    pitch: Sequence[float],
    mouth: Sequence[float],
    flutter: tuple[float, float] = (0, 0),
    rough: float = 0.0,
) -> Wave:
    """An animal's voice. `pitch`, and `mouth`, its loudest frequency, each slide through a list of hertz.

    `flutter` is the rate and depth of a shake, as in a bleat. `rough` unsteadies the pitch, as in a growl.
    """
    time_s = _times(seconds)
    shake = flutter[1] * (1 - np.cos(2 * np.pi * flutter[0] * time_s)) / 2
    hertz = _through(pitch, time_s) * (1 - 0.06 * shake + rough * hiss(50, seconds, 1.5))
    loudest, phase = _through(mouth, time_s), 2 * np.pi * np.cumsum(hertz) / RATE
    wave = np.zeros(len(time_s))
    for overtone in range(1, min(40, int(0.3 * RATE / max(pitch))) + 1):
        distance = np.log2(overtone * hertz / loudest)
        strength = np.exp(-((distance / 0.55) ** 2)) + 0.25 * np.exp(-(((distance - 1.3) / 0.35) ** 2))
        # Out of step, so that the overtones do not pile up into a click each cycle.
        wave += (strength + 0.25 / overtone**2) * np.sin(overtone * phase + 0.4 * overtone**2)
    return np.asarray(wave / np.abs(wave).max() * (1 - shake) * _swelling(seconds))


def mix(*parts: tuple[float, Wave]) -> Wave:
    """Waves laid over each other, each from its own start in seconds."""
    placed = [(round(start_s * RATE), wave) for start_s, wave in parts]
    total = np.zeros(max(start + len(wave) for start, wave in placed))
    for start, wave in placed:
        total[start : start + len(wave)] += wave
    return total


def series(step_s: float, *waves: Wave) -> Wave:
    return mix(*((index * step_s, wave) for index, wave in enumerate(waves)))


def at(starts_s: Sequence[float], make: Callable[[int], Wave]) -> Wave:
    """A wave at each of these times. `make` is given its number, counting from 0."""
    return mix(*((start_s, make(index)) for index, start_s in enumerate(starts_s)))


def every(step_s: float, count: int, make: Callable[[int], Wave]) -> Wave:
    return series(step_s, *map(make, range(count)))


def _times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def _struck(seconds: float, decay: float = 3.5) -> Wave:
    """A quick rise and a long fall, from and to zero."""
    time_s = _times(seconds)
    rise = np.minimum(1, time_s / 0.003)
    end = np.minimum(1, (seconds - time_s) / (0.2 * seconds))
    return np.asarray(rise * end * np.exp(-decay * time_s / seconds))


def _swelling(seconds: float) -> Wave:
    share = _times(seconds) / seconds
    return np.asarray(np.sin(np.pi * share**0.55))


def _through(points: Sequence[float], time_s: Wave) -> Wave:
    return np.asarray(np.exp(np.interp(time_s, np.linspace(0, time_s[-1], len(points)), np.log(points))))
