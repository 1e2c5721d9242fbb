"""Starting the pump, and putting its refusals into words. Light to import, so that it can start first."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from voice_games.errors import Failure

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


class DeviceFailure(Failure):
    def __init__(self, fault: str, detail: str = "") -> None:
        super().__init__(_FAULTS[fault].format(detail=detail))
        self.fault = fault


class PumpProcess:
    """One run of `pump.py`. It loads PortAudio at once, and ends when its parent does."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("pump.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA complains of every device that it does not find
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self.orders, self.reports = self._process.stdin, self._process.stdout

    def ask(self, **request: Any) -> dict[str, Any]:
        self.send(json.dumps(request).encode() + b"\n")
        line = self.reports.readline()
        reply: dict[str, Any] = json.loads(line) if line.endswith(b"\n") else {"fault": "silent"}
        if "fault" in reply:
            self.close()
            raise DeviceFailure(**reply)
        return reply

    def send(self, data: bytes) -> None:
        # If the pump has gone, whoever reads from it finds out.
        with contextlib.suppress(OSError, ValueError):
            self.orders.write(data)
            self.orders.flush()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self.orders, self.reports):
            with contextlib.suppress(OSError):
                pipe.close()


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
