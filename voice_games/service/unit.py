"""The text of the files that make a computer an always-on speaker, and where they go."""

import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import voice_games

NAME = "voice-games.service"
_FOLDERS = ("VOICE_GAMES_HOME", "VOICE_GAMES_MODELS", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
_HEADING = "Written by `voice-games service install`, and taken away by `voice-games service remove`."

_UNIT = """\
# {heading}

[Unit]
Description=Voice Games, asleep until someone says "let's play"
After=pipewire-pulse.service wireplumber.service pulseaudio.service
# A speaker that nobody can reach must never stop trying.
StartLimitIntervalSec=0

[Service]
ExecStart={command}
{environment}Restart=always
RestartSec=5
WatchdogSec=30
NotifyAccess=main
# A core dump would put the last seconds of a child's voice on the disk.
WatchdogSignal=SIGKILL
LimitCORE=0
TimeoutStopSec=10
# Captions are a record of what children played, and do not belong in the journal. Faults still go there.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
"""

# WirePlumber starts Bluetooth only for somebody at the screen. Version 0.4 reads the first file, and 0.5
# the second. Both are written, so that the speaker outlasts an upgrade of the system.
_BLUETOOTH = {
    "wireplumber/bluetooth.lua.d/80-voice-games.lua": (
        f'-- {_HEADING}\nbluez_monitor.properties["with-logind"] = false\n'
    ),
    "wireplumber/wireplumber.conf.d/80-voice-games.conf": (
        f"# {_HEADING}\n"
        "wireplumber.profiles = {\n  main = {\n    monitor.bluez.seat-monitoring = disabled\n  }\n}\n"
    ),
}


def config_folder() -> Path:
    from platformdirs import user_config_path

    return user_config_path().absolute()


def path() -> Path:
    return config_folder() / "systemd/user" / NAME


def uses_sound_card(arguments: Sequence[str]) -> bool:
    return "wyoming" not in arguments


def files(arguments: Sequence[str]) -> dict[Path, str]:
    bluetooth = _BLUETOOTH if uses_sound_card(arguments) else {}
    return {path(): text(arguments), **{config_folder() / name: body for name, body in bluetooth.items()}}


def text(arguments: Sequence[str]) -> str:
    """A unit that runs this very Python and this very copy, on the folders that are in use now."""
    # systemd takes these characters in an argument, but not in a program's own path.
    launcher = ["/usr/bin/env"] if re.search(r"""["'\\$\x00-\x1f\x7f]""", sys.executable) else []
    command = [*launcher, sys.executable, "-P", "-m", "voice_games", "--asleep", *arguments]
    return _UNIT.format(
        heading=_HEADING,
        command=" ".join(_quoted(word.replace("$", "$$")) for word in command),
        environment="".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in _environment()),
    )


def _environment() -> list[tuple[str, Path]]:
    variables = [
        (name, Path(os.path.expanduser(value)).absolute())  # noqa: PTH111 (never raises)
        for name in _FOLDERS
        if (value := os.environ.get(name))
    ]
    source = Path(voice_games.__file__).absolute().parents[1]
    if source != Path(sysconfig.get_path("purelib")):  # a checkout
        variables.append(("PYTHONPATH", source))
    return variables


def _quoted(word: str) -> str:
    """One word, which systemd will neither split nor expand."""
    word = word.replace("%", "%%")
    if re.fullmatch(r"[\w/.,=+:@-]+", word, re.ASCII):
        return word
    return '"' + "".join(map(_escaped, word)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    return character if character.isprintable() else "".join(f"\\x{b:02x}" for b in os.fsencode(character))
