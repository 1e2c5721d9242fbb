"""Sound cards that the virtual room cannot be: fussy, stalling, Windows', or faster than real time.

It stands in for the real module in the pump's process. See `tests.support.sound_card`.
"""

import json
import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

_FOLDER = Path(os.environ["SOUND_CARD"])
_CARD = json.loads((_FOLDER / "card.json").read_text())
_DEVICES = [{**device, "index": index} for index, device in enumerate(_CARD["devices"])]
_PLAYER = (_FOLDER / "player").open("rb", buffering=0)
_PLAYER.seek(0, os.SEEK_END)
_TAPE = (_FOLDER / "tape").open("ab", buffering=0)


def _default(kind):
    return next((device["index"] for device in _DEVICES if device[f"max_{kind}_channels"]), -1)


default = SimpleNamespace(device=[_default("input"), _default("output")])


class PortAudioError(Exception):
    pass


def get_portaudio_version():
    return 0, "a stand-in"


def query_devices(kind=None):
    if kind and _default(kind) < 0:
        raise PortAudioError("Error querying device -1")
    return _DEVICES[_default(kind)] if kind else _DEVICES


class _Stream:
    latency = 0.01

    def __init__(self, rate, frames, index, channels, dtype, latency, callback):
        if rate not in _DEVICES[index]["rates"] or channels != _DEVICES[index][f"max_{self.kind}_channels"]:
            raise PortAudioError("Invalid sample rate or number of channels")
        self._rate, self._frames, self._callback, self._size = rate, frames, callback, 4 * frames * channels
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._open = False

    def start(self):
        self._open = True
        self._thread.start()

    def close(self):
        if self._open:
            self._open = False
            self._thread.join()

    def _run(self):
        due, silent_for = time.monotonic(), 0
        while self._open and not (_FOLDER / "stall").exists():
            silent_for = 0 if self._exchange().strip(b"\0") else silent_for + 1
            due += self._frames / self._rate / (_CARD["pace"] if self._may_hurry(silent_for) else 1)
            time.sleep(max(0, due - time.monotonic()))

    def _may_hurry(self, silent_for):
        """Hurrying through a wait, or ahead of the program, would only take its processor."""
        unread = getattr(self._callback.__self__, "_backlog", b"")
        return silent_for < 60 and len(unread) < 20 * self._size


class RawOutputStream(_Stream):
    kind = "output"

    def _exchange(self):
        self._callback(played := bytearray(self._size), self._frames, None, 0)
        _TAPE.write(played if _CARD["taped"] else b"")
        return played


class RawInputStream(_Stream):
    """It gives what is written to the file `player`."""

    kind = "input"

    def _exchange(self):
        self._callback(said := _PLAYER.read(self._size).ljust(self._size, b"\0"), self._frames, None, 0)
        return said


class RawStream(RawInputStream):
    """While the player is silent, it gives any echo."""

    latency = (0.01, 0.01)

    def __init__(self, rate, frames, indexes, channels, dtype, latency, callback):
        if len({_DEVICES[index]["hostapi"] for index in indexes}) > 1:
            raise PortAudioError("Illegal combination of I/O devices")
        super().__init__(rate, frames, indexes[0], channels[0], dtype, latency, callback)
        self._played_size = RawOutputStream(rate, frames, indexes[1], channels[1], dtype, latency, None)._size
        self._in_the_air = [b""] * 3

    def _exchange(self):
        played, echo, said = bytearray(self._played_size), self._in_the_air.pop(0), _PLAYER.read(self._size)
        self._callback((said or echo).ljust(self._size, b"\0"), played, self._frames, None, 0)
        _TAPE.write(played if _CARD["taped"] else b"")
        self._in_the_air.append(bytes(played) if _CARD["echo"] and len(played) == self._size else b"")
        return said + played
