"""The Vosk adapter: sound in, ranked transcripts out."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voice_games.errors import Failure

Samples = NDArray[np.float32]
Grammar = tuple[tuple[str, int], ...]  # sentences, and how much each is expected

RATE = 16000
UNKNOWN = "[unk]"
_ALTERNATIVES = 30
_SPARES = 2
_MOST_USES = 30  # a decoder's graph grows with all that it hears
# The model learnt from adults. Played a little slower, a child's voice is nearer to theirs.
_SLOWED = 0.95
_OPTIONS = {
    # A wider search keeps the runners-up, whose scores are the only honest measure of doubt.
    # The network is cheaper to run in longer chunks.
    "model.conf": ("--beam=14", "--lattice-beam=8", "--frames-per-chunk=51"),
    # Kaldi's own dither is random, so the same sound could get two verdicts. `feed` adds a fixed one.
    "mfcc.conf": ("--dither=0", "--allow-upsample=true"),
}
_DITHER = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
_QUIET = np.zeros(RATE * 3 // 10, np.float32)


@dataclass(frozen=True)
class Transcript:
    text: str
    score: float  # a log-likelihood, comparable only within one utterance


class Decoder:
    """Decodes one utterance after another with one grammar."""

    def __init__(self, vosk: Any, kaldi: Any) -> None:
        self._vosk, self._kaldi = vosk, kaldi
        self.uses = 0
        self._kaldi.SetMaxAlternatives(_ALTERNATIVES)
        self._fed = 0

    def feed(self, samples: Samples) -> None:
        dither = _DITHER.take(np.arange(self._fed, self._fed + len(samples)), mode="wrap")
        self._fed += len(samples)
        wave = np.asarray(samples * 32767 + dither, np.float32)
        # Vosk's wrapper offers only 16-bit input, in which a raised voice would clip.
        pointer = self._vosk._ffi.from_buffer("float[]", wave)
        if self._vosk._c.vosk_recognizer_accept_waveform_f(self._kaldi._handle, pointer, len(wave)) < 0:
            raise Failure("The speech recogniser failed. Run `voice-games doctor` to check its model.")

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


class Recogniser:
    def __init__(self, model_folder: Path, cache_folder: Path) -> None:
        try:
            import vosk
        except (ImportError, OSError) as error:
            raise Failure(f"The speech recogniser would not start ({error}). Reinstall vosk.") from error
        vosk.SetLogLevel(-2)
        self._vosk = vosk
        self._spares: dict[Grammar, Decoder] = {}
        try:
            with _stand_in(model_folder.absolute(), cache_folder) as folder:
                self._model = vosk.Model(str(folder))
            # A cut-off graph loads quietly, and then crashes the first grammar. This only raises.
            vosk.KaldiRecognizer(self._model, RATE)
        except Failure:
            raise
        except Exception as error:  # vosk raises nothing more specific
            raise Failure(
                f"The speech model in {model_folder} is damaged or incomplete. "
                "Delete that folder and start again to download it afresh."
            ) from error

    def knows(self, word: str) -> bool:
        """Whether the word, in lower case, is in the model's vocabulary."""
        return word.isprintable() and bool(self._model.vosk_model_find_word(word) > 0)

    def decoder(self, grammar: Grammar) -> Decoder:
        """A decoder for any mixture of the grammar's words."""
        if spare := self._spares.pop(grammar, None):
            return spare
        # Vosk counts the sentences into a bigram, so repeats are weights.
        sentences = [UNKNOWN]
        for sentence, weight in grammar:
            sentences += [sentence] * weight
        listed = json.dumps(sentences, ensure_ascii=False)
        return Decoder(self._vosk, self._vosk.KaldiRecognizer(self._model, round(RATE * _SLOWED), listed))

    def give_back(self, grammar: Grammar, decoder: Decoder) -> None:
        """Keep a finished decoder for reuse. It has forgotten the speaker, but its graph is already built."""
        if decoder.uses < _MOST_USES:
            self._spares[grammar] = decoder
        for stale in list(self._spares)[:-_SPARES]:
            self._spares.pop(stale, None)

    def transcribe(self, samples: Samples) -> str:
        """What was said, from the whole vocabulary. Too slow and too loose for play."""
        decoder = Decoder(self._vosk, self._vosk.KaldiRecognizer(self._model, RATE))
        decoder.feed(np.concatenate([_QUIET, samples]))
        return next((transcript.text for transcript in decoder.finish()), "")


@contextmanager
def _stand_in(model: Path, cache_folder: Path) -> Iterator[Path]:
    """The model with our own options. It is private and short-lived, so copies cannot collide."""
    parts = [part for part in model.iterdir() if part.name != "conf"]
    texts = {name: (model / "conf" / name).read_text(encoding="utf-8") for name in _OPTIONS}
    for parent in (cache_folder, None):
        folder = None
        try:
            if parent:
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


def _link(source: Path, link: Path) -> None:
    try:
        link.symlink_to(source)
    except OSError:  # Windows and FAT have no links for ordinary users
        if source.is_dir():
            shutil.copytree(source, link)
