"""Every sound, by its name in a wording. None is held or wails, like a horn or a siren: they play in cars."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from voice_games.audio.samples import Samples
from voice_games.voice import bedtime, noises, tunes
from voice_games.voice.instruments import (
    BELL,
    MUSIC_BOX,
    PURE,
    WOOD,
    Timbre,
    Wave,
    every,
    glide,
    mix,
    note,
    rustle,
    series,
)
from voice_games.voice.instruments import RATE as RATE
from voice_games.voice.shaping import faded

# One pentatonic scale, so that sounds which follow each other are in tune.
C4, D4, E4, G4, A4 = 261.6, 293.7, 329.6, 392.0, 440.0
C5, D5, E5, G5, A5 = (2 * hertz for hertz in (C4, D4, E4, G4, A4))
C6, D6, E6, G6, A6 = (4 * hertz for hertz in (C4, D4, E4, G4, A4))

CALM_PEAK = 0.25


def _notes(step_s: float, seconds: float, timbre: Timbre, *pitches: float) -> Wave:
    return series(step_s, *(note(hertz, seconds, timbre) for hertz in pitches))


def _rattle() -> Wave:
    def bounce(hertz: int) -> Wave:
        return note(hertz, 0.05, WOOD) + 0.7 * rustle(2500, 0.05, decay=8, seed=hertz)

    pitches = {0: 900, 0.05: 1250, 0.11: 1050, 0.16: 1400, 0.24: 950, 0.3: 1200, 0.34: 1100}
    return mix(*((start_s, (1 - start_s) * bounce(hertz)) for start_s, hertz in pitches.items()))


def _scoop(seed: int) -> Wave:
    return mix((0, 0.6 * glide(170, 90, 0.08)), (0, rustle(1100, 0.17, octaves=1.4, decay=2.5, seed=seed)))


def _footstep(hertz: float) -> Wave:
    return mix((0, note(hertz, 0.09, WOOD)), (0, 0.4 * rustle(700, 0.05)))


def _tweet() -> Wave:
    return series(0.1, glide(2300, 3300, 0.07), glide(2500, 3500, 0.07), glide(3400, 2500, 0.1))


def _fanfare() -> Wave:
    run = _notes(0.11, 0.3, BELL, C5, E5, G5, C6, G5)
    return mix((0, run), *((0.58, 0.6 * note(hertz, 0.6)) for hertz in (E5, G5, C6)))


# Each sound's peak, as a share of the volume, and how it is made.
_RECIPES: dict[str, tuple[float, Callable[[], Wave]]] = {
    "rattle": (0.6, _rattle),
    "dig": (0.55, lambda: series(0.2, _scoop(1), _scoop(2))),
    "chime": (0.55, lambda: series(0.09, note(G5, 0.35), note(C6, 0.42))),
    # Pure, faint and above a child's pitch, so that an answer can be heard through it.
    "cue": (0.12, lambda: note(E6, 0.07, PURE)),
    "miss": (0.35, lambda: series(0.14, note(A4, 0.2, WOOD), note(G4, 0.26, WOOD))),
    "fanfare": (0.65, _fanfare),
    "lullaby": (0.25, lambda: _notes(0.3, 0.7, MUSIC_BOX, G5, E5, D5, C5)),
    "hop": (0.45, lambda: series(0.11, glide(330, 620, 0.1), glide(400, 790, 0.12))),
    "tweet": (0.3, _tweet),
    "creep": (0.45, lambda: _notes(0.16, 0.13, WOOD, A4 / 2, C4, D4)),
    "sprout": (0.45, lambda: _notes(0.07, 0.2, WOOD, C5, D5, E5, G5)),
    "flap": (0.5, lambda: every(0.09, 4, lambda n: rustle(550 + 60 * n, 0.08, decay=3, seed=n))),
    "gift": (0.45, lambda: _notes(0.1, 0.32, MUSIC_BOX, E5, A5, G5)),
    "steps": (0.45, lambda: series(0.14, _footstep(C4), _footstep(E4), _footstep(C4))),
    "magic": (0.4, lambda: _notes(0.05, 0.3, BELL, G5, A5, C6, D6, E6, G6, A6)),
    "bump": (0.55, lambda: series(0.13, glide(280, 130, 0.13), 0.5 * glide(240, 150, 0.11))),
    "sniff": (0.35, lambda: every(0.12, 3, lambda n: rustle(2600 + 300 * n, 0.08, 0.6, decay=1, seed=n))),
    "crunch": (0.55, lambda: every(0.11, 3, lambda n: rustle(1900 - 300 * n, 0.1, 1.6, decay=4, seed=n))),
}
_THEME_PEAK, _NOISE_PEAK = 0.55, 0.5
_MOST_SHRILLNESS = 0.045
NAMES = tuple(_RECIPES)
NOISE, THEME = "noise_", "theme_"


def pieces(name: str, calm: bool = False) -> Iterator[Samples]:
    """The named sound at `RATE`: a short one whole, and a long one a little at a time."""
    if name in bedtime.names():
        yield from bedtime.pieces(name)
    elif len(samples := sound(name, calm)):
        yield samples


def seconds(name: str, calm: bool = False) -> float:
    return bedtime.SECONDS if name in bedtime.names() else len(sound(name, calm)) / RATE


def _recipe(name: str, calm: bool) -> tuple[float, Wave] | None:
    """None for a thing that makes no noise, or a game with no theme."""
    if name.startswith(NOISE):
        make = noises.made_by(name.removeprefix(NOISE), calm)
        return _not_shrill(make()) if make else None
    if name.startswith(THEME):
        tune = tunes.load().get(name)
        return (_THEME_PEAK, tunes.theme(tune, calm)) if tune else None
    height, make = _RECIPES["lullaby" if calm and name == "fanfare" else name]
    return height, make()


def _not_shrill(wave: Wave) -> tuple[float, Wave]:
    """At the same peak a squeak seems far louder than a moo, so high noises are turned down."""
    shrillness = float(np.diff(wave).std() / np.abs(wave).max())
    return min(_NOISE_PEAK, _MOST_SHRILLNESS / shrillness), wave


@functools.lru_cache(maxsize=48)
def sound(name: str, calm: bool = False) -> Samples:
    """A short sound at `RATE`. A calm one is softer and duller, and swells rather than strikes."""
    if not (recipe := _recipe(name, calm)):
        return np.zeros(0, np.float32)
    height, wave = recipe
    if calm:
        height = min(CALM_PEAK, 0.7 * height)
        wave = np.convolve(wave, np.hanning(7), "same")
        wave *= np.minimum(1, 0.3 + np.arange(len(wave)) / (0.06 * RATE))
    samples = faded((wave * height / np.abs(wave).max()).astype(np.float32), RATE, 0.001, 0.005)
    samples.flags.writeable = False  # every caller gets the same array
    return samples


def hum(seconds: float, rate: int) -> Samples:
    time_s = np.arange(round(seconds * rate)) / rate
    return faded((0.004 * np.sin(2 * np.pi * C4 * time_s)).astype(np.float32), rate, 0.02, 0.02)
