"""The Vosk adapter: sound in, ranked transcripts out."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, resampled
from voice_games.errors import Failure
from voice_games.hearing import thresholds as t

Grammar = tuple[tuple[str, int], ...]  # sentences, and how much each is expected

UNKNOWN = "[unk]"
_SPARES = 3
_MOST_USES = 30  # a decoder's graph grows with all that it hears
_OPTIONS = {
    # A wider search keeps the runners-up, whose scores measure the doubt.
    # The network is cheaper to run in longer chunks.
    "model.conf": ("--beam=12", "--lattice-beam=7", "--max-active=800", "--frames-per-chunk=51"),
    # Kaldi's own dither is random, so the same sound could get two verdicts. `feed` adds a fixed one.
    # Children speak slowly, and frames 12 ms apart bring them to an adult's pace at the same pitch.
    "mfcc.conf": ("--dither=0", "--allow-upsample=true", "--frame-shift=12"),
}
_DITHER = np.random.default_rng(0).standard_normal(HEARING_RATE).astype(np.float32)
_HISS = _DITHER[: HEARING_RATE // 2] * np.float32(0.005)
_QUIET = np.zeros(HEARING_RATE // 10, np.float32)
_FLUSH = np.zeros(HEARING_RATE * 9 // 10, np.float32)  # pushes the last word out of the network's pipeline


@dataclass(frozen=True)
class Transcript:
    text: str
    score: float  # a log-likelihood, comparable only within one utterance


class Decoder:
    """Decodes one utterance after another with one grammar."""

    def __init__(self, vosk: Any, kaldi: Any) -> None:
        self._vosk, self._kaldi = vosk, kaldi
        self.uses = 0
        self._kaldi.SetMaxAlternatives(t.MOST_TRANSCRIPTS)
        self._fed = 0

    def feed(self, samples: Samples) -> None:
        dither = _DITHER.take(np.arange(self._fed, self._fed + len(samples)), mode="wrap")
        self._fed += len(samples)
        wave = np.asarray(samples * 32767 + dither, np.float32)
        # Vosk's wrapper offers only 16-bit input, in which a raised voice would clip.
        pointer = self._vosk._ffi.from_buffer("float[]", wave)
        if self._vosk._c.vosk_recognizer_accept_waveform_f(self._kaldi._handle, pointer, len(wave)) < 0:
            raise Failure("The speech recogniser failed. Run `voice-games doctor` to check its model.")

    def warm_up(self) -> None:
        """Vosk builds its graph as it goes, and the start of it costs more than hearing a whole word."""
        if not self.uses:
            self.feed(_HISS)
            self.finish()

    def so_far(self) -> str:
        """The best guess at the words, which lags the sound by about half a second."""
        return str(json.loads(self._kaldi.PartialResult()).get("partial", ""))

    def finish(self) -> list[Transcript]:
        # The model hears a last sound better with quiet after it, and that need not be waited for.
        self.feed(_QUIET)
        found = json.loads(self._kaldi.FinalResult()).get("alternatives", [])
        self._fed = 0
        self.uses += 1
        return [Transcript(each["text"].strip(), each["confidence"]) for each in found]

    def second_opinion(self, samples: Samples) -> list[Transcript]:
        """Decode a whole utterance again at a lower pitch, which makes different mistakes.

        A short one is over before the model has adapted to its speaker, so it is fed once just to adapt.
        """
        slower = lowered(samples)
        if len(samples) < t.ADAPTED_FRAMES * FRAME:
            self.feed(np.concatenate([slower, _FLUSH]))
            self._kaldi.Result()  # unlike FinalResult, this keeps what it has learnt
        self.feed(slower)
        return self.finish()


class Recogniser:
    def __init__(self, model_folder: Path, cache_folder: Path) -> None:
        try:
            vosk = _import_vosk()
        except (ImportError, OSError) as error:
            raise Failure(f"The speech recogniser would not start ({error}). Reinstall vosk.") from error
        vosk.SetLogLevel(-2)
        self._vosk = vosk
        self.models_folder = model_folder.parent  # the ear's other networks lie beside Vosk's
        self._spares: dict[Grammar, Decoder] = {}
        self._known: dict[str, bool] = {}
        try:
            with _stand_in(model_folder.absolute(), cache_folder) as folder:
                self._model = vosk.Model(str(folder))
            # A cut-off graph loads quietly, and would crash the first grammar. This raises an error instead.
            vosk.KaldiRecognizer(self._model, HEARING_RATE)
        except Failure:
            raise
        except Exception as error:  # vosk raises nothing more specific
            raise Failure(
                f"The speech model in {model_folder} is damaged or incomplete. "
                "Delete that folder and start again to download it afresh."
            ) from error

    def knows(self, word: str) -> bool:
        """Whether the word, in lower case, is in the model's vocabulary."""
        if word not in self._known:
            self._known[word] = word.isprintable() and self._model.vosk_model_find_word(word) > 0
        return self._known[word]

    def decoder(self, grammar: Grammar) -> Decoder:
        """A decoder for any mixture of the grammar's words."""
        if spare := self._spares.pop(grammar, None):
            return spare
        # Vosk counts word pairs in the sentences, so repeating a sentence gives it weight.
        sentences = [UNKNOWN]
        for sentence, weight in grammar:
            sentences += [sentence] * weight
        listed = json.dumps(sentences, ensure_ascii=False)
        return Decoder(
            self._vosk, self._vosk.KaldiRecognizer(self._model, round(HEARING_RATE * t.FIRST_PITCH), listed)
        )

    def give_back(self, grammar: Grammar, decoder: Decoder) -> None:
        """Keep a finished decoder for reuse. It has forgotten the speaker, but its graph is already built."""
        if decoder.uses < _MOST_USES:
            self._spares[grammar] = decoder
        for stale in list(self._spares)[:-_SPARES]:
            self._spares.pop(stale, None)

    def transcribe(self, samples: Samples) -> str:
        """What was said, from the whole vocabulary. Too slow and too loose for play."""
        decoder = Decoder(self._vosk, self._vosk.KaldiRecognizer(self._model, HEARING_RATE))
        decoder.feed(np.pad(samples, HEARING_RATE * 3 // 10))
        return next((transcript.text for transcript in decoder.finish()), "")


def lowered(samples: Samples) -> Samples:
    """For the later passes. A decoder itself lowers all that it hears a little."""
    return resampled(samples, HEARING_RATE * t.SECOND_PITCH, HEARING_RATE * t.FIRST_PITCH)


def _import_vosk() -> Any:
    """Without `requests`, which it wants only for its own downloads, and which opens a socket on import."""
    blank = ModuleType("requests")
    sys.modules.setdefault("requests", blank)
    try:
        import vosk
    finally:
        if sys.modules["requests"] is blank:
            del sys.modules["requests"]
    return vosk


@contextmanager
def _stand_in(model: Path, cache_folder: Path) -> Iterator[Path]:
    """A temporary folder of links to the model, with our options, which Vosk reads only from files."""
    parts = [part for part in model.iterdir() if part.name != "conf"]
    texts = {name: (model / "conf" / name).read_text(encoding="utf-8") for name in _OPTIONS}
    for parent in _parents(cache_folder):
        folder = None
        try:
            parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="recogniser-", dir=parent))
            (folder / "conf").mkdir()
            for name, options in _OPTIONS.items():
                (folder / "conf" / name).write_text("\n".join([texts[name], *options, ""]), encoding="utf-8")
            for part in parts:
                _link(part, folder / part.name)
        except OSError:
            continue
        else:
            yield folder
            return
        finally:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
    raise Failure(f"Neither {cache_folder} nor the temporary folder can be written. Free some disk space.")


def _parents(cache_folder: Path) -> list[Path]:
    """Where that folder may go. On Windows, Vosk opens no path with a letter outside ASCII."""
    folders = [str(cache_folder), os.environ.get("PROGRAMDATA"), os.environ.get("PUBLIC")]
    with suppress(OSError):
        folders.insert(1, tempfile.gettempdir())
    return [Path(folder) for folder in folders if folder and (sys.platform != "win32" or folder.isascii())]


def _link(source: Path, link: Path) -> None:
    try:
        link.symlink_to(source)
    except OSError:  # Windows and FAT have no links for ordinary users
        if source.is_dir():
            shutil.copytree(source, link)
