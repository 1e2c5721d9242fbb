"""Reads the tunes in prompts/sounds/tunes.toml, and plays them."""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from voice_games.resources import PROMPTS
from voice_games.voice.instruments import BELL, FLUTE, HARP, MUSIC_BOX, WOOD, Wave, mix, note

INSTRUMENTS = {"bell": BELL, "flute": FLUTE, "harp": HARP, "music box": MUSIC_BOX, "wood": WOOD}
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_REST = "-"


@dataclass(frozen=True)
class Note:
    beat: float
    beats: float
    pitch: int  # in semitones, with middle C at 60

    @property
    def hertz(self) -> float:
        return 440 * 2 ** ((self.pitch - 69) / 12)


@dataclass(frozen=True)
class Tune:
    beat_s: float
    instrument: str
    beats: float
    melody: tuple[Note, ...]
    bass: tuple[Note, ...]  # each chord's root
    arpeggio: tuple[Note, ...]  # the rest of each chord, a note a beat


@functools.cache
def load() -> Mapping[str, Tune]:
    tables = tomllib.loads((PROMPTS / "sounds" / "tunes.toml").read_text(encoding="utf-8"))
    return {name: read(**table) for name, table in tables.items()}


def read(bars: str, beats_a_minute: float, instrument: str, transpose: int = 0) -> Tune:
    """`bars` is such as "C: E5 G5:2 | Am: A5:.5 -": a chord, then notes or rests, and their beats."""
    arpeggio: list[Note] = []
    melody, bass, beat = [], [], 0.0
    for bar in bars.split("|"):
        (chord, *notes), began = bar.split(), beat
        for written in notes:
            name, _, length = written.partition(":")
            beats = float(length or 1)
            if name != _REST:
                melody.append(Note(beat, beats, _pitch(name) + transpose))
            beat += beats
        root = _pitch(f"{chord.rstrip('m:')}3") + transpose
        bass.append(Note(began, beat - began, root))
        arpeggio += _arpeggio(root, chord.endswith("m:"), began, round(beat - began))
    return Tune(60 / beats_a_minute, instrument, beat, tuple(melody), tuple(bass), tuple(arpeggio))


def theme(tune: Tune, calm: bool) -> Wave:
    beat_s = tune.beat_s * (1.3 if calm else 1)
    timbre = MUSIC_BOX if calm else INSTRUMENTS[tune.instrument]
    parts = ((tune.melody, 1.0, timbre), (tune.bass, 0.5, HARP), (tune.arpeggio, 0.18, HARP))
    return mix(
        *(
            (each.beat * beat_s, strength * note(each.hertz, each.beats * beat_s + 0.15, sound))
            for notes, strength, sound in parts
            for each in notes
            if each.beat <= tune.melody[-1].beat
        )
    )


def _pitch(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + _SEMITONES[name[0]] + name.count("#")


def _arpeggio(root: int, minor: bool, began: float, beats: int) -> Iterator[Note]:
    steps = (7, 3 if minor else 4)
    return (Note(began + beat, 1, root + steps[(beat - 1) % 2]) for beat in range(1, beats))
