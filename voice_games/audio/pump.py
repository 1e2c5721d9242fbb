"""The small process that holds the sound device, and the only importer of sounddevice.

It is a process of its own for three reasons. Nothing that the main program does with the GIL can
starve its callback. PortAudio may hang or abort when a device vanishes, and then only this process
is lost. And PortAudio lists the devices once, so a new process is the sure way to find new ones.

It is run as a file and imports little, to start quickly. It reads a request and writes a reply, each
one line of JSON. Then `ORDER`s come in, and a `BLOCK` goes out for each callback. Sound is float32.
"""

import json
import math
import os
import signal
import struct
import sys
import threading
import time
from array import array
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

# Its kind, a piece's number or a pace, and the length in bytes of the sound that follows.
ORDER = struct.Struct("=BQI")
PLAY_SOUND, PLAY_SPEECH, HUSH, SET_PACE = range(4)
# The last piece begun, whether speech was played, whether sound was dropped, and the lengths in bytes
# of what was recorded and what was played. Silence is not sent as played.
BLOCK = struct.Struct("=Q??II")

# Waking up costs more processor time than the work does, so nobody is woken more often than is useful.
PROMPT = 0  # every block is sent at once
EASY = 1  # blocks are sent several at a time
DOZING = 2  # the device itself is opened with long blocks
# The speaker's buffer is longer than it need be: each time that it runs dry, the echo moves.
BLOCK_S, LATENCY_S = 0.01, (0.02, 0.05)
DOZING_BLOCK_S, DOZING_LATENCY_S = 0.08, (0.16, 0.16)
EASY_BATCH = 5

# How far the callback may fall behind before it is mended: in the next pause, or at once.
BEHIND_S, FAR_BEHIND_S = 0.015, 0.25
PAUSE_BLOCKS = 10

FADE_S = 0.008
OPENING_LIMIT_S = 10.0
STALL_LIMIT_S = 2.0
BACKLOG_LIMIT = 2_000_000
WIDTH = 4
# These stand for a sound server, which takes any rate, and most often runs at this one.
SERVER_DEVICES = ("default", "pulse", "pipewire")
SERVER_RATE = 48000

Json = dict[str, Any]
Opener = Callable[[], Any]


class Refusal(Exception):
    """Its arguments are the kind of fault, which the parent puts into words, and a detail."""


class Playlist:
    """What is still to be played."""

    def __init__(self, rate: int) -> None:
        self._pieces: deque[tuple[int, bool, memoryview]] = deque()
        self._lock = threading.Lock()
        self._fade_bytes = round(FADE_S * rate) * WIDTH
        self.begun = 0

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, number: int, speech: bool, data: bytes) -> None:
        with self._lock:
            self._pieces.append((number, speech, memoryview(data)))

    def hush(self) -> None:
        """Drop everything, but for a fade of the piece that is sounding."""
        with self._lock:
            if not self._pieces:
                return
            number, speech, data = self._pieces[0]
            self._pieces.clear()
            if number == self.begun:
                rest = data[: self._fade_bytes].cast("f")
                fade = array("f", (sample * (1 - i / len(rest)) for i, sample in enumerate(rest)))
                self._pieces.append((number, speech, memoryview(fade.tobytes())))

    def take(self, size: int) -> tuple[bytes, bool]:
        """Up to `size` bytes, and whether any of them are speech."""
        taken, any_speech = b"", False
        with self._lock:
            while self._pieces and len(taken) < size:
                self.begun, speech, data = self._pieces.popleft()
                room = size - len(taken)
                taken += data[:room]
                any_speech |= speech
                if len(data) > room:
                    self._pieces.appendleft((self.begun, speech, data[room:]))
        return taken, any_speech


class Pump:
    """The callback's side: it copies samples, and never waits for the parent."""

    def __init__(self, pipe: int, rate: int, channels: int) -> None:
        self.playlist = Playlist(rate)
        self.blocks = 0
        self.pace = EASY
        self._pipe = pipe
        self._channels = channels
        self._rate = rate
        self._backlog = bytearray()
        self.late = threading.Event()
        self.start_clock()

    def start_clock(self) -> None:
        self._due = math.inf
        self._behind: deque[float] = deque(maxlen=PAUSE_BLOCKS)
        self._silent_blocks = 0
        self.late.clear()

    def play(self, out: Any, frames: int, clock: Any, status: Any) -> None:
        self.exchange(b"", out, frames, clock, status)

    def exchange(self, recorded: Any, out: Any, frames: int, _clock: Any, status: Any) -> None:
        begun = self.playlist.begun
        played, speech = self.playlist.take(frames * WIDTH)
        mono = played.ljust(frames * WIDTH, b"\0")
        for channel in range(self._channels):
            memoryview(out).cast("f")[channel :: self._channels] = memoryview(mono).cast("f")
        played = played and mono
        self.blocks += 1
        if recorded and self.pace != DOZING:
            self._keep_time(frames, silent=not played.strip(b"\0"))
        if len(self._backlog) < BACKLOG_LIMIT:
            header = BLOCK.pack(self.playlist.begun, speech, bool(status), len(recorded), len(played))
            self._backlog += b"".join((header, recorded, played))
        if self.pace == EASY and self.blocks % EASY_BATCH and begun == self.playlist.begun:
            return
        try:
            del self._backlog[: os.write(self._pipe, self._backlog)]
        except BlockingIOError:
            pass  # the parent is busy, and will catch up
        except OSError:
            os._exit(0)

    def _keep_time(self, frames: int, silent: bool) -> None:
        """A duplex stream never catches up: a sound server holds back, for good, each block that was missed.

        Every reply would be that much later. Only opening the device again mends it.
        """
        now = time.monotonic()
        self._due = min(now, self._due + 1.0003 * frames / self._rate)  # the device's clock may be slow
        self._behind.append(now - self._due)
        self._silent_blocks = self._silent_blocks + 1 if silent else 0
        between_sentences = self._silent_blocks >= PAUSE_BLOCKS and self.playlist and self.pace == EASY
        if min(self._behind) > (BEHIND_S if between_sentences else FAR_BEHIND_S):
            self.late.set()


def find_device(sounddevice: Any, name: str | None, kind: str) -> Json:
    """The default "input" or "output" device, or the one with this name or part of a name."""
    role = "microphone" if kind == "input" else "speaker"
    if name is None:
        try:
            return dict(sounddevice.query_devices(kind=kind))
        except (sounddevice.PortAudioError, ValueError) as error:
            raise Refusal(f"no {role}", "") from error
    wanted = name.strip().casefold()
    usable = [device for device in sounddevice.query_devices() if device[f"max_{kind}_channels"]]
    matches = [device for device in usable if wanted in device["name"].casefold()]
    if not matches:
        raise Refusal(f"unknown {role}", name)
    return dict(min(matches, key=lambda device: device["name"].casefold() != wanted))


def negotiate(sounddevice: Any, request: Json, pipe: int) -> tuple[Any, Opener, Pump, Json]:
    """Try the device's own rate first, and mono before stereo, until it agrees to something."""
    speaker = find_device(sounddevice, request["speaker"], "output")
    microphone = find_device(sounddevice, request["microphone"], "input") if request["record"] else None
    own_rates = [
        SERVER_RATE if device["name"] in SERVER_DEVICES else round(device["default_samplerate"])
        for device in filter(None, (speaker, microphone))
    ]
    shapes = [
        (rate, inputs, outputs)
        for rate in dict.fromkeys([*own_rates, 48000, 44100, 32000, 16000])
        for inputs in (_channel_counts(microphone["max_input_channels"]) if microphone else [0])
        for outputs in _channel_counts(speaker["max_output_channels"])
    ]

    def open_stream(pump: Pump, rate: int, inputs: int, outputs: int) -> Any:
        block_s, latency_s = (
            (DOZING_BLOCK_S, DOZING_LATENCY_S) if pump.pace == DOZING else (BLOCK_S, LATENCY_S)
        )
        frames = round(rate * block_s)
        common = {"dtype": "float32", "latency": latency_s if microphone else latency_s[1]}
        if microphone is None:
            return sounddevice.RawOutputStream(
                rate, frames, speaker["index"], outputs, callback=pump.play, **common
            )
        devices = (microphone["index"], speaker["index"])
        return sounddevice.RawStream(
            rate, frames, devices, (inputs, outputs), callback=pump.exchange, **common
        )

    complaints = []
    for rate, inputs, outputs in shapes:
        pump = Pump(pipe, rate, outputs)
        opener = partial(open_stream, pump, rate, inputs, outputs)
        try:
            stream = opener()
        except sounddevice.PortAudioError as error:
            complaints.append(str(error))
            continue
        reply = {
            "rate": rate,
            "inputs": inputs,
            "speaker": speaker["name"],
            "microphone": microphone and microphone["name"],
            "latency": stream.latency[1] if microphone else stream.latency,
        }
        return stream, opener, pump, reply
    raise Refusal("refused", complaints[0])


def _channel_counts(most: int) -> list[int]:
    return sorted({1, min(2, most), min(8, most)})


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
    os.environ.update(request["environment"])
    try:
        stream, opener, pump, opened = negotiate(sounddevice, request, pipe)
    except Refusal as refusal:
        return reply({"fault": refusal.args[0], "detail": refusal.args[1]})
    reply(opened)
    if hasattr(os, "set_blocking"):  # not on Windows before Python 3.12
        os.set_blocking(pipe, False)
    pumps.append(pump)
    _obey(orders, stream, opener, pump)


def _obey(orders: BinaryIO, stream: Any, opener: Opener, pump: Pump) -> None:
    reopening = threading.Lock()

    def reopen() -> None:
        nonlocal stream
        with reopening:
            stream.close()
            stream = opener()
            pump.start_clock()
            stream.start()

    def catch_up() -> None:
        while pump.late.wait():
            reopen()  # if this fails, the watch sees a stall

    threading.Thread(target=catch_up, daemon=True).start()
    stream.start()
    while len(header := orders.read(ORDER.size)) == ORDER.size:
        kind, number, size = ORDER.unpack(header)
        if kind == HUSH:
            pump.playlist.hush()
        elif kind == SET_PACE:
            was, pump.pace = pump.pace, number
            if DOZING in (was, number):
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
