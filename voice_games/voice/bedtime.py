"""Lullabies and rain: minutes long, so they are made a second at a time and never held whole."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from voice_games.audio.samples import Samples
from voice_games.voice import tunes
from voice_games.voice.instruments import FLUTE, HARP, RATE, Timbre, Wave, hiss, note, rustle

SECONDS = 240
RAIN = "rain"
_FADE_FROM_S = 45
_SLOWING = 1.25  # how much longer a beat is by the end
_LONGEST_RING_S = 4.0
_MELODY, _BASS, _ARPEGGIO = 0.17, 0.065, 0.035  # each part's peak, as a share of the volume

# Waves with their starts in seconds, earliest first, without end.
Score = Iterator[tuple[float, Wave]]


def names() -> tuple[str, ...]:
    return (*(name for name in tunes.load() if name.startswith("lullaby_")), RAIN)


def pieces(name: str) -> Iterator[Samples]:
    score = _rain() if name == RAIN else _lullaby(tunes.load()[name])
    ahead = np.zeros(round((_LONGEST_RING_S + 2) * RATE))
    start_s, wave = next(score)
    for second in range(SECONDS):
        while start_s < second + 1:
            start = round((start_s - second) * RATE)
            ahead[start : start + len(wave)] += wave
            start_s, wave = next(score)
        yield (ahead[:RATE] * np.linspace(_fade(second), _fade(second + 1), RATE)).astype(np.float32)
        ahead = np.concatenate([ahead[RATE:], np.zeros(RATE)])


def _fade(time_s: float) -> float:
    return float(min(1, (SECONDS - time_s) / (SECONDS - _FADE_FROM_S)) ** 1.5)


def _lullaby(tune: tunes.Tune) -> Score:
    """Verse after verse, each a little slower, and never played quite like the one before."""
    chance, began_s = np.random.default_rng(0), 0.0
    instrument = tunes.INSTRUMENTS[tune.instrument]
    play = functools.lru_cache(maxsize=16)(_soft_note)
    for verse in itertools.count():
        beat_s = tune.beat_s * _SLOWING ** (began_s / SECONDS)
        parts = [(each, _MELODY, FLUTE if verse % 3 == 2 else instrument) for each in tune.melody]
        parts += [(each, _BASS, HARP) for each in tune.bass]
        parts += [(each, _ARPEGGIO, HARP) for each in tune.arpeggio if verse % 3]
        for each, strength, timbre in sorted(parts, key=lambda part: part[0].beat):
            wave = play(each.hertz, min(_LONGEST_RING_S, each.beats * beat_s + 0.9), timbre)
            yield began_s + each.beat * beat_s, wave * (strength * chance.uniform(0.8, 1))
        began_s += (tune.beats + 2) * beat_s


def _soft_note(hertz: float, seconds: float, timbre: Timbre) -> Wave:
    wave, rise = note(hertz, seconds, timbre), round(0.025 * RATE)
    wave[:rise] *= np.linspace(0, 1, rise)
    return wave


def _rain() -> Score:
    """A wash of noise that swells a little, with near drops on top."""
    chance = np.random.default_rng(0)
    # Each stretch overlaps the next by half, and their powers add up to a steady one.
    window = np.sin(np.pi * np.arange(2 * RATE) / (2 * RATE))
    for second in itertools.count():
        wash = 0.035 * hiss(900, 2, 2.0, seed=second) * (1 + 0.15 * np.sin(second / 3))
        yield second, wash * window
        for offset_s in np.sort(chance.random(14)):
            hertz = chance.uniform(1200, 3800)
            drop = rustle(hertz, 0.03, 0.35, decay=5, seed=int(hertz))
            yield second + offset_s, drop * chance.uniform(0.03, 0.16)
