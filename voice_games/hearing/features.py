"""What is kept of a spoken word: two small tables of numbers, and no sound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import networks
from voice_games.hearing import thresholds as t

Rows = NDArray[np.float32]  # one of unit length for each step through the word

_SPAN, _SPAN_STEP = 76, 8  # frames that the embedding takes at once, and the step that it was made for
_BANDS, _CEPSTRA, _CEPSTRUM_STEP = 32, 13, 3
_COSINES = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, np.arange(_CEPSTRA)))
_COSINES[:, 0] *= t.LOUDNESS_SAY
_LONGEST = 2 * t.LONGEST_EXAMPLE * FRAME
_HISS = np.random.default_rng(0).normal(0, t.IMPRINT_HISS, _LONGEST + 2 * t.IMPRINT_MARGIN * FRAME)


@dataclass(frozen=True)
class Imprint:
    """Two views, which make different mistakes."""

    embedding: Rows  # Google's speech embedding, which noise disturbs less
    cepstra: Rows  # the outline of the spectrum and its change, which a room disturbs less

    def distance(self, other: "Imprint") -> float:
        return (warped(self.embedding, other.embedding) + warped(self.cepstra, other.cepstra)) / 2


def imprint(word: Samples) -> Imprint:
    """The word has been levelled. It is set in one fixed hiss, so that the room's own counts for little."""
    padded = np.pad(word[:_LONGEST], t.IMPRINT_MARGIN * FRAME)
    sound = ((padded + _HISS[: len(padded)]) * 32767).astype(np.float32)
    [bands] = networks.session(networks.SPECTROGRAM).run(None, {"input": sound[None]})
    bands = bands[0, 0] / 10 + 2  # the scale that the embedding learnt on
    network = networks.session(networks.EMBEDDING)
    # One span at a time, to hold memory down.
    spans = (bands[None, at : at + _SPAN, :, None] for at in range(0, len(bands) - _SPAN + 1, _SPAN_STEP))
    embedding = np.array([network.run(None, {"input_1": span})[0].ravel() for span in spans])
    edge = t.IMPRINT_MARGIN - 4
    cepstra = bands[edge:-edge] @ _COSINES
    with_change = np.hstack([cepstra[2:-2], cepstra[4:] - cepstra[:-4]])
    return Imprint(_centred(embedding), _centred(with_change[::_CEPSTRUM_STEP]))


def _centred(rows: NDArray[np.floating]) -> Rows:
    """The mean is mostly the speaker and the microphone, which all of a player's words share."""
    rows = rows - rows.mean(axis=0)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def warped(one: Rows, other: Rows) -> float:
    """The mean cosine distance along the best alignment of the two in time: 0 for the very same sound."""
    above = [0.0] + [np.inf] * len(other)
    for costs in (1 - one @ other.T).tolist():
        row = [np.inf]
        for at, cost in enumerate(costs):
            row.append(min(above[at] + 2 * cost, above[at + 1] + cost, row[at] + cost))
        above = row
    return above[-1] / (len(one) + len(other))
