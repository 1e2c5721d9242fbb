"""The command line's commands and options, and their help."""

import argparse
import math
from pathlib import Path
from typing import Any, NoReturn

from voice_games.errors import UsageError
from voice_games.settings.model import LONGEST_JOURNEY, MODES, USUAL_JOURNEY

_EXAMPLES = """examples:
  voice-games                                choose a game by voice
  voice-games play GAME --players Mia,Sam    start at once; `play --help` lists the games
  voice-games journey --minutes 30           games linked by a story
  voice-games story                          tonight's bedtime story, and a lullaby
  voice-games --mode bedtime                 softer and slower, with a sleep timer
  voice-games --phone                        play through a phone or tablet
  voice-games doctor                         find out why it is silent, or deaf

In a game, say "help" at any time."""


class _Parser(argparse.ArgumentParser):
    lists_games = False

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See: {self.prog} --help")

    def print_help(self, file: object = None) -> None:
        print(self.format_help() + (_games() if self.lists_games else ""), end="")


def _games() -> str:
    from voice_games.games.catalogue import all_games  # only for the help that lists them

    width = max(map(len, all_games()))
    rows = (
        f"  {name:{width}}  {', '.join(variant.name for variant in game.variants)}\n"
        for name, game in all_games().items()
    )
    return "\ngames, and their variants (the first is the default):\n" + "".join(rows)


def _minutes(text: str) -> float:
    try:
        minutes = float(text)
    except ValueError:
        minutes = math.nan
    if not 0 < minutes <= LONGEST_JOURNEY:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0 and up to {LONGEST_JOURNEY}")
    return minutes


def _listen(text: str) -> tuple[str, int]:
    host, _, port = text.strip().rpartition(":")
    if not (host and port.isdecimal() and len(port) <= 5 and int(port) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} should be a host and a port, such as 192.168.1.20:8765")
    return host.removeprefix("[").removesuffix("]"), int(port)


def _example(text: str) -> tuple[str, str]:
    word, _, file = text.partition("=")
    if not (word.strip() and file):
        raise argparse.ArgumentTypeError(f"{text!r} should be a choice and a file, such as ball=ball.wav")
    return word.strip(), file


def _option(flag: str, text: str, **details: Any) -> _Parser:
    """An option for several commands. With no default, it counts the same before and after their names."""
    shared = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument(flag, help=text, **details)
    return shared


def parser() -> argparse.ArgumentParser:
    verbose = _option("--verbose", "log details for a bug report (never audio)", action="store_true")
    mode = _option("--mode", "a set of defaults (default: home)", choices=list(MODES), type=str.lower)
    seed = _option("--seed", "the same seed and answers give the same game", type=int, metavar="N")
    pack = _option("--pack", "other pictures: a pack's name, or a file of your own", metavar="PACK")
    variant = _option("--variant", "a way to play the game, from the list below", metavar="V")
    players = _option("--players", "the players' names; the first one starts", metavar="Mia,Sam")
    devices = [
        _option("--speaker", "part of a name from: voice-games devices", metavar="NAME"),
        _option("--microphone", "likewise", metavar="NAME"),
    ]
    phone = [
        _option("--phone", "use a phone's browser as the speaker and microphone", action="store_true"),
        _option(
            "--listen", "where --phone listens (default: 0.0.0.0:8765)", type=_listen, metavar="HOST:PORT"
        ),
    ]
    wyoming = [
        _option("--uri", "where it listens (default: tcp://127.0.0.1:10500)", metavar="tcp://HOST:PORT"),
        _option(
            "--allow", "Home Assistant's IP address; may be repeated", action="append", metavar="ADDRESS"
        ),
    ]
    options = [
        mode,
        *phone,
        _option("--text", "type and read, with no audio and no model", action="store_true"),
        _option("--events", "write public events as JSON Lines", type=Path, metavar="FILE"),
        _option("--hints", "allow clues to the pictures", action="store_true"),
        _option("--answer-by", "how players answer", choices=["words", "yes-no", "switch", "key"]),
        *devices,
        pack,
    ]

    top = _Parser(
        prog="voice-games",
        description="An offline voice host for young children's board games.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[*options, verbose, players, seed],
    )
    top.add_argument("--asleep", action="store_true", help='wait for the devices, and for "let\'s play"')
    top.add_argument("--version", action="store_true", help="show the version")
    commands = top.add_subparsers(
        dest="command", metavar="COMMAND", title="commands (with none, a spoken menu)"
    )

    def command(name: str, text: str, *parents: _Parser) -> _Parser:
        made = commands.add_parser(name, help=text, description=text, parents=[*parents, verbose])
        made.lists_games = variant in parents
        return made

    play = command("play", "start a game", variant, players, seed, *options)
    play.add_argument("game", metavar="GAME", help="from the list below")
    journey = command("journey", "play games linked by a story", players, seed, *options)
    journey.add_argument(
        "--minutes", type=_minutes, default=USUAL_JOURNEY, metavar="N", help="how long (default: %(default)s)"
    )
    command("story", "tell tonight's bedtime story, with no game", players, seed, *options).set_defaults(
        game="story"
    )
    command("resume", "carry on with the last unfinished game or journey", *options)
    demo = command("demo", "record a game played by synthetic voices", variant, players, seed, mode, pack)
    demo.add_argument(
        "game", metavar="GAME", nargs="?", help="story, or one from the list (default: the first)"
    )
    demo.add_argument("--journey", type=_minutes, metavar="MINUTES", help="record a journey instead")
    demo.add_argument("--out", type=Path, required=True, metavar="FILE", help="the WAV file to write")
    doctor = command("doctor", "check the models, settings and devices, and say how to mend them", *devices)
    doctor.add_argument(
        "--setup", action="store_true", help="find the speaker and microphone that work, and save them"
    )
    command("wyoming", "play on Home Assistant's speakers", *wyoming, mode, players)
    command("unpair", "unpair every phone and tablet")
    command("devices", "list the speakers and microphones")
    command("settings", "show where the settings file is, and write a commented one")
    service = command("service", "make this computer an always-on speaker", mode, players, *phone, *wyoming)
    service.add_argument("--wyoming", action="store_true", help="serve Home Assistant, with no sound card")
    service.add_argument("action", choices=["install", "status", "remove"])
    service.add_argument("--dry-run", action="store_true", help="only print what would be written and run")
    service.add_argument("--yes", action="store_true", help="use sudo, where it is needed, without asking")
    models = command("models", "download the models ahead of a journey, or list and add voices")
    models.add_argument("action", nargs="?", choices=["list", "add"])
    models.add_argument("name", nargs="?", metavar="VOICE", help="for add: a Piper voice's name, or its file")
    check = command("pack", "check a picture pack for unknown words and pairs that sound alike")
    check.add_argument(
        "checked", metavar="PACK", help="a pack's name, such as animals, or a text or CSV file"
    )
    hear = command("hear", "judge recordings as replies to a question", mode)
    hear.add_argument("--choices", required=True, metavar="a,b,c", help="the answers on offer")
    hear.add_argument(
        "--example",
        dest="examples",
        action="append",
        type=_example,
        metavar="WORD=FILE",
        help="a recording of the same player saying that choice; may be repeated",
    )
    hear.add_argument("--played", metavar="FILE", help="what the speaker played meanwhile, to be cancelled")
    hear.add_argument("files", nargs="+", metavar="FILE", help="WAV, FLAC or Ogg")
    return top
