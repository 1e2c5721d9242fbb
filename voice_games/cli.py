"""Arguments to objects. Each command is imported only when it is run, so that all of them start at once."""

import io
import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields

from voice_games.arguments import parser
from voice_games.errors import Failure
from voice_games.settings import Settings

_SETTINGS = ("mode", "hints", "pack", "answer_by", "speaker", "microphone")
log = logging.getLogger("voice_games")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A game is saved at every move, so being told to stop is a normal end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments = parser().parse_args(argv)
        _start_log("verbose" in arguments)
        return _run(arguments)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return failure.exit_status
    except KeyboardInterrupt:
        return 0 if "arguments" in locals() and arguments.command in (None, "play", "resume") else 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 1


def _run(arguments: Namespace) -> int:
    if arguments.version:
        print(f"voice-games {_version()}")
        return 0
    match arguments.command:
        case "doctor":
            from voice_games.commands import doctor

            return doctor.run()
        case "devices":
            from voice_games.commands import devices

            return devices.run()
        case "settings":
            from voice_games.commands import settings

            return settings.run()
        case "models":
            from voice_games.commands import models

            return models.run(arguments.action, arguments.name, _settings(arguments))
        case "pack":
            from voice_games.commands import pack

            return pack.run(arguments.checked, _settings(arguments))
        case "hear":
            from voice_games.commands import hear

            return hear.run(arguments.choices, arguments.files, _settings(arguments))
        case "demo":
            from voice_games.commands.demo import run

            table = {name: getattr(arguments, name, None) for name in ("variant", "players", "seed")}
            return run(arguments.game, arguments.out, _settings(arguments), **table)
    return _play(arguments)


def _play(arguments: Namespace) -> int:
    if "text" not in arguments:
        from voice_games.audio import launch

        launch.start_early()  # PortAudio loads in its own process while the rest is imported
    from voice_games.commands import play

    given = {
        field.name: getattr(arguments, field.name)
        for field in fields(play.Request)
        if field.name in arguments
    }
    return play.run(play.Request(**given, resume=arguments.command == "resume"), _settings(arguments))


def _settings(arguments: Namespace) -> Settings:
    from voice_games.storage.settings_file import load_settings

    settings = load_settings().but(
        **{name: getattr(arguments, name) for name in _SETTINGS if name in arguments}
    )
    log.debug("mode %s, voice %s, answers by %s", settings.mode, settings.voice, settings.answer_by)
    return settings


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
