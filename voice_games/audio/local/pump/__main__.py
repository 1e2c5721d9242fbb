"""Answers the parent's request, and then carries out its commands until it exits."""

import json
import os
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

from voice_games.audio.dumps import forbid_core_dumps
from voice_games.audio.local.pump.callbacks import Pump
from voice_games.audio.local.pump.devices import CannotOpen, Json, Opener, find_device, negotiate
from voice_games.audio.local.pump.messages import COMMAND, DIP, HUSH, PLAY_SPEECH, SET_PACE
from voice_games.audio.transport import Pace

OPENING_LIMIT_S = 10.0
STALL_LIMIT_S = 2.0


def _inventory(sounddevice: Any) -> Json:
    return {
        "portaudio": sounddevice.get_portaudio_version()[1],
        "devices": list(sounddevice.query_devices()),
        "defaults": list(sounddevice.default.device),
    }


def _watch(pumps: list[Pump]) -> None:
    """End this process if the device never opens, or stalls. The parent then starts another."""
    tick_s, idle_s, seen = 0.25, 0.0, 0
    while idle_s < (STALL_LIMIT_S if seen else OPENING_LIMIT_S):
        time.sleep(tick_s)  # Ticks are counted, so that a laptop's sleep does not look like a stall.
        blocks = sum(pump.blocks for pump in pumps)
        idle_s, seen = idle_s + tick_s if blocks == seen else 0.0, blocks
    os._exit(1)


def _serve(commands: BinaryIO, pipe: int) -> None:
    def reply(message: Json) -> None:
        with open(pipe, "w", encoding="ascii", closefd=False) as file:
            print(json.dumps(message), file=file)

    # Loading probes every device, and a stuck one never answers.
    time_limit = threading.Timer(3 * OPENING_LIMIT_S, os._exit, (1,))
    time_limit.start()
    try:
        import sounddevice
    except Exception as error:  # OSError without PortAudio, and its own error if that cannot start
        return reply({"fault": "no portaudio", "detail": str(error)})
    time_limit.cancel()
    # The time limit on opening starts after the request, which may come only after a long download.
    request = json.loads(commands.readline() or sys.exit())
    pumps: list[Pump] = []
    threading.Thread(target=_watch, args=(pumps,), daemon=True).start()
    if request.get("list"):
        return reply(_inventory(sounddevice))
    try:
        if request.get("find"):
            return reply(find_device(sounddevice, request["microphone"], "microphone"))
        streams, opener, pump, opened = negotiate(sounddevice, request, pipe)
    except CannotOpen as error:
        return reply({"fault": error.args[0], "detail": error.args[1]})
    reply(opened)
    if hasattr(os, "set_blocking"):  # not on Windows before Python 3.12
        os.set_blocking(pipe, False)
    pumps.append(pump)
    _run_commands(commands, streams, opener, pump)


def _run_commands(commands: BinaryIO, streams: list[Any], opener: Opener, pump: Pump) -> None:
    reopening = threading.Lock()

    def start() -> None:
        pump.start_clock()
        for stream in streams:
            stream.start()

    def reopen() -> None:
        with reopening:
            for stream in streams:
                stream.close()
            streams[:] = opener()
            start()

    def catch_up() -> None:
        while pump.needs_reopening.wait():
            reopen()  # If this fails, `_watch` sees a stall.

    threading.Thread(target=catch_up, daemon=True).start()
    start()
    while len(header := commands.read(COMMAND.size)) == COMMAND.size:
        kind, number, size = COMMAND.unpack(header)
        if kind == HUSH:
            pump.playlist.hush()
        elif kind == DIP:
            pump.playlist.dipped = bool(number)
        elif kind == SET_PACE:
            was, pump.pace = pump.pace, Pace(number)
            if number == Pace.DOZING:  # whatever kept the computer busy may be over by the next game
                pump.buffer_step = max(0, pump.buffer_step - 1)
            if Pace.DOZING in (was, number):
                reopen()
        elif len(data := commands.read(size)) == size:
            pump.playlist.add(number, kind == PLAY_SPEECH, data)


if __name__ == "__main__":
    forbid_core_dumps()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    # A library that prints must not corrupt the pipe that carries the sound.
    private_pipe = os.dup(1)
    os.dup2(2, 1)
    try:
        _serve(sys.stdin.buffer, private_pipe)
    finally:
        os._exit(0)  # closing a stream whose device has gone can hang
