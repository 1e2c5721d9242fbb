"""Starts the pump, and puts its failures into words. It is light to import, so the pump can start first."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from voice_games.audio.transport import TransportFailure

TICK_S = 0.5
HUNG_S, HUNG_OPENING_S = 2.5, 45.0  # a little longer than the pump gives its device
_FIRST_BLOCK = 3  # the value of `_reads` while the first block is awaited

_FAULTS = {
    "no portaudio": "The PortAudio library could not be loaded ({detail}). "
    "On Debian, Ubuntu or a Raspberry Pi, run `sudo apt install libportaudio2`.",
    "no speaker": "No speaker was found. Plug one in, or choose one in the system's sound settings.",
    "no microphone": "No microphone was found. Plug one in, or choose one in the system's sound settings.",
    "unknown speaker": 'No speaker has "{detail}" in its name. '
    "Switch it on, or put a name from `voice-games devices` in the settings.",
    "unknown microphone": 'No microphone has "{detail}" in its name. '
    "Plug it in, or put a name from `voice-games devices` in the settings.",
    "refused": "The sound device would not open ({detail}). "
    "Close any program that is using it, or choose another from `voice-games devices`.",
    "silent": "The sound system did not answer. Plug the device in again, or restart the sound server.",
}


class DeviceFailure(TransportFailure):
    def __init__(self, fault: str, detail: str = "") -> None:
        super().__init__(_FAULTS[fault].format(detail=detail))
        self.fault = fault
        self.lacks_microphone = fault in ("no microphone", "unknown microphone")


class PumpProcess:
    """One run of the pump. It loads PortAudio at once, and ends when its parent does."""

    def __init__(self) -> None:
        # This very copy of the package, whether or not it is installed.
        places = (os.environ.get("PYTHONPATH"), str(Path(__file__).parents[3]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "voice_games.audio.local.pump"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA complains of every device that it does not find
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, places))},
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._commands, self._replies = self.process.stdin, self.process.stdout
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._reads = 0  # odd while somebody is waiting for the pump
        self._closed = threading.Event()
        for work in (self._write, self._watch):
            threading.Thread(target=work, daemon=True).start()

    def ask(self, **request: Any) -> dict[str, Any]:
        self.send(json.dumps(request).encode() + b"\n")
        self._reads += 1
        line = self._replies.readline()
        self._reads += 1
        reply: dict[str, Any] = json.loads(line) if line.endswith(b"\n") else {"fault": "silent"}
        if "fault" in reply:
            self.close()
            raise DeviceFailure(**reply)
        return reply

    def send(self, data: bytes) -> None:
        """Never blocks, even if the pump has hung."""
        self._unsent.put(data)

    def read(self, size: int) -> bytes:
        """Raises `EOFError` once the pump has gone, or has been ended for sending nothing."""
        self._reads += 1
        try:
            data = self._replies.read(size)
        except (OSError, ValueError) as error:  # closed by another thread
            raise EOFError from error
        self._reads += 1
        if len(data) < size:
            raise EOFError
        return data

    def close(self) -> None:
        self._closed.set()
        self._unsent.put(b"")
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self._replies.close()

    def _write(self) -> None:
        # If the pump has gone, whoever reads from it finds out.
        with contextlib.suppress(OSError), self._commands:
            while data := self._unsent.get():
                self._commands.write(data)
                self._commands.flush()

    def _watch(self) -> None:
        """The pump watches its device, but cannot notice that it has itself hung."""
        seen, waited_s = 0, 0.0
        while not self._closed.wait(TICK_S):  # Ticks are counted, so that a laptop's sleep is no hang.
            waited_s = waited_s + TICK_S if self._reads == seen and seen % 2 else 0.0
            seen = self._reads
            if waited_s >= (HUNG_S if seen > _FIRST_BLOCK else HUNG_OPENING_S):
                self.process.kill()


_started_early: list[PumpProcess] = []


def start_early() -> None:
    """Let PortAudio load while the caller is still importing the rest of the program."""
    _started_early.append(PumpProcess())


def start() -> PumpProcess:
    return _started_early.pop() if _started_early else PumpProcess()


def inventory() -> dict[str, Any]:
    """PortAudio's version, its devices, and the indexes of the default microphone and speaker."""
    with contextlib.closing(start()) as process:
        return process.ask(list=True)


def finds_microphone(name: str | None) -> bool:
    with contextlib.closing(start()) as process, contextlib.suppress(DeviceFailure):
        return bool(process.ask(find=True, microphone=name))
    return False
