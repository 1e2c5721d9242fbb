"""When the pump asks for longer buffers, on a pretend clock."""

import os

import pytest

from voice_games.audio.local.pump import callbacks
from voice_games.audio.transport import Pace

RATE, FRAMES = 48000, 480
ON_TIME, NEARLY_LATE = [0.01] * 300, [0.04, 0.0, 0.0, 0.0, *[0.01] * 20] * 10


@pytest.fixture
def pump():
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        yield callbacks.Pump(nowhere.fileno(), RATE, 1)


@pytest.fixture
def call(pump, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(callbacks.time, "monotonic", lambda: now[0])

    def after(*gaps_s):
        for gap_s in gaps_s:
            now[0] += gap_s
            pump.play(bytearray(4 * FRAMES), FRAMES, None, None)

    return after


def test_calls_that_are_often_nearly_late_get_longer_buffers_before_any_sound_breaks(pump, call):
    call(*ON_TIME, 0.2, *ON_TIME)
    assert pump.buffer_step == 0
    call(*NEARLY_LATE)
    assert pump.buffer_step == 1 and pump.needs_reopening.is_set()


def test_it_waits_until_neither_the_host_nor_a_player_is_speaking(pump, call):
    pump.playlist.add(1, True, b"\1" * 4 * FRAMES * len(NEARLY_LATE))
    call(*NEARLY_LATE)
    pump.pace = Pace.PROMPT
    call(0.01)
    assert pump.buffer_step == 0
    pump.pace = Pace.EASY
    call(0.01)
    assert pump.buffer_step == 1
