"""The Moonshine adapter: sound in, and frames of features or transcripts of any words out."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import Samples
from voice_games.hearing import networks

Frames = NDArray[np.float32]  # a row of 288 features for each 24 ms

END = " . "  # follows the last word of a whole text
_START_TOKEN, _END_TOKEN = 1, 2
_SHORTEST = 1600  # samples; the encoder's filters need some to work on
_FRAMES_PER_TOKEN = 5  # nobody speaks faster, so anything more is the decoder going round in circles
_NO_PAST = np.zeros((1, 8, 0, 36), np.float32)
_WIDTH, _NEXT_TOKENS = 8, 60  # texts that are followed at once, and ways in which each may go on
_BEHIND_BEST, _BEHIND_ENDED = 9.0, 4.0  # a text that scores this much less is given up


class Text(NamedTuple):
    score: float  # its fit, and its bias
    fit: float  # to the sound: a log-probability
    words: str  # in lower case
    token: int = _START_TOKEN  # its last
    parent: int = 0


def encode(samples: Samples, models_folder: Path) -> Frames:
    sound = np.pad(samples, (0, max(_SHORTEST - len(samples), 0))).astype(np.float32)
    [frames] = networks.session(models_folder, networks.ENCODER).run(None, {"input_values": sound[None]})
    return np.asarray(frames[0], np.float32)


def transcribe(samples: Samples, models_folder: Path, bias: Callable[[str], float]) -> list[Text]:
    """Likely texts, by a beam search. `bias` scores a text so far, whose last word may be unfinished."""
    frames, pieces = encode(samples, models_folder), _pieces(models_folder)
    decoder = _Decoder(frames, models_folder)
    texts: list[Text] = [Text(0, 0, "")]
    ended: dict[str, Text] = {}
    for _ in range(4 + len(frames) // _FRAMES_PER_TOKEN):
        longer: dict[str, Text] = {}
        for parent, fits in enumerate(decoder.next_fits(texts)[:, : len(pieces)]):
            for token in np.argpartition(-fits, _NEXT_TOKENS)[:_NEXT_TOKENS].tolist():
                words = (texts[parent].words + pieces[token]).replace("  ", " ").lstrip()
                fit, found = texts[parent].fit + float(fits[token]), ended if token == _END_TOKEN else longer
                # Texts that differ only in capitals or punctuation are one.
                if pieces[token] and words.strip(END) and (words not in found or fit > found[words].fit):
                    found[words] = Text(fit + bias(words), fit, words, token, parent)
        texts = sorted(longer.values(), reverse=True)[:_WIDTH]
        least = max([texts[0].score - _BEHIND_BEST, *(end.score - _BEHIND_ENDED for end in ended.values())])
        texts = [text for text in texts if text.score > least]
        # The best fit is followed however much the bias is against it, since other talk must be able to win.
        plain = max([*longer.values(), *ended.values()], key=lambda text: text.fit)
        if plain.token != _END_TOKEN and plain not in texts:
            texts.append(plain)
        if not texts:
            break
    return [text._replace(words=text.words.removesuffix(END)) for text in ended.values()]


class _Decoder:
    """Remembers what the network has made of the sound, and of each text so far."""

    def __init__(self, frames: Frames, models_folder: Path) -> None:
        self._frames, self._network = frames[None], networks.session(models_folder, networks.DECODER)
        self._past = {each.name: _NO_PAST for each in self._network.get_inputs() if "past" in each.name}

    def next_fits(self, texts: list[Text]) -> NDArray[np.float32]:
        """For each text, the log-probability of every token that could follow it."""
        parents, begun = [text.parent for text in texts], texts[0].token != _START_TOKEN
        past = {
            name: kept[parents if "decoder" in name else [0] * len(texts)]
            for name, kept in self._past.items()
        }
        inputs = {
            "input_ids": [[text.token] for text in texts],
            "encoder_hidden_states": self._frames.repeat(len(texts), axis=0),
            "use_cache_branch": [begun],
        }
        scores, *present = self._network.run(None, inputs | past)
        # What it makes of the sound is given only at the first step.
        self._past |= {
            name: new for name, new in zip(past, present, strict=True) if "decoder" in name or not begun
        }
        scores = scores[:, -1] - scores[:, -1].max(axis=1, keepdims=True)
        return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))


@cache
def _pieces(models_folder: Path) -> list[str]:
    """Each token's letters. The rest of the file is only for writing tokens, and would take 30 MB to read."""
    content = (models_folder / networks.TOKENS).read_bytes()
    table = content[content.index(b'"vocab":') + len('"vocab":') : content.rindex(b'"merges":')]
    tokens = json.JSONDecoder().raw_decode(table.decode().lstrip())[0]
    plain = (token.lower().replace("\u2019", "'") for token in tokens)
    pieces = ["" if token.startswith("<") else re.sub("[^a-z0-9']+", " ", token) for token in plain]
    pieces[_END_TOKEN] = END
    return pieces
