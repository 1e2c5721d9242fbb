"""Decides, frame by frame, what the recogniser may hear while the host's own sound is in the room."""

import logging
from collections import deque

import numpy as np

from voice_games.audio.echo.canceller import LATEST, Cancelled, Canceller
from voice_games.audio.echo.history import History
from voice_games.audio.echo.path import LONGEST_DELAY, likeness
from voice_games.audio.samples import FRAME, Samples, rms

log = logging.getLogger(__name__)

# Times are in frames.
_LOOK_BACK = 32  # a word is noticed at its vowel, and "stop" without its hiss is "talk"
_STAY_OPEN, _WORD_END = 48, 8
_AFTER_SPEECH = 4
_NEARLY_GONE = 6  # the last frames of an echo are too faint to matter, and may hold the start of a word
_AT_REST = LATEST + 80  # by now every echo has died away
_WARY = 1500  # of the host's speech, for which it takes turns after it has heard itself
_LONGEST_CHECKED = 380
# How loud a voice must be to be let through, as a share of the echo.
_OVER_CANCELLED, _OVER_SUBTRACTED, _OVER_UNCANCELLED = 0.12, 0.5, 1.6
_PRACTICE = 240  # a new filter leaks in bursts, so the bar comes down slowly
_LEFTOVER, _LEFTOVER_AFTER_WORD = 0.1, 0.35
_INAUDIBLE = 0.001
_OWN_VOICE, _OWN_VOICE_UNEXPECTED = 0.4, 0.55  # likeness


class EchoGate:
    """Three defences: cancellation, a gate on what is left, and `was_own_voice` on what got through.

    Until cancellation has proved itself, and whenever it is poor, the host takes turns: nothing is let
    through while its voice is in the room. Its sounds are not words, so a louder voice passes over them.
    """

    def __init__(self, talk_over: bool = True) -> None:
        self.canceller = Canceller()
        self._talk_over = talk_over
        self._passed = History(_LONGEST_CHECKED * FRAME)
        self._held: deque[Samples] = deque()
        self._levels: deque[float] = deque(maxlen=200)
        self._noise = self._offset = 0.0
        self._since_sound = self._since_speech = _AT_REST
        self._open_for = self._wary_for = self._loud_for = 0
        self.deaf = False  # the host is taking its turn

    @property
    def talks_over(self) -> bool:
        """Whether a word said over the host would be heard."""
        safe = self.canceller.reliable or self.canceller.no_echo
        return safe and self._talk_over and not self._wary_for

    def feed(self, heard: Samples, played: Samples, speech: bool) -> list[Samples | None]:
        """One frame in; out come the frames now decided, in order, with None for each that is barred."""
        self._since_sound = 0 if played.any() else self._since_sound + 1
        self._since_speech = 0 if speech else self._since_speech + 1
        self._wary_for -= speech and self._wary_for > 0
        heard = self._without_offset(heard)
        self._follow_noise(rms(heard))
        if self._since_sound > _AT_REST:
            self.canceller.rested += 1
            return [heard]
        frame = self.canceller(heard, played, speech, self._noise)
        reliable, subtracts = self.canceller.reliable, self.canceller.subtracts
        self.deaf = not self.talks_over and self._speech_is_in_the_room()
        if self.deaf:
            self._open_for = 0
            # The voice may have ended, and only its echo remain. An answer begun in that time is kept.
            if (reliable or subtracts) and not speech:
                return self._hold(frame.samples)
            return self._decide([*[None] * len(self._held), None])
        if frame.echo < max(_INAUDIBLE, 0.2 * self._noise):
            self._open_for = 0  # or the start of the next echo would pass for the rest of this word
            kept = list(self._held)[-_NEARLY_GONE:]
            return self._decide([*[None] * (len(self._held) - len(kept)), *kept, heard])
        return self._gate(frame, self._bar(frame))

    def was_own_voice(self, frames: int) -> bool:
        """Whether the last frames let through were the host itself, as when its speaker has been moved."""
        if self._since_speech > min(frames + LATEST, _AT_REST):
            return False
        self.canceller.search()
        if self.canceller.steady_for < frames and self._since_speech < frames:
            log.debug("the echo changed during an utterance, which is dropped")
            return True
        passed = self._passed.last(min(frames, _LONGEST_CHECKED) * FRAME)
        played = self.canceller.played.last(len(passed) + LONGEST_DELAY, ago=len(self._held) * FRAME)
        alike = likeness(passed, played)
        if alike < (_OWN_VOICE_UNEXPECTED if self.canceller.no_echo else _OWN_VOICE):
            return False
        log.debug("heard its own voice (likeness %.2f), and will take turns for a while", alike)
        self._wary_for = _WARY
        return True

    def _bar(self, frame: Cancelled) -> float:
        canceller = self.canceller
        if not (canceller.reliable or canceller.subtracts):
            return _OVER_UNCANCELLED
        # A long reverberation outlasts the filter, so the end of an echo is cancelled worst.
        lowest = _OVER_CANCELLED if canceller.reliable and not frame.dying_away else _OVER_SUBTRACTED
        unpractised = _OVER_UNCANCELLED * (_OVER_CANCELLED / _OVER_UNCANCELLED) ** (
            canceller.practice / _PRACTICE
        )
        distorted = min(1.0, 2 * canceller.leftover)
        return float(max(lowest, unpractised, distorted))

    def _gate(self, frame: Cancelled, share: float) -> list[Samples | None]:
        loud = frame.level > max(share * frame.echo, 2 * self._noise, 2 * _INAUDIBLE)
        self._loud_for = self._loud_for + 1 if loud else 0
        self._open_for = _STAY_OPEN if self._loud_for >= 3 else max(0, self._open_for - 1)
        # What is no louder than leftover echo is turned down, or the ear would not notice a word end.
        level = rms(frame.samples) + 1e-9
        leftover = _LEFTOVER_AFTER_WORD if 0 < self._open_for < _STAY_OPEN - _WORD_END else _LEFTOVER
        gain = max((level / (leftover * frame.echo)) ** 2, 1.5 * self._noise / level)
        samples = frame.samples * np.float32(min(1.0, gain))
        return self._decide([*self._held, samples]) if self._open_for else self._hold(samples)

    def _hold(self, samples: Samples) -> list[Samples | None]:
        self._held.append(samples)
        if len(self._held) <= _LOOK_BACK:
            return []
        self._held.popleft()
        self._passed.add(_SILENCE)
        return [None]

    def _decide(self, frames: list[Samples | None]) -> list[Samples | None]:
        self._held.clear()
        for frame in frames:
            self._passed.add(_SILENCE if frame is None else frame)
        return frames

    def _speech_is_in_the_room(self) -> bool:
        path = self.canceller.path
        delay = path.delay // FRAME if path else 0 if self.canceller.searched else LATEST
        return self._since_speech <= delay + _AFTER_SPEECH

    def _without_offset(self, heard: Samples) -> Samples:
        """A cheap microphone's steady offset would pass for loud noise."""
        self._offset += 0.01 * (float(heard.sum()) / FRAME - self._offset)
        return heard - np.float32(self._offset) if abs(self._offset) > _INAUDIBLE else heard

    def _follow_noise(self, level: float) -> None:
        """The noise is a low level among the last two seconds, which have a pause in them somewhere."""
        self._levels.append(level)
        if len(self._levels) == self._levels.maxlen:
            self._noise = sorted(self._levels)[10]
            for _ in range(50):
                self._levels.popleft()


_SILENCE = np.zeros(FRAME, np.float32)
