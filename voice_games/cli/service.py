"""`voice-games service`: make this computer an always-on speaker, report on it, or undo that."""

import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from ctypes.util import find_library
from itertools import takewhile
from typing import Any

from voice_games.errors import Failure, UsageError

if sys.platform != "linux":
    raise Failure("The always-on speaker needs Linux with systemd. Here, run: voice-games --asleep")

from voice_games.audio.local import bluetooth
from voice_games.audio.local.launch import DeviceFailure
from voice_games.models import store as models
from voice_games.service import install as service
from voice_games.service import record, rights, unit
from voice_games.service.fallbacks import settings_to_play_with
from voice_games.service.system import System, attempt
from voice_games.settings.file import load_unattended
from voice_games.settings.model import Settings
from voice_games.settings.player_names import check_names
from voice_games.settings.warnings import name_warnings
from voice_games.storage import paths
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line
from voice_games.wyoming.address import Address

_RENDER_LIMIT_S = 30  # when there is no terminal at which to press Ctrl+C
_PAIR = """Open its page on a paired phone, and press Start.
If none is paired, it says its address and a code through its own speaker. If it has no speaker, run
`voice-games service remove`, pair by `voice-games --phone`, and install it again."""
_NEXT = {"--phone": _PAIR, "wyoming": "Now add the Wyoming Protocol integration in Home Assistant."}


def run(
    action: str,
    dry_run: bool,
    yes: bool,
    listen: tuple[str, int] | None,
    wyoming: Mapping[str, Any] | None,
    mode: str | None = None,
    players: str | None = None,
) -> int:
    if action != "install" and (mode or listen or wyoming is not None or players is not None):
        raise UsageError("--mode, --players, --phone and --wyoming go with `voice-games service install`.")
    if listen and wyoming is not None:
        raise UsageError("The service plays in one way. Give either --phone or --wyoming.")
    if os.getuid() == 0 and os.environ.get("SUDO_USER", "root") != "root":
        raise UsageError("Run this without sudo, as the user who has the sound. It asks when it needs sudo.")
    system = System(dry_run, may_sudo=yes)
    try:
        if action == "install":
            way = ["--phone", f"--listen={listen[0]}:{listen[1]}"] if listen else []
            way += [] if wyoming is None else ["wyoming", *Address(**wyoming).arguments]
            return _install(system, mode, players, way)
        return _remove(system) if action == "remove" else _status()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Failure(
            f"Could not use {error.filename or unit.config_folder()} ({error.strerror}). "
            "Free some space or mend its permissions, and run this again."
        ) from None


def _install(system: System, mode: str | None, players: str | None, way: list[str]) -> int:
    settings, _ = settings_to_play_with({}, unattended=False)
    arguments = []
    if mode:
        settings = settings.but(mode=mode)
        arguments += ["--mode", mode]
    if players is not None:
        settings = settings.but(players=check_names(players.split(",")))
        arguments.append(f"--players={','.join(settings.players)}")
    arguments += way
    speaks = unit.uses_sound_card(way)
    if speaks and system.dry_run:
        print(f"Would fetch the models into {paths.models_folder()}, and render the common lines.\n")
    if system.dry_run:
        service.install(system, arguments, bool(settings.button))
        return 0
    _need_systemd()
    if speaks:
        models.ensure_recogniser()
        models.ensure_voice(settings.voice)
    complete = service.install(system, arguments, bool(settings.button))
    if speaks:
        render(settings)
        for warning in (*name_warnings(settings), *_sound_warnings()):
            print(f"Note: {warning}")
    if not complete:
        print("\nIt is running now, but the step marked `Not done` is still needed.")
        return 1
    print("\nIt is running, and will start at every boot.", _NEXT[way[0]] if way else 'Say "let\'s play".')
    return 0


def render(settings: Settings) -> None:
    """A Raspberry Pi renders speech barely faster than it plays, so the common lines are cached now."""
    from rich.progress import track

    from voice_games.cli.common_lines import render_common

    def progress(lines: Sequence[Line]) -> Iterable[Line]:
        if sys.stdout.isatty():
            return track(lines, "Rendering", transient=True)
        until = time.monotonic() + _RENDER_LIMIT_S
        return takewhile(lambda _: time.monotonic() < until, lines)

    print("Rendering the common lines, likeliest first. Ctrl+C skips the rest.", flush=True)
    with suppress(KeyboardInterrupt):
        render_common(settings, Language.load(), progress=progress)


def _sound_warnings() -> list[str]:
    return [] if find_library("portaudio") else [str(DeviceFailure("no portaudio", "it is not installed"))]


def _need_systemd() -> None:
    if (answer := attempt(*service.SYSTEMCTL, "show-environment")).returncode:
        raise Failure(
            f"This user's systemd cannot be reached ({' '.join(answer.stderr.split())}). "
            "Log in directly or by SSH, not through su or sudo. "
            "Without systemd, have the system start `voice-games --asleep`."
        )


def _remove(system: System) -> int:
    if (done := record.load()) is None:
        print("`voice-games service install` has installed nothing, so nothing was changed.")
        if unit.path().exists():
            by_hand = f"systemctl --user disable --now {unit.NAME}"
            print(f"{unit.path()} was put there by hand. To stop it, run: {by_hand}")
        return 0
    if not system.dry_run:
        _need_systemd()
    if not service.remove(system, done):
        return 1
    if not system.dry_run:
        print("\nIt is removed. The settings, saved games, models and rendered speech are kept.")
    return 0


def _status() -> int:
    if not unit.path().exists():
        print("It is not installed. To install it, run: voice-games service install")
        return 1
    _need_systemd()
    active, enabled = service.state("is-active"), service.state("is-enabled") == "enabled"
    lines = unit.path().read_text(encoding="utf-8", errors="replace").splitlines()
    command = " ".join(line.removeprefix("ExecStart=") for line in lines if line.startswith("ExecStart="))
    missing = rights.missing(unit.uses_sound_card(command.split()), bool(load_unattended()[0].button))
    at_boot = "no" if not enabled else "only once somebody logs in" if "linger" in missing else "yes"
    print(f"Installed: {unit.path()}")
    print(f"Command:   {command}")
    print(f"Running:   {'yes' if active == 'active' else 'no'} ({active or 'unknown'})")
    print(f"At boot:   {at_boot}")
    for right in missing.values():
        print(f"Not done:  it cannot yet {right.purpose}")
    for speaker in bluetooth.paired_speakers():
        print(f"Bluetooth: {speaker.name!r} is {'connected' if speaker.connected else 'not connected'}")
    print(f"Faults:    journalctl --user-unit {unit.NAME}")
    if active == "active" and enabled and not missing:
        return 0
    print("\nTo mend it, run `voice-games doctor`, then `voice-games service install` again.")
    return 1
