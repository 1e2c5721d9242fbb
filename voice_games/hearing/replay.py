"""Puts a recording, and what the speaker played meanwhile, through the live echo path."""

from collections.abc import Iterator

import numpy as np

from voice_games.audio.samples import FRAME, Samples, frame_levels
from voice_games.audio.transport import Block
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.understanding.expectation import Verdict

_RUN_OUT = 100 * FRAME  # for the gate to let go of what it holds, and the last word to end
_SOUNDING = 0.01  # of the loudest frame; a loopback recording has a hiss of its own


def replay(ear: Ear, heard: Samples, played: Samples, talk_over: bool = True) -> list[Verdict]:
    """Both are at 16 kHz, and begin at the same instant. The ear has been told what to expect."""
    listener = Listener(ear, talk_over)
    events = [event for block in blocks(heard, played) for event in listener.feed(block)]
    return [event for event in (*events, *ear.finish()) if isinstance(event, Verdict)]


def blocks(heard: Samples, played: Samples) -> Iterator[Block]:
    """A recording does not say which sounds are words, so all of them count as the host's voice."""
    played = played[: len(heard)]
    length = len(heard) + _RUN_OUT
    heard, played = (np.pad(side, (0, length - len(side))) for side in (heard, played))
    levels = frame_levels(played, FRAME)
    for index, sounding in enumerate((levels > _SOUNDING * levels.max()).tolist()):
        frame = slice(index * FRAME, (index + 1) * FRAME)
        yield Block(heard[frame], played[frame], sounding)
