"""A sound card that the virtual room cannot be: fussy, stalling, or running faster than real time.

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
_PLAYER = (_FOLDER / "player").open("rb", buffering=0)
_DEVICE = {
    "name": "Odd USB Audio",
    "index": 0,
    "max_input_channels": _CARD["channels"],
    "max_output_channels": _CARD["channels"],
    "default_samplerate": _CARD["claims"],
}
default = SimpleNamespace(device=[0, 0])


class PortAudioError(Exception):
    pass


def get_portaudio_version():
    return 0, "a stand-in"


def query_devices(kind=None):
    return _DEVICE if kind else [_DEVICE]


class RawStream:
    """Its microphone gives what is written to the file `player`, and otherwise any echo."""

    latency = (0.01, 0.01)

    def __init__(self, rate, frames, _devices, channels, callback, **_):
        if rate not in _CARD["rates"] or set(channels) != {_CARD["channels"]}:
            raise PortAudioError("Invalid sample rate or number of channels")
        self._rate, self._frames, self._callback = rate, frames, callback

    def start(self):
        self._open = True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self):
        self._open = False
        self._thread.join()

    def _run(self):
        size = 4 * self._frames * _CARD["channels"]
        in_the_air = [bytes(size)] * 3
        due = time.monotonic()
        while self._open and not (_FOLDER / "stall").exists():
            played, echo = bytearray(size), in_the_air.pop(0)
            self._callback((_PLAYER.read(size) or echo).ljust(size, b"\0"), played, self._frames, None, 0)
            in_the_air.append(bytes(played if _CARD["echo"] else size))
            due += self._frames / self._rate / _CARD["pace"]
            time.sleep(max(0, due - time.monotonic()))
