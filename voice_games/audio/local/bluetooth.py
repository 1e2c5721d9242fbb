"""Connects a paired speaker. BlueZ does so by itself only after a lost link, and never at boot."""

import re
import subprocess
from dataclasses import dataclass

_AUDIO_SINK = "0000110b-"
_LIMIT_S = 20  # bluetoothctl waits for ever if BlueZ is not running


@dataclass(frozen=True)
class Speaker:
    address: str
    name: str
    connected: bool


def paired_speakers() -> list[Speaker]:
    # The command that lists only paired devices was renamed in BlueZ 5.65.
    known = re.findall(r"^Device ([\dA-F:]{17}) (.*)", _bluetoothctl("devices"), re.MULTILINE)
    return [
        Speaker(address, name, "Connected: yes" in info)
        for address, name in known
        if "Paired: yes" in (info := _bluetoothctl("info", address)) and _AUDIO_SINK in info
    ]


def connect(name: str | None) -> None:
    """Connects the speaker with this name, or with no name the first that answers."""
    wanted = (name or "").strip().casefold()
    for speaker in sorted(paired_speakers(), key=lambda speaker: not speaker.connected):
        # A sound server's own name for a speaker holds its address.
        fits = wanted in speaker.name.casefold() or speaker.address.replace(":", "_").casefold() in wanted
        if fits and "Connection successful" in _bluetoothctl("connect", speaker.address):
            return


def _bluetoothctl(*arguments: str) -> str:
    try:
        done = subprocess.run(["bluetoothctl", *arguments], input=b"", capture_output=True, timeout=_LIMIT_S)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
