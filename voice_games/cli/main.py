"""Runs the command that was asked for. Each is imported only then, so that all of them start at once."""

import errno
import io
import logging
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from typing import Any

from voice_games.audio.dumps import forbid_core_dumps
from voice_games.audio.transport import OpenTransport
from voice_games.cli.arguments import parser
from voice_games.errors import Failure, UsageError
from voice_games.settings.model import Settings

log = logging.getLogger("voice_games")

_SETTINGS = ("mode", "hints", "pack", "answer_by", "speaker", "microphone")
_HOME_NETWORK = ("0.0.0.0", 8765)  # The port is fixed, so that a bookmark works.
# How to call `run` in each command's module. The commands that are not here play a game.
_COMMANDS: dict[str, Callable[[Callable[..., int], Namespace], int]] = {
    "demo": lambda run, a: run(out=a.out, settings=_settings(a), **_demo_options(a)),
    "devices": lambda run, a: run(),
    "doctor": lambda run, a: run(a.setup, _given(a, "speaker", "microphone")),
    "hear": lambda run, a: run(a.choices, a.files, _settings(a), **_given(a, "examples", "played")),
    "models": lambda run, a: run(a.action, a.name, _settings(a)),
    "pack": lambda run, a: run(a.checked, _settings(a)),
    "service": lambda run, a: run(
        a.action, a.dry_run, a.yes, _where_to_listen(a), _wyoming(a), **_given(a, "mode", "players")
    ),
    "settings": lambda run, a: run(),
    "unpair": lambda run, a: run(),
    "wyoming": lambda run, a: run(
        _given(a, "uri", "allow"), _given(a, *_SETTINGS), getattr(a, "players", None), a.asleep
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _stop_again
    _prepare_output()
    try:
        return _run(parser().parse_args(argv))
    except SystemExit as done:  # --help
        return int(done.code or 0)
    except (KeyboardInterrupt, BrokenPipeError):
        return 1
    except Failure as failure:
        return _tell(failure)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        return _tell(Failure(f"{error.strerror}. Free some space, or send the output elsewhere."))
    finally:
        _drop_unwritten_output()


def _stop_again(
    dropped: "sys.UnraisableHookArgs", report: Callable[..., object] = sys.unraisablehook
) -> None:
    """Python drops whatever is raised while it frees an object, and that may be the order to stop."""
    if dropped.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGTERM)).start()
    else:
        report(dropped)  # bound early, since `sys` is gone while the program ends


def _run(arguments: Namespace) -> int:
    _start_log("verbose" in arguments)
    forbid_core_dumps()
    if arguments.version:
        print(f"voice-games {_version()}")
        return 0
    if call := _COMMANDS.get(arguments.command):
        return call(import_module(f"voice_games.cli.{arguments.command}").run, arguments)
    try:
        local = not ("text" in arguments or "phone" in arguments)
        return _play(arguments, _sound_card(patient=arguments.asleep) if local else None)
    except KeyboardInterrupt:  # A game is saved at every move, so being told to stop is a normal end.
        return 0


def _sound_card(patient: bool) -> OpenTransport:
    from voice_games.audio.local import launch

    launch.start_early()  # PortAudio loads in its own process while the rest is imported.
    from voice_games.audio.local.device import Device

    return lambda settings, record: Device(settings.speaker, settings.microphone, record, patient)


def _play(arguments: Namespace, open_transport: OpenTransport | None) -> int:
    from voice_games.cli import play
    from voice_games.service.fallbacks import settings_to_play_with

    # Somebody at a terminal can mend a mistake in the settings. An always-on speaker says so, and plays on.
    unattended = arguments.asleep and "text" not in arguments and not os.isatty(0)
    settings, arguments.notices = settings_to_play_with(_given(arguments, *_SETTINGS), unattended)
    settings = _for_story(settings, arguments)
    log.debug("mode %s, voice %s, answers by %s", settings.mode, settings.voice, settings.answer_by)
    arguments.resume, arguments.journey = arguments.command == "resume", arguments.command == "journey"
    request = play.Request(**_given(arguments, *(field.name for field in fields(play.Request))))
    return play.run(request, settings, open_transport, _where_to_listen(arguments))


def _where_to_listen(arguments: Namespace) -> tuple[str, int] | None:
    if "phone" not in arguments:
        if "listen" in arguments:
            raise UsageError("--listen says where --phone listens. Add --phone, or leave it out.")
        return None
    if "text" in arguments:
        raise UsageError("--phone plays by voice and --text by typing. Give only one of them.")
    return getattr(arguments, "listen", _HOME_NETWORK)


def _wyoming(arguments: Namespace) -> dict[str, Any] | None:
    where = _given(arguments, "uri", "allow")
    return where if where or arguments.wyoming else None


def _demo_options(arguments: Namespace) -> dict[str, Any]:
    from voice_games.games.catalogue import all_games

    if arguments.journey and _given(arguments, "game", "variant"):
        raise UsageError("A journey chooses its own games. Give either a game or --journey.")
    defaults = {"game": next(iter(all_games())), "variant": None, "players": None, "seed": None}
    return defaults | _given(arguments, *defaults, "journey")


def _given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _settings(arguments: Namespace) -> Settings:
    from voice_games.settings.file import load_settings

    return _for_story(load_settings().but(**_given(arguments, *_SETTINGS)), arguments)


def _for_story(settings: Settings, arguments: Namespace) -> Settings:
    """A story is told in bedtime mode, unless --mode says otherwise or a player needs access mode."""
    plain = getattr(arguments, "game", None) == "story" and "mode" not in arguments
    return settings.but(mode="bedtime") if plain and settings.mode != "access" else settings


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("voice-games")
    except PackageNotFoundError:
        return "(not installed)"


def _start_log(verbose: bool) -> None:
    logging.basicConfig(
        format="%(relativeCreated)7.0f ms %(name)s: %(message)s" if verbose else "%(message)s"
    )
    if verbose:
        import platform

        log.setLevel(logging.DEBUG)
        log.debug("voice-games %s, Python %s, %s", _version(), platform.python_version(), platform.platform())


def _tell(failure: Failure) -> int:
    with suppress(OSError):
        print(failure, file=sys.stderr)
    return failure.exit_status


def _prepare_output() -> None:
    # If a standard stream were left closed, its number would go to the next file opened, such as a save.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout, sys.stderr = sys.stdout or os.fdopen(1, "w"), sys.stderr or os.fdopen(2, "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)


def _drop_unwritten_output() -> None:
    """Python would try it again on exit, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
