"""Answers the parent's request, and then obeys its orders until it has gone."""

import json
import os
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

from voice_games.audio.local.pump.callbacks import Pump
from voice_games.audio.local.pump.opening import Json, Opener, Refusal, find_device, negotiate
from voice_games.audio.local.pump.wire import DIP, HUSH, ORDER, PLAY_SPEECH, SET_PACE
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
        time.sleep(tick_s)  # counted, not timed, so that a laptop's sleep is no stall
        blocks = sum(pump.blocks for pump in pumps)
        idle_s, seen = idle_s + tick_s if blocks == seen else 0.0, blocks
    os._exit(1)


def _serve(orders: BinaryIO, pipe: int) -> None:
    def reply(message: Json) -> None:
        with open(pipe, "w", encoding="ascii", closefd=False) as file:
            print(json.dumps(message), file=file)

    # Loading probes every device, and a wedged one never answers.
    impatience = threading.Timer(3 * OPENING_LIMIT_S, os._exit, (1,))
    impatience.start()
    try:
        import sounddevice
    except Exception as error:  # OSError without PortAudio, and its own error if that cannot start
        return reply({"fault": "no portaudio", "detail": str(error)})
    impatience.cancel()
    # The watch begins only now: started early, this may have waited through a whole download.
    request = json.loads(orders.readline() or sys.exit())
    pumps: list[Pump] = []
    threading.Thread(target=_watch, args=(pumps,), daemon=True).start()
    if request.get("list"):
        return reply(_inventory(sounddevice))
    try:
        if request.get("find"):
            return reply(find_device(sounddevice, request["microphone"], "microphone"))
        streams, opener, pump, opened = negotiate(sounddevice, request, pipe)
    except Refusal as refusal:
        return reply({"fault": refusal.args[0], "detail": refusal.args[1]})
    reply(opened)
    if hasattr(os, "set_blocking"):  # not on Windows before Python 3.12
        os.set_blocking(pipe, False)
    pumps.append(pump)
    _obey(orders, streams, opener, pump)


def _obey(orders: BinaryIO, streams: list[Any], opener: Opener, pump: Pump) -> None:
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
        while pump.late.wait():
            reopen()  # if this fails, the watch sees a stall

    threading.Thread(target=catch_up, daemon=True).start()
    start()
    while len(header := orders.read(ORDER.size)) == ORDER.size:
        kind, number, size = ORDER.unpack(header)
        if kind == HUSH:
            pump.playlist.hush()
        elif kind == DIP:
            pump.playlist.dipped = bool(number)
        elif kind == SET_PACE:
            was, pump.pace = pump.pace, Pace(number)
            if number == Pace.DOZING:  # whatever kept the computer busy may be over by the next game
                pump.strain = max(0, pump.strain - 1)
            if Pace.DOZING in (was, number):
                reopen()
        elif len(data := orders.read(size)) == size:
            pump.playlist.add(number, kind == PLAY_SPEECH, data)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    # A library that prints must not get its words into the sound.
    private_pipe = os.dup(1)
    os.dup2(2, 1)
    try:
        _serve(sys.stdin.buffer, private_pipe)
    finally:
        os._exit(0)  # closing a stream whose device has gone can hang
