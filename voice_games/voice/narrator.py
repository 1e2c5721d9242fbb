"""Lines to samples: words from the cache or from Piper, sounds, the pauses between them, and the volume."""

import itertools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from voice_games.audio.samples import Samples, joined, resampled, silence
from voice_games.voice import sounds
from voice_games.voice.cache import FOLDER, DiskCache, MemoryCache, decode, encode, forget_speech
from voice_games.voice.shaping import evened, limited
from voice_games.voice.synthesiser import SENTENCE_PAUSE_S, Synthesiser
from voice_games.wording.lines import BUDDY, HOST, Line, Manner

# Raise this when the synthesiser's output changes, so that old entries on disk are not used.
RENDERING = 2
SOUND_PAUSE_S = 0.08  # between a sound and whatever is next to it
# Buddy is the same model played faster, so higher and smaller, after being rendered that much more slowly.
PITCHES = {HOST: 1.0, BUDDY: 1.25}


@dataclass(frozen=True)
class Piece:
    samples: Samples
    speech: bool = False  # words, or an animal's noise, whose echo could be taken for a word
    begins_line: int | None = None


class Narrator:
    """It needs no device and starts no thread, but several threads may use it at once."""

    def __init__(self, voice_file: Path, cache_folder: Path | None = None) -> None:
        self.synthesiser = Synthesiser(voice_file)
        self._memory = MemoryCache()
        self._disk = DiskCache(cache_folder / FOLDER) if cache_folder else None
        self._cache_folder = cache_folder
        self._times_forgotten = 0
        self._writing = threading.Lock()
        self._rendering: set[str] = set()
        self._rendered = threading.Condition()

    def render(self, lines: Sequence[Line], manner: Manner, rate: int) -> Samples:
        """The lines, just as they would be played."""
        return joined([piece.samples for piece in self.pieces(lines, manner, rate)])

    def pieces(self, lines: Sequence[Line], manner: Manner, rate: int) -> Iterator[Piece]:
        """The same, a sentence or a second of music at a time. A pause comes before the work on the next."""
        after_words: bool | None = None
        for index, line in enumerate(lines):
            parts = [(False, line.sound)] if line.sound and sounds.seconds(line.sound, manner.calm) else []
            parts += [(True, sentence) for sentence in line.sentences]
            if not parts:
                yield Piece(silence(0, rate), begins_line=index)
            for position, (words, content) in enumerate(parts):
                if after_words is not None:
                    pause_s = SENTENCE_PAUSE_S if words and after_words else SOUND_PAUSE_S
                    yield Piece(silence(pause_s / manner.speed, rate))
                made = [self._words(content, line, manner, rate)] if words else _sound(content, manner, rate)
                voiced = words or content.startswith(sounds.NOISE)
                for count, samples in enumerate(made):
                    yield Piece(samples, voiced, index if position == count == 0 else None)
                after_words = words

    def prepare(self, line: Line, manner: Manner) -> None:
        """Have the line ready in memory."""
        if line.sound:
            next(sounds.pieces(line.sound, manner.calm), None)
        for sentence in line.sentences:
            self.speech(sentence, manner.speed / PITCHES[line.voice])

    def store(self, line: Line, manner: Manner) -> None:
        """Have the line ready on disk, without pushing what is needed sooner out of memory."""
        speed = round(manner.speed / PITCHES[line.voice], 2)
        for sentence in line.sentences:
            if self._disk and self._disk.get(key := self._key(sentence, speed)) is None:
                self._render_to_disk(key, sentence, speed)

    def forget(self) -> None:
        """Drop all speech, and with it the family's names. What is being rendered now is not kept either."""
        with self._writing:
            self._times_forgotten += 1
            self._memory = MemoryCache()
            if self._cache_folder:
                forget_speech(self._cache_folder)

    def speech(self, sentence: str, speed: float) -> bytes:
        """The encoded sentence. If another thread is already rendering it, this one waits for that."""
        speed = round(speed, 2)
        key = self._key(sentence, speed)
        with self._rendered:
            self._rendered.wait_for(lambda: key not in self._rendering)
            if (data := self._memory.get(key)) is not None:
                return data
            self._rendering.add(key)
        try:
            memory = self._memory  # if `forget` replaces it meanwhile, this sentence goes with the old one
            data = self._disk.get(key) if self._disk else None
            if data is None:
                data = self._render_to_disk(key, sentence, speed)
            memory.put(key, data)
            return data
        finally:
            with self._rendered:
                self._rendering.remove(key)
                self._rendered.notify_all()

    def _render_to_disk(self, key: str, sentence: str, speed: float) -> bytes:
        before = self._times_forgotten
        data = encode(self.synthesiser.render(sentence, speed))
        with self._writing:
            if self._disk and before == self._times_forgotten:
                self._disk.put(key, data)
        return data

    def _key(self, sentence: str, speed: float) -> str:
        return f"{RENDERING}|{self.synthesiser.identity}|{speed:.2f}|{sentence}"

    def _words(self, sentence: str, line: Line, manner: Manner, rate: int) -> Samples:
        samples = decode(self.speech(sentence, manner.speed / PITCHES[line.voice]))
        if manner.even:
            samples = evened(samples, self.synthesiser.rate)
        return _at_volume(resampled(samples, self.synthesiser.rate * PITCHES[line.voice], rate), manner, rate)


def lead_in(manner: Manner, rate: int) -> Samples:
    """A faint hum, which a sleeping Bluetooth speaker may swallow in place of the first word."""
    return _at_volume(sounds.hum(manner.lead_in, rate), manner, rate)


def _sound(name: str, manner: Manner, rate: int) -> Iterator[Samples]:
    """One resampler runs through all the pieces, so that they join without a click."""
    resampler = soxr.ResampleStream(sounds.RATE, rate, 1)
    for piece, following in itertools.pairwise(itertools.chain(sounds.pieces(name, manner.calm), [None])):
        yield _at_volume(resampler.resample_chunk(piece, last=following is None), manner, rate)


def _at_volume(samples: Samples, manner: Manner, rate: int) -> Samples:
    """The last step, because resampling can raise a peak."""
    volume = min(1.0, max(0.0, manner.volume))
    return limited(samples * np.float32(volume), rate, volume)
