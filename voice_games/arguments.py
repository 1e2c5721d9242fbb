"""The command line's commands and options, and their help."""

import argparse
from pathlib import Path
from typing import NoReturn

from voice_games.errors import UsageError
from voice_games.settings import MODES

_EXAMPLES = """examples:
  voice-games                               choose a game by voice
  voice-games play dog --players Mia,Sam    start at once
  voice-games --mode bedtime                softer and slower, with a sleep timer
  voice-games doctor                        find out why it is silent, or deaf

In a game, say "help" at any time."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See: {self.prog} --help")


def _group() -> _Parser:
    # With no defaults, an option counts the same before and after the command's name.
    return _Parser(add_help=False, argument_default=argparse.SUPPRESS)


def parser() -> argparse.ArgumentParser:
    verbose = _group()
    verbose.add_argument("--verbose", action="store_true", help="log details for a bug report (never audio)")
    mode = _group()
    mode.add_argument("--mode", choices=list(MODES), type=str.lower, help="a set of defaults (default: home)")
    seed = _group()
    seed.add_argument("--seed", type=int, metavar="N", help="the same seed and answers give the same game")
    pack = _group()
    pack.add_argument("--pack", metavar="PACK", help="pictures for dog: animals, food, or a file of your own")
    table = _group()
    table.add_argument(
        "--variant", metavar="V", help="bird: race, together; flower: also sharing; bones: easy, hide"
    )
    table.add_argument("--players", metavar="Mia,Sam", help="the players' names; the first one starts")
    playing = _group()
    playing.add_argument("--text", action="store_true", help="type and read, with no audio and no model")
    playing.add_argument("--events", type=Path, metavar="FILE", help="write public events as JSON Lines")
    playing.add_argument("--hints", action="store_true", help="allow clues in dog")
    playing.add_argument("--answer-by", choices=["words", "yes-no", "switch"], help="how players answer")
    playing.add_argument("--speaker", metavar="NAME", help="part of a name from: voice-games devices")
    playing.add_argument("--microphone", metavar="NAME", help="likewise")
    options = [mode, playing, pack, verbose]

    top = _Parser(
        prog="voice-games",
        description="An offline voice host for young children's board games.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[*options, seed],
    )
    top.add_argument("--asleep", action="store_true", help='wait for the devices, and for "let\'s play"')
    top.add_argument("--version", action="store_true", help="show the version")
    commands = top.add_subparsers(
        dest="command", metavar="COMMAND", title="commands (with none, a spoken menu)"
    )

    def command(name: str, text: str, *parents: _Parser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text, parents=parents or [verbose])

    games = "dog, bird, flower, castle or bones"
    command("play", "start a game", table, seed, *options).add_argument("game", metavar="GAME", help=games)
    command("resume", "carry on with the last unfinished game", *options)
    demo = command("demo", "record a game played by synthetic voices", table, seed, mode, pack, verbose)
    demo.add_argument("game", metavar="GAME", nargs="?", default="dog", help=f"{games} (default: dog)")
    demo.add_argument("--out", type=Path, required=True, metavar="FILE", help="the WAV file to write")
    command("doctor", "check the models, settings, speaker and microphone, and say how to mend them")
    command("devices", "list the speakers and microphones")
    command("settings", "show where the settings file is, and write a commented one")
    models = command("models", "download the models ahead of a journey, or list and add voices")
    models.add_argument("action", nargs="?", choices=["list", "add"])
    models.add_argument("name", nargs="?", metavar="VOICE", help="for add: a Piper voice's name, or its file")
    check = command("pack", "check a picture pack for unknown words and pairs that sound alike")
    check.add_argument("checked", metavar="PACK", help="animals, food, or a text or CSV file")
    hear = command("hear", "judge recordings as replies to a question", mode, verbose)
    hear.add_argument("--choices", required=True, metavar="a,b,c", help="the answers on offer")
    hear.add_argument("files", nargs="+", metavar="FILE", help="WAV, FLAC or Ogg")
    return top
