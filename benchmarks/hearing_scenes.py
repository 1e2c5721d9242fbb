"""The same recordings, placed in measured rooms and real noise, through `hear`.

    python -m benchmarks.hearing_scenes [--speech FOLDER] [--sets radio,car] [--tuning] [--no-stock]

Rooms and noises come from `acoustics`, beside the speech folder. The exit status is 1 if a target is missed.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.hearing_recordings import Figures, Trial, load_trials, parser_for, report
from benchmarks.rooms import made_up_room
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, frame_levels, peak, resampled
from voice_games.hearing.recording import read_recording

LEVEL = 0.03  # of the speech, between 300 and 3,400 Hz
_HISS_DB = 35  # under the speech: no microphone is silent
_MADE_UP_ROOMS = 8
_PIECE = 5 * HEARING_RATE


@dataclass(frozen=True)
class Scene:
    room: str | None = None
    noise: str | None = None
    snr_db: float = 0
    in_car: bool = False
    narrow: bool = False  # a hands-free microphone, at 8 kHz


SCENES = {
    "bedroom": Scene("bedroom"),
    "living-room": Scene("living-room", "music", 15),
    "cafe": Scene(None, "babble", 10),
    "radio": Scene(None, "talk", 15, in_car=True),
    "car": Scene(None, "car", 10, in_car=True),
    "car-bluetooth": Scene(None, "car", 10, in_car=True, narrow=True),
}
TARGETS = {
    "bedroom": Figures(84, 92, 2.5, 100),
    "living-room": Figures(66, 83, 3.5, 100),
    "cafe": Figures(68, 82, 3.5, 100),
    "radio": Figures(60, 80, 3.5, 100),
    "car": Figures(78, 89, 2.5, 100),
    "car-bluetooth": Figures(62, 78, 4, 100),
    "yes-no-stop": Figures(90, 95, 1, 100),
    "background": Figures(0, 0, 2.5, 7),
}


def speech_band(samples: Samples) -> Samples:
    hertz = np.fft.rfftfreq(len(samples), 1 / HEARING_RATE)
    return np.fft.irfft(np.fft.rfft(samples) * ((hertz > 300) & (hertz < 3400)), len(samples))


def levelled(speech: Samples) -> Samples:
    power = frame_levels(speech_band(speech), FRAME) ** 2
    return speech * np.float32(LEVEL / np.sqrt(power[power > power.max() / 100].mean()))


class Stage:
    """It has half of the rooms and noises: those for tuning, or those that are kept for measuring."""

    def __init__(self, acoustics: Path, tuning: bool = False) -> None:
        self._random = np.random.default_rng(0)
        self.sounds = {}
        for folder in filter(Path.is_dir, acoustics.iterdir()):
            sounds = [read_recording(path) for path in sorted(folder.glob("*.flac"))]
            sounds = sounds if len(sounds) > 1 else np.array_split(sounds[0], 2)
            self.sounds[folder.name] = sounds[: len(sounds) // 2] if tuning else sounds[len(sounds) // 2 :]
        if tuning:  # its one measured living room has hardly any echo
            self.sounds["living-room"] += [made_up_room(self._random) for _ in range(_MADE_UP_ROOMS)]

    def place(self, speech: Samples, scene: Scene) -> Samples:
        """With a second and a half of the room before it, and a second after."""
        heard = np.pad(speech, (3 * HEARING_RATE // 2, HEARING_RATE))
        if scene.room:
            response = self._pick(scene.room)
            size = len(heard) + len(response)
            heard = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(response, size), size)[: len(heard)]
        heard = levelled(heard) + self.noise(scene, len(heard))
        if scene.narrow:
            heard = resampled(resampled(heard, HEARING_RATE, 8000), 8000, HEARING_RATE)
        return heard / max(1, peak(heard) / 0.9)

    def noise(self, scene: Scene, length: int) -> Samples:
        noises = [(self._random.normal(size=length), float(_HISS_DB))]
        if scene.noise:
            whole = self._pick(scene.noise)
            places = self._random.integers(len(whole)) + np.arange(length)
            noises.append((whole.take(places, mode="wrap"), scene.snr_db))
        scaled = (noise * LEVEL / speech_band(noise).std() / 10 ** (under / 20) for noise, under in noises)
        return np.asarray(sum(scaled), np.float32)

    def _pick(self, kind: str) -> Samples:
        return self.sounds[kind][self._random.integers(len(self.sounds[kind]))]


def staged(close: Sequence[Trial], stage: Stage) -> Iterator[Trial]:
    def placed(name: str, trial: Trial, scene: Scene) -> Trial:
        return replace(trial, set=name, samples=stage.place(trial.samples, scene), in_car=scene.in_car)

    for name, scene in SCENES.items():
        yield from (placed(name, trial, scene) for trial in close if trial.set == "child")
    short = [trial for trial in close if trial.set in ("yes-no", "stop")]
    scenes = list(SCENES.values())
    for at, trial in enumerate(short):
        yield from (placed("yes-no-stop", trial, scenes[(at + step) % len(scenes)]) for step in (0, 3))
    pictures = next(trial.choices for trial in close if trial.set == "talk")
    for noise in (each for kind in ("talk", "music", "babble") for each in stage.sounds[kind]):
        for start in range(0, len(noise) - _PIECE, _PIECE // 2):
            yield Trial("background", levelled(noise[start : start + _PIECE]).clip(-1, 1), None, pictures)


def main() -> int:
    options = parser_for(__doc__, list(TARGETS)).parse_args()
    close = load_trials(options.speech, options.tuning)
    trials = list(staged(close, Stage(options.speech.parent / "acoustics", options.tuning)))
    return report(trials, {name: TARGETS[name] for name in options.sets}, not options.no_stock)


if __name__ == "__main__":
    sys.exit(main())
