"""What PulseAudio or PipeWire knows and PortAudio does not: Bluetooth devices by name, muting and volume.

Where there is no such server, or no `pactl`, it knows nothing.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from typing import Literal

Role = Literal["speaker", "microphone"]
_KINDS = {"speaker": "sink", "microphone": "source"}
PIPEWIRE_ROUTE = "PIPEWIRE_NODE"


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


def default(role: Role) -> str | None:
    found = re.search(rf"^Default {_KINDS[role].title()}: (.*)$", _pactl("info"), re.MULTILINE)
    return found[1] if found else None


def environment(role: Role, device: str) -> dict[str, str]:
    """What makes ALSA's default device stand for this one, whichever of the two plug-ins it uses."""
    variables = {f"PULSE_{_KINDS[role].upper()}": device}
    return variables | {PIPEWIRE_ROUTE: device} if "PipeWire" in _pactl("info") else variables


def lacks_microphone() -> bool:
    """With no microphone, a server still records: the speaker's own sound, or nothing for ever."""
    chosen = os.environ.get("PULSE_SOURCE") or default("microphone") or ""
    if not chosen.endswith((".monitor", "@")):  # PipeWire calls nothing @DEFAULT_SOURCE@
        return False
    return chosen in (f"{default('speaker')}.monitor", "@DEFAULT_SOURCE@") and not devices("microphone")


def is_muted(role: Role, device: str | None = None) -> bool | None:
    """Whether the device, or else the default one, is muted. None if there is nobody to ask."""
    return {"Mute: yes": True, "Mute: no": False}.get(_about("get", "mute", role, device).strip())


def unmute(role: Role, device: str | None = None) -> bool:
    _about("set", "mute", role, device, "0")
    return is_muted(role, device) is False


def volume(role: Role, device: str | None = None) -> float | None:
    """As the system's slider shows it, with 1 for 100 %. The gain is the cube of that."""
    percent = re.search(r"(\d+)%", _about("get", "volume", role, device))
    return int(percent[1]) / 100 if percent else None


def set_volume(role: Role, device: str | None, share: float) -> bool:
    _about("set", "volume", role, device, f"{round(100 * share)}%")
    return (now := volume(role, device)) is not None and abs(now - share) < 0.02


def _about(verb: str, setting: str, role: Role, device: str | None, *value: str) -> str:
    kind = _KINDS[role]
    return _pactl(f"{verb}-{kind}-{setting}", device or f"@DEFAULT_{kind.upper()}@", *value)


def _pactl(*args: str) -> str:
    english = {**os.environ, "LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["pactl", *args], stdin=subprocess.DEVNULL, capture_output=True, env=english, timeout=3
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
