"""How each player says each word, as tables of features and never as sound. It is held only in memory."""

from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import networks
from voice_games.hearing import thresholds as t

Rows = NDArray[np.float32]  # a row of unit length for each step through the word

_SPAN, _SPAN_STEP = 76, 8  # frames that the embedding takes at once, and the step that it was made for
_BANDS, _CEPSTRA, _CEPSTRUM_STEP = 32, 13, 3
_COSINES = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, np.arange(_CEPSTRA)))
_COSINES[:, 0] *= t.LOUDNESS_WEIGHT
_LONGEST = 2 * t.LONGEST_WORD_FRAMES * FRAME
_HISS = np.random.default_rng(0).normal(0, t.HISS_LEVEL, _LONGEST + 2 * t.PADDING_FRAMES * FRAME)


@dataclass(frozen=True)
class Features:
    """Two descriptions of a spoken word, which make different mistakes."""

    embedding: Rows  # Google's speech embedding, which noise disturbs less
    cepstra: Rows  # the outline of the spectrum and its change, which a room disturbs less

    def distance(self, other: "Features") -> float:
        by_embedding = aligned_distance(self.embedding, other.embedding)
        return (by_embedding + aligned_distance(self.cepstra, other.cepstra)) / 2


def features(word: Samples, models_folder: Path) -> Features:
    """The word has been levelled. A fixed hiss is added, so that the room's own hiss counts for little."""
    padded = np.pad(word[:_LONGEST], t.PADDING_FRAMES * FRAME)
    sound = ((padded + _HISS[: len(padded)]) * 32767).astype(np.float32)
    [bands] = networks.session(models_folder, networks.SPECTROGRAM).run(None, {"input": sound[None]})
    bands = bands[0, 0] / 10 + 2  # the scale that the embedding learnt on
    network = networks.session(models_folder, networks.EMBEDDING)
    # One span at a time, to hold memory down.
    spans = (bands[None, at : at + _SPAN, :, None] for at in range(0, len(bands) - _SPAN + 1, _SPAN_STEP))
    embedding = np.array([network.run(None, {"input_1": span})[0].ravel() for span in spans])
    edge = t.PADDING_FRAMES - 4
    cepstra = bands[edge:-edge] @ _COSINES
    with_change = np.hstack([cepstra[2:-2], cepstra[4:] - cepstra[:-4]])
    return Features(_centred(embedding), _centred(with_change[::_CEPSTRUM_STEP]))


def _centred(rows: NDArray[np.floating]) -> Rows:
    """The mean is mostly the speaker and the microphone, which all of a player's words share."""
    rows = rows - rows.mean(axis=0)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def aligned_distance(one: Rows, other: Rows) -> float:
    """The mean cosine distance along the best alignment of the two in time: 0 for the very same sound."""
    above = [0.0] + [np.inf] * len(other)
    for costs in (1 - one @ other.T).tolist():
        row = [np.inf]
        for at, cost in enumerate(costs):
            row.append(min(above[at] + 2 * cost, above[at + 1] + cost, row[at] + cost))
        above = row
    return above[-1] / (len(one) + len(other))


@dataclass(frozen=True)
class Likeness:
    """What a player's examples of one answer say about an utterance."""

    evidence: float  # the log of how much likelier they make that answer
    own: bool  # the example is a sound of the player's own, in which the recogniser does not find the word


@dataclass(frozen=True)
class _Label:
    speaker: str | None
    answer: str
    own: bool  # kept distance, so that a parent's clear "yes" cannot push out the child's sound


class Examples:
    def __init__(self) -> None:
        self.learnt = 0
        self._kept: dict[_Label, deque[Features]] = defaultdict(lambda: deque(maxlen=t.EXAMPLES_KEPT))

    def keep(self, speaker: str | None, answer: str, example: Features, own: bool) -> None:
        self._kept[_Label(speaker, answer, own)].append(example)
        self.learnt += 1

    def has(self, speaker: str | None, answers: Collection[str], own: bool = False) -> bool:
        return any(label.own or not own for label in self._labels_for(speaker, answers))

    def compare(self, speaker: str | None, answers: Collection[str], said: Features) -> dict[str, Likeness]:
        """An answer with no example is left out, and so neither gains nor loses."""
        distances = {
            label: min(said.distance(example) for example in self._kept[label])
            for label in self._labels_for(speaker, answers)
        }
        nearest_last = sorted(distances, key=distances.__getitem__, reverse=True)
        return {label.answer: Likeness(_evidence(distances[label]), label.own) for label in nearest_last}

    def _labels_for(self, speaker: str | None, answers: Collection[str]) -> list[_Label]:
        """A question to the whole table may be answered by anybody."""
        return [
            label
            for label in self._kept
            if label.answer in answers and (speaker is None or label.speaker in (speaker, None))
        ]


def _evidence(distance: float) -> float:
    return min(max((t.EVEN_DISTANCE - distance) / t.STEP_DISTANCE, t.LEAST_EVIDENCE), t.MOST_EVIDENCE)
