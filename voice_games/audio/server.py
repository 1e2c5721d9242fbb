"""What PulseAudio or PipeWire knows and PortAudio does not: Bluetooth devices by name, and muting.

Where there is no such server, or no `pactl`, it knows nothing.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from typing import Literal

Role = Literal["speaker", "microphone"]
_KINDS = {"speaker": "sink", "microphone": "source"}


@dataclass(frozen=True)
class ServerDevice:
    name: str
    description: str


def devices(role: Role) -> list[ServerDevice]:
    listing = _pactl("list", f"{_KINDS[role]}s")
    found = re.findall(r"^\tName: (.*)\n\tDescription: (.*)$", listing, re.MULTILINE)
    return [ServerDevice(*names) for names in found if not names[0].endswith(".monitor")]


def find(role: Role, name: str) -> str | None:
    """The server's own name for the device that has this name, or part of one."""
    wanted = name.strip().casefold()
    ranked = [
        (wanted != known.casefold(), device.name)
        for device in devices(role)
        for known in (device.name, device.description)
        if wanted in known.casefold()
    ]
    return min(ranked)[1] if ranked else None


def is_muted(role: Role, device: str | None = None) -> bool | None:
    """Whether the device, or else the default one, is muted. None if there is nobody to ask."""
    kind = _KINDS[role]
    answer = _pactl(f"get-{kind}-mute", device or f"@DEFAULT_{kind.upper()}@")
    return {"Mute: yes": True, "Mute: no": False}.get(answer.strip())


def _pactl(*args: str) -> str:
    english = {**os.environ, "LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["pactl", *args], stdin=subprocess.DEVNULL, capture_output=True, env=english, timeout=3
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
