"""From the device's blocks to the host's events: resampling, the echo gate, and the ear."""

import logging
from typing import TYPE_CHECKING

import numpy as np

from voice_games.audio.downsampler import Downsampler
from voice_games.audio.echo import FRAME
from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.samples import Samples, joined
from voice_games.audio.stream import Block
from voice_games.host.effects import Listen
from voice_games.host.events import Heard, SpeechBegan
from voice_games.language.expectation import Verdict
from voice_games.loop.channel import Post

if TYPE_CHECKING:
    from voice_games.hearing.ear import Ear

log = logging.getLogger(__name__)

_BEFORE_ONSET = 25  # frames of an utterance that come before the ear notices it
_AFTER_VERDICT = 60  # frames for which the ear may take more words as part of the same utterance
_REPLYING = 8  # frames in which only the host is heard
_SILENCE = np.zeros(FRAME, np.float32)


class Listener:
    """It has no thread or clock. Any thread may set `ear` and `wanted`; they count from the next block."""

    def __init__(self, post: Post, talk_over: bool = True) -> None:
        self.ear: Ear | None = None
        self.wanted: Listen | None = None
        self._post = post
        self._talk_over = talk_over
        self._listening: Listen | None = None
        self._utterance: int | None = None  # its length so far, in frames
        self._lingering = self._shut_for = 0

    def begin(self, rate: int) -> None:
        """Start on a newly opened device, of which nothing is known."""
        self.gate = EchoGate(self._talk_over)
        self._downsamplers = Downsampler(rate), Downsampler(rate)
        self._heard = self._played = _SILENCE[:0]
        if self.ear:
            self.ear.reset()
        if self._utterance is not None:
            self._conclude(Verdict("ignored", "chatter"))

    @property
    def live(self) -> bool:
        """Whether an answer given now would be heard."""
        return self.ear is not None and self._listening is self.wanted and not self.gate.deaf

    @property
    def in_utterance(self) -> bool:
        return self._utterance is not None

    def feed(self, block: Block) -> None:
        heard = np.concatenate((self._heard, self._downsamplers[0](block.recorded)))
        played = np.concatenate((self._played, self._downsamplers[1](block.played)))
        whole = len(heard) // FRAME * FRAME
        self._heard, self._played = heard[whole:], played[whole:]
        for start in range(0, whole, FRAME):
            frames = self.gate.feed(heard[start : start + FRAME], played[start : start + FRAME], block.speech)
            if self.ear and self._follow_host(self.ear):
                self._hear(self.ear, frames)

    def _follow_host(self, ear: "Ear") -> bool:
        wanted = self.wanted
        if wanted and wanted is not self._listening:
            ear.expect(wanted.expectation)
            self._listening = wanted
            if self._utterance is not None:
                self._post(SpeechBegan(wanted.id))
        return wanted is not None

    def _hear(self, ear: "Ear", frames: list[Samples | None]) -> None:
        self._shut_for = 0 if any(frame is not None for frame in frames) else self._shut_for + 1
        if self._utterance is None and self._shut_for == _REPLYING:
            ear.reset()  # what is said over the reply is new, and no part of what it replies to
            self._lingering = 0
        if self._utterance is None and self._lingering <= 0:
            # Barred frames are left out: silence in their place would upset the ear's measure of the noise.
            sound = [frame for frame in frames if frame is not None]
        else:
            sound = [_SILENCE if frame is None else frame for frame in frames]
            self._lingering -= len(sound)
        if self._utterance is not None:
            self._utterance += len(sound)
        for event in ear.feed(joined(sound)) if sound else ():
            if isinstance(event, Verdict):
                own = self.gate.was_own_voice(self._utterance or _BEFORE_ONSET)
                self._conclude(Verdict("ignored", "chatter") if own else event)
            elif self._listening:
                self._utterance = _BEFORE_ONSET + len(sound)
                self._post(SpeechBegan(self._listening.id))

    def _conclude(self, verdict: Verdict) -> None:
        self._utterance, self._lingering = None, _AFTER_VERDICT
        if self._listening:
            log.debug("an utterance was %s", verdict.outcome)
            self._post(Heard(self._listening.id, verdict))
