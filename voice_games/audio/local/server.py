"""What PulseAudio or PipeWire knows and PortAudio does not: Bluetooth devices by name, muting and volume.

On a computer with no such server, or no libpulse, every answer is None or empty.
"""

import ctypes.util
import os
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, Protocol

from voice_games.audio.local.pump.messages import SERVER_DEVICES

Role = Literal["speaker", "microphone"]
_KINDS = {"speaker": "sink", "microphone": "source"}
PIPEWIRE_ROUTE = "PIPEWIRE_NODE"
_DUMMY = "auto_null"  # the "Dummy Output" of a server that has no speaker


class ServerDevice(Protocol):
    name: str
    description: str


def devices(role: Role) -> list[ServerDevice]:
    found = _ask(lambda pulse: getattr(pulse, f"{_KINDS[role]}_list")()) or []
    return [device for device in found if not device.name.endswith(".monitor") and device.name != _DUMMY]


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
    return _info(f"default_{_KINDS[role]}_name") or None


def environment(role: Role, device: str) -> dict[str, str]:
    """What makes ALSA's default device stand for this one, whichever of the two plug-ins it uses."""
    variables = {f"PULSE_{_KINDS[role].upper()}": device}
    return variables | {PIPEWIRE_ROUTE: device} if "PipeWire" in _info("server_name") else variables


def lacks_speaker(name: str | None) -> bool:
    """Whether this name, or the default, stands for a server that would play into nothing."""
    through_server = name is None or name.strip().casefold() in SERVER_DEVICES
    return through_server and default("speaker") in (_DUMMY, "@DEFAULT_SINK@") and not devices("speaker")


def lacks_microphone() -> bool:
    """With no microphone, PulseAudio records the speaker's own sound, and PipeWire a source with no name."""
    chosen = os.environ.get("PULSE_SOURCE") or default("microphone")
    return chosen in (f"{default('speaker')}.monitor", "@DEFAULT_SOURCE@") and not devices("microphone")


def is_muted(role: Role, device: str | None = None) -> bool | None:
    """Whether the device, or else the default one, is muted."""
    found = _ask(lambda pulse: _device(pulse, role, device))
    return bool(found.mute) if found else None


def unmute(role: Role, device: str | None = None) -> bool:
    _ask(lambda pulse: pulse.mute(_device(pulse, role, device), False))
    return is_muted(role, device) is False


def volume(role: Role, device: str | None = None) -> float | None:
    """As the system's slider shows it, with 1 for 100 %. The gain is the cube of that."""
    found = _ask(lambda pulse: _device(pulse, role, device))
    return round(max(found.volume.values), 2) if found else None


def set_volume(role: Role, device: str | None, share: float) -> bool:
    _ask(lambda pulse: pulse.volume_set_all_chans(_device(pulse, role, device), share))
    return (now := volume(role, device)) is not None and abs(now - share) < 0.02


def _device(pulse: Any, role: Role, name: str | None) -> Any:
    return getattr(pulse, f"get_{_KINDS[role]}_by_name")(name or f"@DEFAULT_{_KINDS[role].upper()}@")


def _info(field: str) -> str:
    return getattr(_ask(lambda pulse: pulse.server_info()), field, None) or ""


def _ask(question: Callable[[Any], Any]) -> Any:
    """Each question has its own connection, so any thread may ask, and the server may restart."""
    if (pulsectl := _library()) is None:
        return None
    try:
        # With a time limit, pulsectl 24.12 waits for all of it. libpulse itself gives up after 30 s.
        with pulsectl.Pulse("Voice Games") as pulse:
            return question(pulse)
    except pulsectl.PulseError:
        return None


@cache
def _library() -> Any:
    # pulsectl first looks for libpulse by a wrong name, which makes ctypes run the C compiler at each start.
    search = ctypes.util.find_library
    ctypes.util.find_library = lambda name: None if name == "libpulse" else search(name)
    try:
        import pulsectl
    except OSError:
        return None
    finally:
        ctypes.util.find_library = search
    return pulsectl
