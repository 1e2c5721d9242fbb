"""The room's own noise in each band, measured in the pauses of everything else."""

from collections import deque

import numpy as np

from voice_games.audio.echo.bands import BANDS, spectrogram
from voice_games.audio.samples import Samples

FRAMES = 200  # two seconds have a pause in them somewhere
SILENT = 1e-10
_REVIEW_EVERY = 25
_REVIEWS_KEPT = 40  # through a long sentence, what is left of its echo must not pass for noise


class Noise:
    def __init__(self) -> None:
        self.powers, self.total = np.full(BANDS, SILENT), SILENT
        self._lately: deque[np.ndarray] = deque(maxlen=FRAMES)
        self._reviews: deque[np.ndarray] = deque(maxlen=_REVIEWS_KEPT)
        self._frames = 0

    def start_from(self, heard: Samples) -> None:
        self._lately = deque(spectrogram(heard), maxlen=FRAMES)
        self._reviews.clear()
        self._review()

    def add(self, powers: np.ndarray) -> None:
        self._lately.append(powers)
        self._frames += 1
        if self._frames % _REVIEW_EVERY == 0:
            self._review()

    def _review(self) -> None:
        powers = np.array(self._lately)
        powers = powers[powers.any(axis=1)]  # zeros come from a device that has only just opened
        rank = len(powers) // 8
        # In steady noise, the mean is this much more than the frame of that rank.
        self._reviews.append(2.5 * np.partition(powers, rank, axis=0)[rank] if rank > 2 else np.zeros(BANDS))
        self.powers = np.min(self._reviews, axis=0) + SILENT
        self.total = float(self.powers.sum())
