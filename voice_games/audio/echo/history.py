"""The last few seconds of a stream of sound. They are held in memory only."""

import numpy as np

from voice_games.audio.samples import Samples


class History:
    """Begins full of silence. Twice the room is kept, so that adding seldom has to move anything."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._samples = np.zeros(2 * length, np.float32)
        self._end = length

    def add(self, samples: Samples) -> None:
        if self._end + len(samples) > len(self._samples):
            self._samples[: self._length] = self.last(self._length)
            self._end = self._length
        self._samples[self._end : self._end + len(samples)] = samples
        self._end += len(samples)

    def last(self, count: int, ago: int = 0) -> Samples:
        """A view of `count` samples that ended `ago` samples back, good until more are added."""
        return self._samples[self._end - ago - count : self._end - ago]
