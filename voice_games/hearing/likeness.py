"""Describes a spoken word by its features, and measures how like a player's examples it is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples
from voice_games.hearing import moonshine
from voice_games.hearing import thresholds as t
from voice_games.storage.voices import Example, Features

Rows = NDArray[np.floating]  # a row for each step through the word

# Kept examples were made with these. A change to any of them needs a new NETWORK in storage/voices.py.
_HISS_LEVEL = 0.002  # 40 dB under the word, which hides the differences between quiet rooms
_STEP, _PADDING_STEPS = 384, 8  # samples to one of the encoder's rows, and rows of hiss on either side
_WINDOW, _BANDS, _CEPSTRA, _CEPSTRUM_STEP = 400, 32, 13, 3
_LONGEST = 2 * t.LONGEST_WORD_FRAMES * FRAME
_HISS = np.random.default_rng(0).normal(0, _HISS_LEVEL, _LONGEST + 2 * _PADDING_STEPS * _STEP)
_MELS = np.log1p(np.fft.rfftfreq(512, 1 / HEARING_RATE) / 700)
_CENTRES, _SPACING = np.linspace(np.log1p(60 / 700), np.log1p(7000 / 700), _BANDS + 2, retstep=True)
_FILTERS = np.maximum(0, 1 - abs(_MELS[:, None] - _CENTRES[1:-1]) / _SPACING)
# Loudness and the broad slope would swamp the spectrum's shape, so they are turned down.
_COSINES = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, np.arange(_CEPSTRA)))
_COSINES *= np.sqrt([0.09, *range(1, _CEPSTRA)])


@dataclass(frozen=True)
class Likeness:
    """What a player's examples of one answer say about an utterance."""

    evidence: float  # for that answer if above 0, and against it if below
    nearest: Example
    lead: float = 0.0  # over the next likest answer, in the same steps


def features(word: Samples, models_folder: Path) -> Features:
    """The word has been levelled."""

    def padded(samples: int) -> Samples:
        sound = np.pad(word[:_LONGEST], samples)
        return np.asarray(sound + _HISS[: len(sound)], np.float32)

    encoded = moonshine.encode(padded(_PADDING_STEPS * _STEP), models_folder)[_PADDING_STEPS:]
    pairs = max((len(encoded) - _PADDING_STEPS) // 2, 1)
    encoded = encoded[: 2 * pairs].reshape(pairs, 2, -1).mean(axis=1)
    windows = np.lib.stride_tricks.sliding_window_view(padded(2 * _STEP), _WINDOW)[::FRAME]
    cepstra = np.log(abs(np.fft.rfft(windows * np.hanning(_WINDOW), 512)) ** 2 @ _FILTERS) @ _COSINES
    cepstra = np.hstack([cepstra[2:-2], cepstra[4:] - cepstra[:-4]])[::_CEPSTRUM_STEP]
    # Their mean is mostly the room and the microphone.
    return Features(_packed(encoded), _packed(cepstra - cepstra.mean(axis=0)))


def compare(said: Features, examples: Iterable[Example]) -> dict[str, Likeness]:
    """An answer with no example is left out, and so neither gains nor loses."""
    encoded, cepstra = _unpacked(said.encoded), _unpacked(said.cepstra)
    groups: dict[object, list[tuple[float, Example]]] = defaultdict(list)
    for each in examples:
        distance = aligned_distance(encoded, _unpacked(each.features.encoded))
        distance += aligned_distance(cepstra, _unpacked(each.features.cepstra)) * t.CEPSTRA_FACTOR
        groups[each.speaker, each.answer, each.own].append((distance, each))
    # The nearest two count, so one mislearnt example neither draws other words nor hides its own.
    pairs = [sorted(group, key=lambda item: item[0])[:2] for group in groups.values()]
    averaged = [(fmean(distance for distance, _ in pair), pair[0][1]) for pair in pairs]
    best = {each.answer: (distance, each) for distance, each in sorted(averaged, key=lambda item: -item[0])}
    likenesses = {}
    for answer, (distance, nearest) in best.items():
        # Another room moves all examples away alike, so each is measured against the other words'.
        others = [other for key, (other, _) in best.items() if key != answer]
        steps = (fmean(others + [t.OTHER_WORD_DISTANCE] * 2) - distance) / t.STEP_DISTANCE
        lead = (min([*others, t.OTHER_WORD_DISTANCE]) - distance) / t.STEP_DISTANCE
        likenesses[answer] = Likeness(max(steps, 0) - 1, nearest, max(lead, 0))
    return likenesses


def aligned_distance(one: Rows, other: Rows) -> float:
    """The mean cosine distance along the best alignment of the two in time: 0 for the very same sound."""
    above = [0.0] + [np.inf] * len(other)
    for costs in (1 - one @ other.T).tolist():
        row = [np.inf]
        for at, cost in enumerate(costs):
            row.append(min(above[at] + 2 * cost, above[at + 1] + cost, row[at] + cost))
        above = row
    return above[-1] / (len(one) + len(other))


def _packed(rows: Rows) -> tuple[bytes, ...]:
    """Only a row's direction counts, so it is scaled to fill its bytes."""
    scaled = rows * 127 / (abs(rows).max(axis=1, keepdims=True) + 1e-9)
    return tuple(row.tobytes() for row in scaled.round().astype(np.int8))


def _unpacked(packed: Sequence[bytes]) -> Rows:
    rows = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
