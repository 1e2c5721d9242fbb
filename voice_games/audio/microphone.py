"""Makes an odd microphone sound like a usual one."""

import logging
from collections import deque
from itertools import islice

import numpy as np

from voice_games.audio.samples import HEARING_RATE, Samples, decibels

log = logging.getLogger(__name__)

_MEMORY = 0.9997  # for each 10 ms, so that a channel's loudest moment counts for about half a minute
_CLEARLY_LOUDER = 4.0  # in power; each change of channel moves the echo
_FAR_LOUDER = 30.0  # in power; two working channels never differ so much

# Levels are the RMS of 10 ms.
_TOO_LOW = 0.004  # a voice across a room, or the host's echo, passes this on any working microphone
_BOOSTED = 0.1
_MOST_BOOST = 300.0
_OVER_FLOOR = 8.0
_LEAST_FLOOR = 1e-5  # a noise gate gives zeros, and now and then a faint sound that is not a voice
_EVIDENCE = 4  # frames in a row; the start of a word at a usual level is faint for less
_FLOOR_FRAMES = 100
# A voice stays near its peak for this many frames in a second, and a knock dies away sooner.
_HELD_FRAMES, _NEAR_PEAK = 15, 0.25


class ChannelPicker:
    """Follows the loudest channel. A sum would lose a voice whose two channels are in opposite phase."""

    def __init__(self, channels: int, rate: int = HEARING_RATE) -> None:
        self._frame = rate // 100
        self._powers = np.zeros((_FLOOR_FRAMES, channels))
        self._loudest = np.zeros(channels)
        self._chosen = 0

    def __call__(self, interleaved: Samples) -> Samples:
        channels = interleaved.reshape(-1, len(self._loudest))
        for frame in np.array_split(channels, max(1, round(len(channels) / self._frame))):
            changes = frame[1:] - frame[:-1]  # hum and a steady offset hardly count
            self._follow(np.einsum("ij,ij->j", changes, changes) / max(1, len(frame)))
        return channels[:, self._chosen]

    def _follow(self, power: Samples) -> None:
        self._powers[:-1], self._powers[-1] = self._powers[1:], power
        lasting = self._powers[-_EVIDENCE:].min(axis=0)  # a click is over too soon to count
        self._loudest = np.fmax(self._loudest * _MEMORY, lasting)
        best = int(lasting.argmax())
        if lasting[best] > _FAR_LOUDER * max(power[self._chosen], self._powers[:, best].min()):
            self._loudest = lasting  # the chosen channel is missing a sound, whatever it had before
        best = int(self._loudest.argmax())
        if self._loudest[best] > _CLEARLY_LOUDER * self._loudest[self._chosen]:
            self._chosen = best


class Booster:
    """Turns up a microphone on which no voice has ever been loud, though something stood out of its noise.

    It goes by the loudest held sound so far, and so soon settles. A gain that followed the voice would harm
    both the recogniser and the echo's filter.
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
        if self.gain == 1:
            return frame
        # A knock, or the start of a loud word, is turned up less before the gain has changed.
        peak = max(islice(reversed(self._levels), _HELD_FRAMES))
        return frame * np.float32(max(1, _BOOSTED / peak) if peak * self.gain > 3 * _BOOSTED else self.gain)

    def _follow(self, level: float) -> None:
        self._levels.append(level)
        levels = sorted(self._levels)
        peak, voiced = levels[-1], _OVER_FLOOR * max(levels[len(levels) // 2], _LEAST_FLOOR)
        held = levels[-_HELD_FRAMES] if len(levels) >= _HELD_FRAMES else 0
        if held > _NEAR_PEAK * peak and peak > min(voiced, _TOO_LOW):
            self._loudest = max(self._loudest, peak)
        self._stood_out = self._stood_out + 1 if level > voiced else 0
        if self.gain == 1:
            if self._stood_out >= _EVIDENCE and (loudest := max(self._loudest, peak)) < _TOO_LOW:
                self.gain = min(_MOST_BOOST, _BOOSTED / loudest)
                log.debug("the microphone is very low, and is turned up %.0f dB", decibels(self.gain))
        elif self._loudest >= 2 * _TOO_LOW:
            self.gain = 1.0
            log.debug("the microphone is not low after all")
        elif self._loudest and not _BOOSTED / 3 < self._loudest * self.gain < 3 * _BOOSTED:
            self.gain = min(_MOST_BOOST, _BOOSTED / self._loudest)
