"""The parts of a turn's gap that can be measured on their own."""

import os
import statistics
import time
from unittest import mock

import numpy as np

from benchmarks.speed.echo import CACHE
from tests.support.room import RATE as ROOM_RATE
from tests.support.room import Room, spans
from tests.support.voices import RATE, RECOGNISER_FOLDER, pause, speak
from voice_games.audio.local.stream import Stream
from voice_games.audio.samples import resampled
from voice_games.audio.transport import Block
from voice_games.cli.hear import question
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.hearing.recogniser import Recogniser
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

BLOCK = ROOM_RATE // 100


def stages(said):
    """Medians, in seconds, for these (text, voice) pairs."""
    recogniser = Recogniser(RECOGNISER_FOLDER, CACHE)
    expectation = question(list(dict.fromkeys(text.split()[-1] for text, _ in said)))
    waits, work = zip(*(_hear(recogniser, expectation, speak(*each)) for each in said), strict=True)
    return {"device": _round_trip(), "waiting": statistics.median(waits), "decoding": statistics.median(work)}


def _hear(recogniser, expectation, speech):
    """How much quiet the listener wanted, and how long it then took over its last block."""
    listener = Listener(Ear(recogniser, Language.load()))
    listener.begin(ROOM_RATE, ROOM_RATE)
    listener.ear.expect(expectation)
    sound = resampled(np.concatenate([pause(0.5), speech, pause(3)]), RATE, ROOM_RATE)
    for end in range(BLOCK, len(sound), BLOCK):
        began = time.perf_counter()
        events = listener.feed(Block(sound[end - BLOCK : end], np.zeros(BLOCK, np.float32), False))
        if events and isinstance(events[-1], Verdict):
            break
    return end / ROOM_RATE - spans(sound, 1)[-1][1], time.perf_counter() - began


def _round_trip():
    """From a click's being handed to the device to its coming back from the microphone."""
    with Room(echo=True) as room, mock.patch.dict(os.environ, room.env):
        stream, blocks = Stream(None, None), []
        for block in stream.blocks():
            blocks.append(block)
            if len(blocks) == 50:
                stream.play(np.full(48, 0.5, np.float32))
            elif len(blocks) == 100:
                stream.close()
    played, recorded = (
        np.concatenate(side) for side in zip(*((b.played, b.recorded) for b in blocks), strict=True)
    )
    return float(np.argmax(recorded > 0.1) - np.argmax(played > 0.1)) / stream.rate
