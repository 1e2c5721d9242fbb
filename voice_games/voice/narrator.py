"""Lines to samples: words from the cache or from Piper, sounds, the pauses between them, and the volume."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voice_games.audio.samples import Samples, joined, resampled, silence
from voice_games.language.lines import Line, Manner
from voice_games.voice import sounds
from voice_games.voice.cache import DiskCache, MemoryCache, decode, encode
from voice_games.voice.shaping import evened, limited
from voice_games.voice.synthesiser import SENTENCE_PAUSE_S, Synthesiser

# Raise this when the synthesiser's output changes, so that old entries on disk are not used.
RENDERING = 2
SOUND_PAUSE_S = 0.08  # between a sound and whatever is next to it


@dataclass(frozen=True)
class Piece:
    samples: Samples
    speech: bool = False
    begins_line: int | None = None


class Narrator:
    """It needs no device and starts no thread, but several threads may use it at once."""

    def __init__(self, voice_file: Path, cache_folder: Path | None = None) -> None:
        self.synthesiser = Synthesiser(voice_file)
        self._memory = MemoryCache()
        self._disk = DiskCache(cache_folder / "speech") if cache_folder else None
        self._rendering: set[str] = set()
        self._rendered = threading.Condition()

    def render(self, lines: Sequence[Line], manner: Manner, rate: int) -> Samples:
        """The lines, just as they would be played."""
        return joined([piece.samples for piece in self.pieces(lines, manner, rate)])

    def pieces(self, lines: Sequence[Line], manner: Manner, rate: int) -> Iterator[Piece]:
        """The same, a sentence at a time. Each pause comes before the work on what follows it."""
        after_words: bool | None = None
        for index, line in enumerate(lines):
            parts = [(False, line.sound)] if line.sound else []
            parts += [(True, sentence) for sentence in line.sentences]
            if not parts:
                yield Piece(silence(0, rate), begins_line=index)
            for position, (words, content) in enumerate(parts):
                if after_words is not None:
                    pause_s = SENTENCE_PAUSE_S if words and after_words else SOUND_PAUSE_S
                    yield Piece(silence(pause_s / manner.speed, rate))
                samples = self._words(content, manner, rate) if words else _sound(content, manner, rate)
                yield Piece(samples, words, index if position == 0 else None)
                after_words = words

    def speech(self, sentence: str, speed: float) -> bytes:
        """The encoded sentence. If another thread is already rendering it, this one waits for that."""
        speed = round(speed, 2)
        key = f"{RENDERING}|{self.synthesiser.identity}|{speed:.2f}|{sentence}"
        with self._rendered:
            self._rendered.wait_for(lambda: key not in self._rendering)
            if (data := self._memory.get(key)) is not None:
                return data
            self._rendering.add(key)
        try:
            data = self._disk.get(key) if self._disk else None
            if data is None:
                data = encode(self.synthesiser.render(sentence, speed))
                if self._disk:
                    self._disk.put(key, data)
            self._memory.put(key, data)
            return data
        finally:
            with self._rendered:
                self._rendering.remove(key)
                self._rendered.notify_all()

    def _words(self, sentence: str, manner: Manner, rate: int) -> Samples:
        samples = decode(self.speech(sentence, manner.speed))
        if manner.even:
            samples = evened(samples, self.synthesiser.rate)
        return _at_volume(resampled(samples, self.synthesiser.rate, rate), manner, rate)


def lead_in(manner: Manner, rate: int) -> Samples:
    """A faint hum, which a sleeping Bluetooth speaker may swallow in place of the first word."""
    return _at_volume(sounds.hum(manner.lead_in, rate), manner, rate)


def _sound(name: str, manner: Manner, rate: int) -> Samples:
    return _at_volume(resampled(sounds.sound(name, manner.calm), sounds.RATE, rate), manner, rate)


def _at_volume(samples: Samples, manner: Manner, rate: int) -> Samples:
    """The last step, because resampling can raise a peak."""
    volume = min(1.0, max(0.0, manner.volume))
    return limited(samples * np.float32(volume), rate, volume)
