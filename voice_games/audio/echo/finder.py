"""Looks for the echo in the latest sound, and keeps to what it has found until that is clearly wrong."""

import logging
from collections import deque

from voice_games.audio.echo.bands import spectrogram
from voice_games.audio.echo.history import History
from voice_games.audio.echo.path import (
    DELAY_FRAMES,
    LONGEST_DELAY,
    EchoPath,
    envelope_match,
    gain_between,
    waveform_match,
)
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples

log = logging.getLogger(__name__)

# Times are in frames.
COMPARED = 110  # how much sound one search looks at
_SAME_DELAY = 2
_WORD_FRAMES, _PHRASE_FRAMES = 20, 70
_SEARCHES_TO_FORGET = 6
# Levels of `envelope_match`. Unrelated voices reach 0.3, and real echoes are seldom under 0.4.
_CERTAIN, _LIKELY, _POSSIBLE = 0.6, 0.5, 0.3
_SAME_WAVEFORM = 0.45  # of `waveform_match`; another voice saying the same word reaches 0.3


class Finder:
    def __init__(self) -> None:
        self.searched = False  # until then, having no path does not mean that there is no echo
        self.heard = History(4 * HEARING_RATE)
        self.played = History(LONGEST_DELAY + 4 * HEARING_RATE)
        self._speech: deque[bool] = deque([False] * (DELAY_FRAMES + COMPARED), maxlen=DELAY_FRAMES + COMPARED)
        self._frames = self._misses = 0
        self._candidate: tuple[int, int] | None = None  # a delay, and when it was first seen

    def add(self, heard: Samples, played: Samples, speech: bool) -> None:
        self.heard.add(heard)
        self.played.add(played)
        self._speech.append(speech)
        self._frames += 1

    def spoke(self, ago: int) -> bool:
        return self._speech[-1 - min(DELAY_FRAMES, ago)]

    def search(self, known: EchoPath | None) -> EchoPath | None:
        """The path from now on: the known one, a new one, or none."""
        heard = spectrogram(self.heard.last((COMPARED + 1) * FRAME))
        played = spectrogram(self.played.last((COMPARED + 1 + DELAY_FRAMES) * FRAME))
        match = envelope_match(heard, played)
        delay = int(match.argmax())
        gain = gain_between(heard, played[DELAY_FRAMES - delay :][:COMPARED])
        if match[delay] < _POSSIBLE or gain < 1e-4:
            self._candidate = None
            return self._missed(known)
        if known and abs(delay - known.delay / FRAME) <= _SAME_DELAY:
            self._misses, self._candidate = 0, None
            # Slow to rise, because a child's voice adds to the measure.
            return EchoPath(known.delay, 0.7 * known.gain + 0.3 * min(gain, 2 * known.gain))
        if not self._is_confirmed(delay, match[delay]):
            return known
        self._misses, self._candidate, self.searched = 0, None, True
        return EchoPath(delay * FRAME, gain)

    def _is_confirmed(self, delay: int, match: float) -> bool:
        """A child who answers "Say roll!" with "Roll!" is a little like an echo, but not for long."""
        if not self._candidate or abs(delay - self._candidate[0]) > _SAME_DELAY:
            self._candidate = delay, self._frames
        if match >= _CERTAIN and self._speech_due(delay) >= _PHRASE_FRAMES:
            return True
        if match >= _LIKELY and self._speech_due(delay) >= _WORD_FRAMES:
            heard = self.heard.last(COMPARED * FRAME)
            played = self.played.last(len(heard) + 2 * FRAME, ago=max(0, delay - 1) * FRAME)
            if not self.searched or waveform_match(heard, played) >= _SAME_WAVEFORM:
                return True
        return self._frames - self._candidate[1] >= (COMPARED * 3 // 2 if self.searched else COMPARED // 2)

    def _missed(self, known: EchoPath | None) -> EchoPath | None:
        """A miss counts only if an echo was due: at the known delay, or else at the longest."""
        if self._speech_due(known.delay // FRAME if known else DELAY_FRAMES) < _WORD_FRAMES:
            return known
        self._misses += 1
        if known and self._misses < _SEARCHES_TO_FORGET:
            return known
        if known or not self.searched:
            log.debug("no echo")
        self.searched = True
        return None

    def _speech_due(self, delay: int) -> int:
        return sum(list(self._speech)[DELAY_FRAMES - delay :][:COMPARED])
