"""Makes an odd microphone sound like a usual one."""

import logging
from collections import deque

import numpy as np

from voice_games.audio.samples import Samples, decibels

log = logging.getLogger(__name__)

_MEMORY = 0.9997  # for each block, so that a channel's loudest moment counts for about half a minute
_CLEARLY_LOUDER = 4.0  # in power; each change of channel moves the echo

# Levels are the RMS of 10 ms.
_TOO_LOW = 0.004  # a voice across a room, or the host's echo, passes this on any working microphone
_BOOSTED = 0.1
_MOST_BOOST = 300.0
_OVER_FLOOR = 8.0
_LEAST_FLOOR = 1e-5  # a noise gate gives zeros, and now and then a faint sound that is not a voice
_EVIDENCE = 4  # frames in a row; the start of a word at a usual level is faint for less
_FLOOR_FRAMES = 100


class ChannelPicker:
    """Follows the loudest channel. A sum would lose a voice whose two channels are in opposite phase."""

    def __init__(self, channels: int) -> None:
        self._loudest = np.zeros(channels)
        self._chosen = 0

    def __call__(self, interleaved: Samples) -> Samples:
        channels = interleaved.reshape(-1, len(self._loudest))
        changes = channels[1:] - channels[:-1]  # hum and a steady offset hardly count
        self._loudest = np.fmax(self._loudest * _MEMORY, np.einsum("ij,ij->j", changes, changes))
        best = int(self._loudest.argmax())
        if self._loudest[best] > _CLEARLY_LOUDER * self._loudest[self._chosen]:
            self._chosen = best
        return channels[:, self._chosen]


class Booster:
    """Turns up a microphone on which nothing has ever been loud, though something stood out of its noise.

    It goes by the loudest sound so far, and so soon settles. A gain that followed the voice would harm both
    the recogniser and the echo's filter.
    """

    def __init__(self) -> None:
        self.gain = 1.0
        self._loudest = 0.0
        self._levels: deque[float] = deque(maxlen=_FLOOR_FRAMES)
        self._stood_out = 0

    def __call__(self, frame: Samples) -> Samples:
        if self._loudest < _TOO_LOW or self.gain > 1:
            changes = frame - frame.sum() / len(frame)
            self._follow(float(changes.dot(changes) / len(frame)) ** 0.5)
        return frame if self.gain == 1 else frame * np.float32(self.gain)

    def _follow(self, level: float) -> None:
        self._loudest = max(self._loudest, level)
        if self.gain == 1:
            self._levels.append(level)
            floor = max(sorted(self._levels)[len(self._levels) // 2], _LEAST_FLOOR)
            self._stood_out = self._stood_out + 1 if level > _OVER_FLOOR * floor else 0
            if self._stood_out >= _EVIDENCE and self._loudest < _TOO_LOW:
                self.gain = min(_MOST_BOOST, _BOOSTED / self._loudest)
                log.debug("the microphone is very low, and is turned up %.0f dB", decibels(self.gain))
        elif self._loudest >= 2 * _TOO_LOW:
            self.gain = 1.0
            log.debug("the microphone is not low after all")
        elif self._loudest * self.gain > 3 * _BOOSTED:
            self.gain = _BOOSTED / self._loudest
