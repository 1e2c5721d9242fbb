"""The noises of animals and things. prompts/sounds/noises.toml says what makes each.

An elephant stomps, a wolf growls and an ambulance only drives: a trumpet, a howl or a siren
would alarm a driver.
"""

import functools
import tomllib
from collections.abc import Callable, Mapping

from voice_games.resources import PROMPTS
from voice_games.voice.instruments import (
    WOOD,
    Wave,
    at,
    breath,
    call,
    every,
    glide,
    mix,
    note,
    rustle,
    series,
)


def _thud(hertz: float, seconds: float, seed: int = 0) -> Wave:
    """The rustle is for small speakers, which cannot play the low note."""
    return mix((0, glide(hertz, hertz / 2, seconds)), (0, 0.7 * rustle(3 * hertz, seconds, 1.1, 6, seed)))


def _knock(hertz: float, seconds: float = 0.06) -> Wave:
    return mix((0, note(hertz, seconds, WOOD)), (0, 0.6 * rustle(2 * hertz, seconds / 2, decay=6)))


def _bubble(index: int) -> Wave:
    hertz = (420, 640, 500, 820, 600, 980)[index]
    return glide(hertz, 1.9 * hertz, 0.06)


def _bark(pitch: float) -> Wave:
    return call(0.17, (pitch, 1.5 * pitch, 1.2 * pitch, 0.7 * pitch), (450, 950, 700, 380), rough=0.07)


def _hoot(seconds: float) -> Wave:
    return call(seconds, (370, 420, 385, 330), (270,), flutter=(11, 0.3))


RECIPES: Mapping[str, Callable[[], Wave]] = {
    "baa": lambda: call(0.75, (270, 320, 295, 250), (700, 1500, 1500, 1300), (11, 0.75), 0.02),
    "boing": lambda: every(0.32, 2, lambda n: call(0.28, (150, 330 + 60 * n), (400, 1100), (28, 0.7))),
    "bounce": lambda: at((0, 0.3, 0.52, 0.68, 0.79, 0.87), lambda n: 0.75**n * _thud(260, 0.08)),
    "brush": lambda: every(0.14, 6, lambda n: breath(3000 + 1100 * (n % 2), 0.12, 0.5, n)),
    "bubbles": lambda: at((0, 0.12, 0.2, 0.36, 0.44, 0.58), _bubble),
    "buzz": lambda: call(0.8, (190, 235, 185, 245, 200), (2000, 2600, 1900), (5, 0.6), 0.015),
    "chatter": lambda: every(0.075, 8, lambda n: call(0.05, (1900, 1200), (2800,), rough=0.05)),
    "chirp": lambda: at((0, 0.13, 0.36, 0.45, 0.54), lambda n: glide(2400 + 200 * n, 3900 - 400 * n, 0.08)),
    "chop": lambda: every(0.08, 12, lambda n: (1 - abs(n - 4) / 10) * rustle(450, 0.07, 1.3, 4, n)),
    "chuff": lambda: every(
        0.15, 7, lambda n: (1, 0.5)[n % 2] * rustle((900, 1500)[n % 2], 0.14, 1.2, 2.5, n)
    ),
    "clicks": lambda: mix(
        (0, every(0.045, 8, lambda n: _knock(1700 + 120 * n, 0.025))), (0.42, 0.6 * glide(2200, 3900, 0.16))
    ),
    "clink": lambda: every(0.16, 3, lambda n: mix((0, note(2350, 0.25)), (0, 0.5 * note(3720, 0.15)))),
    "clop": lambda: at((0, 0.13, 0.36, 0.49, 0.72, 0.85), lambda n: _knock((820, 590)[n % 2])),
    "cluck": lambda: mix(
        (0, every(0.16, 3, lambda n: 0.7 * call(0.08, (400, 300), (1100, 700), rough=0.05))),
        (0.52, call(0.26, (420, 760, 690, 560), (900, 1600, 1200), rough=0.03)),
    ),
    "coo": lambda: at(
        (0, 0.25, 0.62), lambda n: call((0.18, 0.32, 0.2)[n], (400, 480, 380), (380,), (26, 0.6))
    ),
    "croak": lambda: at(
        (0, 0.17, 0.5, 0.67), lambda n: call(0.14, (130, 170), ((800, 1000), (1300, 1700))[n % 2], (42, 1))
    ),
    "drum": lambda: at((0, 0.22, 0.33, 0.44, 0.66), lambda n: _thud((190, 280, 280, 280, 170)[n], 0.2, n)),
    "engine": lambda: at(
        (0, 0.38), lambda n: call(0.35 + 0.25 * n, (48, 92, 60), (260, 480, 300), (24, 0.6), 0.08)
    ),
    "flutter": lambda: every(0.075, 8, lambda n: (1 - n / 10) * rustle(800 + 90 * n, 0.065, 1.0, 2.5, n)),
    "growl": lambda: mix(
        (0, call(0.9, (85, 135, 110, 65), (330, 720, 560, 300), (27, 0.55), 0.16)),
        (0, 0.35 * breath(600, 0.9, 1.1)),
    ),
    "gull": lambda: every(
        0.24, 3, lambda n: call(0.19, (900, 1400 - 80 * n, 1100, 800), (2300,), rough=0.02)
    ),
    "hiss": lambda: breath(5200, 0.8, 0.45),
    "hoot": lambda: mix((0, _hoot(0.2)), (0.36, _hoot(0.13)), (0.54, _hoot(0.4))),
    "meow": lambda: call(0.62, (520, 760, 700, 580, 430), (900, 2300, 1700, 1100, 700), rough=0.008),
    "monkey": lambda: every(
        0.19, 5, lambda n: call(0.14, (300 + 90 * n, 450 + 130 * n), ((430,), (1400,))[n > 1], rough=0.04)
    ),
    "moo": lambda: call(0.95, (95, 128, 142, 125, 88), (170, 260, 520, 480, 260), (7, 0.2), 0.025),
    "oink": lambda: at((0, 0.26, 0.46), lambda n: call(0.17, (105, 190, 120), (500, 1300), (48, 0.8), 0.2)),
    "patter": lambda: every(
        0.055, 15, lambda n: (0.4 + n * 7 % 5 / 8) * _knock(1300 + n * 530 % 1400, 0.025)
    ),
    "puff": lambda: mix((0, _thud(150, 0.2)), (0.03, breath(700, 0.9, 1.5))),
    "putter": lambda: every(0.115, 9, lambda n: (1, 0.65)[n % 2] * _thud(135, 0.09, n)),
    "quack": lambda: every(0.25, 3, lambda n: call(0.17, (250, 265, 190), (1000, 1600, 1200), rough=0.06)),
    "scuttle": lambda: every(0.05, 12, lambda n: (1, 0.6, 0.8)[n % 3] * _knock(1500 + 230 * (n % 4), 0.025)),
    "snap": lambda: at(
        (0, 0.03, 0.34, 0.37), lambda n: mix((0, _knock(650)), (0, rustle(2200, 0.06, 1.4, 7, n)))
    ),
    "snow": lambda: at(
        (0, 0.04, 0.09, 0.4, 0.44, 0.49), lambda n: rustle(1300 + 250 * (n % 3), 0.12, 1.1, 3, n)
    ),
    "splash": lambda: mix((0, rustle(1500, 0.7, 1.6, 3)), (0.15, 0.3 * every(0.09, 5, _bubble))),
    "squeak": lambda: at((0, 0.15, 0.42), lambda n: call(0.1, (2500, 3400, 2900), (3000,))),
    "stomp": lambda: every(0.36, 3, lambda n: _thud(130 - 12 * (n % 2), 0.3, n)),
    "tick": lambda: every(0.24, 4, lambda n: _knock((1700, 1250)[n % 2], 0.035)),
    "whoosh": lambda: every(0.1, 6, lambda n: (1 - n / 8) * breath(350 * 1.45**n, 0.5, 0.7, n)),
    "woof": lambda: series(0.27, _bark(270), _bark(250)),
}
_FIERCE = frozenset({"growl", "hiss", "puff", "snap"})  # left out at bedtime


def made_by(thing: str, calm: bool) -> Callable[[], Wave] | None:
    """The recipe for a thing's noise, whether there is one of the thing or several."""
    names = (thing, thing.rpartition(" ")[2])
    forms = (name.removesuffix(ending) for name in names for ending in ("", "s", "es"))
    noise = next((makers()[form] for form in forms if form in makers()), "")
    return None if calm and noise in _FIERCE else RECIPES.get(noise)


@functools.cache
def makers() -> Mapping[str, str]:
    """The noise that each thing makes."""
    table = tomllib.loads((PROMPTS / "sounds" / "noises.toml").read_text(encoding="utf-8"))
    return {thing: noise for noise, things in table.items() for thing in things}
