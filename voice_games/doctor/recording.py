"""Plays a line through a stream, and keeps what the microphone heard meanwhile, in memory only."""

import re
import threading
from dataclasses import dataclass

import numpy as np

from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.local.stream import Stream
from voice_games.audio.samples import HEARING_RATE, decibels, joined, peak, resampled, rms, silence
from voice_games.audio.transport import Block
from voice_games.hearing.listener import Listener
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator
from voice_games.wording.books import USUAL
from voice_games.wording.lines import Line, Manner

QUIET_BEFORE_S, QUIET_AFTER_S = 1.0, 0.8
FAINT_DB = -40  # with a lower peak, a soft voice is too faint to be detected
_MOST_CLIPPED = 0.002  # the share of samples that may be at full scale


class Recording:
    def __init__(self, blocks: list[Block], stream: Stream) -> None:
        self._blocks, self._rates = blocks, (stream.rate, stream.microphone_rate or stream.rate)
        raw = joined([block.recorded for block in blocks])
        self.heard = resampled(raw, self._rates[1], HEARING_RATE)
        self.overloaded = bool((np.abs(raw) > 0.99).sum() > _MOST_CLIPPED * len(raw))
        self.glitches = sum(block.glitch for block in blocks)
        swing = self.heard - self.heard.mean() if len(self.heard) else self.heard  # without a DC offset
        self.level = decibels(peak(swing))
        self.noise = decibels(rms(swing[: round(QUIET_BEFORE_S * HEARING_RATE)]))

    def echo(self) -> EchoGate:
        """The echo canceller, after it has heard this recording as it would in a game."""
        listener = Listener()
        listener.begin(*self._rates)
        for block in self._blocks:
            listener.feed(block)
        return listener.gate


@dataclass(frozen=True)
class Announcer:
    """Says the doctor's lines, no louder than a game would. With no narrator it only listens."""

    settings: Settings
    language: Language
    narrator: Narrator | None

    def text(self, key: str) -> str:
        return self.language.book("doctor").say[key][USUAL][0]

    def say(
        self, stream: Stream, key: str, before_s: float = QUIET_BEFORE_S, after_s: float = QUIET_AFTER_S
    ) -> Recording | None:
        """What was heard until the line had died away, or None if the device went first."""
        line = Line(sentences=tuple(re.split(r"(?<=[.!?]) ", self.text(key))))
        manner = Manner(volume=min(self.settings.volume, self.settings.volume_limit))
        pieces = list(self.narrator.pieces([line], manner, stream.rate)) if self.narrator else []
        ended = threading.Event()
        stream.play(silence(before_s, stream.rate))
        for piece in pieces:
            stream.play(piece.samples, piece.speech)
        stream.play(silence(after_s, stream.rate))
        stream.play(silence(0, stream.rate), on_start=ended.set)
        blocks = []
        for block in stream.blocks():
            blocks.append(block)
            if ended.is_set():
                return Recording(blocks, stream)
        return None
