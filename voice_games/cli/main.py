"""Arguments to objects. Each command is imported only when it is run, so that all of them start at once."""

import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from voice_games.cli.arguments import parser
from voice_games.cli.output import guarded_output
from voice_games.errors import Failure, UsageError
from voice_games.settings.model import Settings

_SETTINGS = ("mode", "hints", "pack", "answer_by", "speaker", "microphone")
_GAMES = (None, "play", "journey", "resume")
log = logging.getLogger("voice_games")


def main(argv: Sequence[str] | None = None) -> int:
    # A game is saved at every move, so being told to stop is a normal end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    playing = False
    with guarded_output() as output:
        try:
            arguments = parser().parse_args(argv)
            playing = arguments.command in _GAMES and not arguments.version
            _start_log("verbose" in arguments)
            status = _run(arguments)
        except SystemExit as done:  # --help
            status = int(done.code or 0)
        except Failure as failure:
            print(failure, file=sys.stderr)
            status = failure.exit_status
        except KeyboardInterrupt:
            status = 0 if playing else 1
        except BrokenPipeError:
            status = 1
    # A game is heard, and needs no captions. Any other command's output is its result.
    return status or int(output.lost and not playing)


def _run(arguments: Namespace) -> int:
    if arguments.version:
        print(f"voice-games {_version()}")
        return 0
    match arguments.command:
        case "doctor":
            from voice_games.cli import doctor

            return doctor.run(arguments.setup, _given(arguments, "speaker", "microphone"))
        case "service":
            from voice_games.cli import service

            options = _given(arguments, "mode", "players")
            return service.run(arguments.action, arguments.dry_run, arguments.yes, **options)
        case "devices":
            from voice_games.cli import devices

            return devices.run()
        case "settings":
            from voice_games.cli import settings

            return settings.run()
        case "models":
            from voice_games.cli import models

            return models.run(arguments.action, arguments.name, _settings(arguments))
        case "pack":
            from voice_games.cli import pack

            return pack.run(arguments.checked, _settings(arguments))
        case "hear":
            from voice_games.cli import hear

            options = _given(arguments, "examples", "played")
            return hear.run(arguments.choices, arguments.files, _settings(arguments), **options)
        case "demo":
            return _demo(arguments)
    return _play(arguments)


def _demo(arguments: Namespace) -> int:
    from voice_games.cli import demo
    from voice_games.games.catalogue import all_games

    if arguments.journey and _given(arguments, "game", "variant"):
        raise UsageError("A journey chooses its own games. Give either a game or --journey.")
    game = next(iter(all_games())) if arguments.game is None else arguments.game
    options = dict.fromkeys(("variant", "players", "seed")) | _given(
        arguments, "variant", "players", "seed", "journey"
    )
    return demo.run(game, arguments.out, _settings(arguments), **options)


def _play(arguments: Namespace) -> int:
    if "text" not in arguments:
        from voice_games.audio.local import launch

        launch.start_early()  # PortAudio loads in its own process while the rest is imported
    from voice_games.cli import play
    from voice_games.service.fallbacks import settings_to_play_with

    # Somebody at a terminal can read a mistake and mend it. A box can only say so, and play on.
    by_hand = "text" in arguments or not arguments.asleep or os.isatty(0)
    settings, arguments.notices = settings_to_play_with(_given(arguments, *_SETTINGS), unattended=not by_hand)
    log.debug("mode %s, voice %s, answers by %s", settings.mode, settings.voice, settings.answer_by)
    arguments.resume, arguments.journey = arguments.command == "resume", arguments.command == "journey"
    request = play.Request(**_given(arguments, *(field.name for field in fields(play.Request))))
    return play.run(request, settings)


def _given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _settings(arguments: Namespace) -> Settings:
    from voice_games.settings.file import load_settings

    return load_settings().but(**_given(arguments, *_SETTINGS))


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
