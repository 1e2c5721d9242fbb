"""The Moonshine adapter: sound in, and frames of features or a transcript of any words out."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import Samples
from voice_games.hearing import networks

Frames = NDArray[np.float32]  # a row of 288 features for each 24 ms

_START, _END = 1, 2
_SHORTEST = 1600  # samples; the encoder's filters need some to work on
_FRAMES_PER_TOKEN = 5  # nobody speaks faster, so anything more is the decoder going round in circles
_NO_PAST = np.zeros((1, 8, 0, 36), np.float32)


def encode(samples: Samples, models_folder: Path) -> Frames:
    sound = np.pad(samples, (0, max(_SHORTEST - len(samples), 0))).astype(np.float32)
    [frames] = networks.session(models_folder, networks.ENCODER).run(None, {"input_values": sound[None]})
    return np.asarray(frames[0], np.float32)


def transcribe(samples: Samples, models_folder: Path) -> str:
    """The likeliest words, with capitals and punctuation."""
    frames, decoder = encode(samples, models_folder), networks.session(models_folder, networks.DECODER)
    past = {each.name: _NO_PAST for each in decoder.get_inputs() if each.name.startswith("past")}
    tokens = [_START]
    while tokens[-1] != _END and len(tokens) < 4 + len(frames) // _FRAMES_PER_TOKEN:
        begun = len(tokens) > 1
        inputs = {
            "input_ids": [tokens[-1:]],
            "encoder_hidden_states": frames[None],
            "use_cache_branch": [begun],
        }
        scores, *present = decoder.run(None, inputs | past)
        # What it makes of the sound is given only at the first step.
        past |= {name: new for name, new in zip(past, present, strict=True) if "decoder" in name or not begun}
        tokens.append(int(scores[0, -1, : len(_pieces(models_folder))].argmax()))
    pieces = (_pieces(models_folder)[token] for token in tokens)
    return "".join(piece for piece in pieces if not piece.startswith("<")).replace("▁", " ").strip()


@cache
def _pieces(models_folder: Path) -> list[str]:
    """Each token's letters. The rest of the file is only for writing tokens, and would take 30 MB to read."""
    content = (models_folder / networks.TOKENS).read_bytes()
    table = content[content.index(b'"vocab":') + len('"vocab":') : content.rindex(b'"merges":')]
    return list(json.JSONDecoder().raw_decode(table.decode().lstrip())[0])
