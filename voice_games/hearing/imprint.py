"""What is kept of a spoken word: a few rows of numbers from Google's speech embedding, and no sound."""

import numpy as np
from numpy.typing import NDArray

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import networks
from voice_games.hearing import thresholds as t

Imprint = NDArray[np.float32]  # a row of unit length for each step through the word

_SPAN = 76  # frames that the network takes at once
_ROUND = np.random.default_rng(0).normal(size=(t.LONGEST_EXAMPLE + 3 * _SPAN) * FRAME).astype(np.float32)


def imprint(word: Samples) -> Imprint:
    """The word has been levelled. It is set in one fixed hiss, so that the room's own counts for little."""
    padded = np.pad(word[: (t.LONGEST_EXAMPLE + _SPAN) * FRAME], t.IMPRINT_MARGIN * FRAME)
    padded = np.pad(padded, (0, max(0, (_SPAN + 4) * FRAME - len(padded))))
    sound = (padded + _ROUND[: len(padded)] * np.float32(t.IMPRINT_HISS)) * np.float32(32767)
    [bands] = networks.session(networks.SPECTROGRAM).run(None, {"input": sound[None]})
    bands = bands[0, 0] / 10 + 2  # the scale that the embedding learnt on
    network = networks.session(networks.EMBEDDING)
    # One span at a time, since the network needs a megabyte for each.
    spans = (bands[None, at : at + _SPAN, :, None] for at in range(0, len(bands) - _SPAN + 1, t.IMPRINT_STEP))
    rows = np.array([network.run(None, {"input_1": span})[0].ravel() for span in spans])
    rows -= rows.mean(axis=0)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def distance(one: Imprint, other: Imprint) -> float:
    """The mean cosine distance along the best alignment of the two in time: 0 for the very same sound."""
    above = [0.0] + [np.inf] * len(other)
    for costs in (1 - one @ other.T).tolist():
        row = [np.inf]
        for at, cost in enumerate(costs):
            row.append(min(above[at] + 2 * cost, above[at + 1] + cost, row[at] + cost))
        above = row
    return above[-1] / (len(one) + len(other))
