"""Piper: the only module that imports it."""

import contextlib
import ctypes
import json
import logging
import os
import re
import sys
import textwrap
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from voice_games.audio.network import LargeNetwork
from voice_games.audio.samples import Samples, joined, silence
from voice_games.errors import Failure
from voice_games.voice.shaping import levelled, trimmed

if TYPE_CHECKING:
    from piper import PiperVoice

log = logging.getLogger(__name__)

SENTENCE_PAUSE_S, CLAUSE_PAUSE_S = 0.2, 0.13
_RENDER_BUDGET = 0.3  # a reply has no gaps if each sentence is rendered within this share of its length
_SLOW_S = 1.0  # the computer counts as slow once it is this far over that budget
_M_MMAP_THRESHOLD = -3
# Piper needs about a megabyte for each letter that it renders at once.
LONG_SENTENCE, LONGEST_CLAUSE = 50, 120
# Piper takes "[[...]]" for phonemes, and espeak-ng takes control characters for commands.
_NOT_TEXT = dict.fromkeys([*b"[]", *range(32), *range(0xD800, 0xE000)], " ")


class Synthesiser:
    """Speaks sentences in one voice. The model is loaded when it is first needed."""

    def __init__(self, voice_file: Path) -> None:
        self._file = voice_file
        self._voice: PiperVoice | None = None
        self._loading = threading.Lock()
        self._behind_s = 0.0
        try:
            self._config = json.loads(Path(f"{voice_file}.json").read_bytes())
            self.rate = int(self._config["audio"]["sample_rate"])
            status = voice_file.stat()
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(error) from error
        # Tells one voice's cached speech from another's, without reading the model.
        self.identity = f"{voice_file.name}:{status.st_size}:{self.rate}"

    def load(self) -> "PiperVoice":
        with self._loading:
            if self._voice is None:
                began = time.monotonic()
                try:
                    self._voice = self._open()
                except Exception as error:  # onnxruntime's errors have no narrower base
                    raise self._damaged(error) from error
                log.debug("voice %s loaded in %.2f s", self._file.name, time.monotonic() - began)
            return self._voice

    def render(self, sentence: str, speed: float = 1.0) -> Samples:
        """The sentence at `rate`, trimmed and levelled, and the same every time."""
        voice = self.load()
        from piper import SynthesisConfig

        style = SynthesisConfig(
            length_scale=voice.config.length_scale / speed, noise_scale=0.0, noise_w_scale=0.0
        )
        pieces: list[Samples] = []
        began = time.monotonic()
        for clause in clauses(sentence.translate(_NOT_TEXT)):
            for chunk in voice.synthesize(clause, style):
                # Given only punctuation, Piper mumbles.
                if any(phoneme.isalpha() for phoneme in chunk.phonemes):
                    pause_s = SENTENCE_PAUSE_S if chunk.phonemes[-1] in ".!?" else CLAUSE_PAUSE_S
                    speech = levelled(trimmed(chunk.audio_float_array, self.rate), self.rate)
                    pieces += [speech, silence(pause_s / speed, self.rate)]
        _glibc("malloc_trim", 0)
        speech = joined(pieces[:-1])
        over_s = time.monotonic() - began - _RENDER_BUDGET * len(speech) / self.rate
        self._behind_s = min(max(self._behind_s + over_s, 0), 3 * _SLOW_S)
        return speech

    @property
    def is_slow(self) -> bool:
        """Whether rendering has lately taken so long that a listener would be kept waiting."""
        return self._behind_s > _SLOW_S

    def _open(self) -> "PiperVoice":
        # Otherwise each thread's heap grows to fit its longest sentence: 150 MB more over one game.
        _glibc("mallopt", _M_MMAP_THRESHOLD, 1 << 20)
        session = LargeNetwork(self._file, _spare_cores())  # before Piper, to turn telemetry off
        from piper import PiperConfig, PiperVoice

        return PiperVoice(session, PiperConfig.from_dict(self._config))

    def _damaged(self, error: Exception) -> Failure:
        log.debug("voice %s: %r", self._file.name, error)
        return Failure(
            f"The voice {self._file} is missing or damaged. "
            "Delete it and its .json file, then run `voice-games models` to fetch them again."
        )


def phonemiser() -> Callable[[str], str]:
    """What turns English words into their phonemes, with no marks of stress or length. It needs no model."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Piper imports onnxruntime
    from piper.phonemize_espeak import EspeakPhonemizer

    espeak = EspeakPhonemizer()

    def phonemes(text: str) -> str:
        signs = (
            sign for sentence in espeak.phonemize("en-us", text.translate(_NOT_TEXT)) for sign in sentence
        )
        return "".join(filter(str.islower, signs)).replace("\u02d0", "")

    return phonemes


def clauses(sentence: str) -> list[str]:
    """A long sentence, cut at as few of its commas as will do: where a speaker would draw breath."""
    found: list[str] = []
    for part in re.split(r"(?<=[,;:]) ", sentence):
        # A word or two on their own come out badly, so they stay with their neighbour.
        if found and (len(found[-1]) + len(part) < LONG_SENTENCE or min(len(found[-1]), len(part)) < 12):
            found[-1] += f" {part}"
        else:
            found.append(part)
    return [piece for clause in found for piece in textwrap.wrap(clause, LONGEST_CLAUSE)]


def _glibc(function: str, *arguments: int) -> None:
    """Makes glibc give back the memory that Piper has finished with. Elsewhere this does nothing."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)


def _spare_cores() -> int:
    """How many cores Piper may use: one is always left for listening."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(3, max(1, cores - 1))
