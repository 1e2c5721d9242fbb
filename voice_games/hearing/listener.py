"""From the device's blocks to utterances: resampling, the echo gate, and the ear."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from voice_games.audio.downsampler import Downsampler
from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.microphone import Booster
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, joined
from voice_games.audio.transport import Block
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import CHATTER

if TYPE_CHECKING:
    from voice_games.hearing.ear import Began, Ear

_PRE_ONSET_FRAMES = 25  # how much of an utterance comes before the ear notices it
_FOLLOW_ON_FRAMES = 60  # after a verdict, more words may still join the same utterance
_REPLY_FRAMES = 8  # with only the host heard for this long, its reply has begun
_LOWERED_FRAMES = 200  # the host lowers its voice no longer, or others' talk would drown its question
_WORD_FRAMES = 200  # one word, with the pause after it
_SILENCE = np.zeros(FRAME, np.float32)


class Listener:
    """It has no thread or clock. Without an `ear` it still learns the echo."""

    def __init__(self, ear: "Ear | None" = None, talk_over: bool = True) -> None:
        self.ear = ear
        self._talk_over = talk_over
        self._booster = Booster()
        self._utterance: int | None = None  # its length so far, in frames
        self._player = False  # the utterance is a near voice's
        self._follow_on = self._blocked_frames = 0
        self.begin(HEARING_RATE, HEARING_RATE)

    def begin(self, rate: int, microphone_rate: int) -> list[Verdict]:
        """Start on a newly opened device, whose echo is not known. That ends any utterance."""
        self.gate = EchoGate(self._talk_over)
        self._downsamplers = Downsampler(microphone_rate), Downsampler(rate)
        self._heard = self._played = _SILENCE[:0]
        if self._utterance is None:
            return []
        if self.ear:
            self.ear.reset()
        return [self._conclude(CHATTER)]

    @property
    def in_utterance(self) -> bool:
        return self._utterance is not None

    @property
    def interrupted(self) -> bool:
        """Whether a player has just begun to talk, so that the host should lower its voice."""
        return self._player and (self._utterance or 0) < _LOWERED_FRAMES

    def feed(self, block: Block) -> "list[Began | Verdict]":
        heard = np.concatenate((self._heard, self._downsamplers[0](block.recorded)))
        played = np.concatenate((self._played, self._downsamplers[1](block.played)))
        whole = min(len(heard), len(played)) // FRAME * FRAME
        self._heard, self._played = heard[whole:], played[whole:]
        events = []
        for start in range(0, whole, FRAME):
            frame = self._booster(heard[start : start + FRAME])
            frames = self.gate.feed(frame, played[start : start + FRAME], block.speech)
            if self.ear:
                events += self._hear(self.ear, frames)
        return events

    def _hear(self, ear: "Ear", frames: list[Samples | None]) -> "list[Began | Verdict]":
        self._blocked_frames = 0 if any(frame is not None for frame in frames) else self._blocked_frames + 1
        if self._utterance is None and self._blocked_frames == _REPLY_FRAMES:
            ear.reset()  # what is said over the host's reply is a new utterance
            self._follow_on = 0
        if self._utterance is None and self._follow_on <= 0:
            # Blocked frames are left out: silence in their place would upset the ear's measure of the noise.
            sound = [frame for frame in frames if frame is not None]
        else:
            sound = [_SILENCE if frame is None else frame for frame in frames]
            self._follow_on -= len(sound)
        if self._utterance is not None:
            self._utterance += len(sound)
        events: list[Began | Verdict] = []
        for event in ear.feed(joined(sound)) if sound else ():
            if isinstance(event, Verdict):
                events.append(self._conclude(self._checked(event, self._utterance or _PRE_ONSET_FRAMES)))
            else:
                self._utterance = _PRE_ONSET_FRAMES + len(sound)
                events.append(event)
        self._player = self.in_utterance and (self._player or ear.hears_player)
        return events

    def _checked(self, verdict: Verdict, frames: int) -> Verdict:
        stop = (verdict.meaning, verdict.answer) == ("command", "stop")
        urgent = stop and verdict.outcome == "accepted" and frames <= _WORD_FRAMES
        if self.gate.was_own_voice(frames, urgent):
            return CHATTER
        # Removing the echo mangles a word, and whoever interrupts with "stop" must not be talked at again.
        if stop and self.gate.spoke_within(frames):
            return replace(verdict, outcome="accepted")
        return verdict

    def _conclude(self, verdict: Verdict) -> Verdict:
        self._utterance, self._player, self._follow_on = None, False, _FOLLOW_ON_FRAMES
        return verdict
