"""Finds the games: each module here with a `GAME`, and each `voice_games.games` entry point."""

import logging
import pkgutil
from functools import cache
from importlib import import_module
from inspect import getfile
from pathlib import Path

from voice_games import games
from voice_games.errors import UsageError
from voice_games.games.protocol import AnyGame, Game, Variant

ENTRY_POINTS = "voice_games.games"
_log = logging.getLogger(__name__)


@cache
def built_in() -> dict[str, AnyGame]:
    """The games of this package, in the menu's order."""
    modules = (
        import_module(f"{games.__name__}.{found.name}") for found in pkgutil.iter_modules(games.__path__)
    )
    return _ranked({module.GAME.name: module.GAME for module in modules if hasattr(module, "GAME")})


def _ranked(found: dict[str, AnyGame]) -> dict[str, AnyGame]:
    return dict(sorted(found.items(), key=lambda item: (item[1].rank, item[0])))


def _from_other_packages() -> dict[str, AnyGame]:
    from importlib.metadata import entry_points  # slow to import, and most launches name a built-in game

    found = {}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            game = entry.load()
            if isinstance(game, Game) and game.prompts is None:
                type(game).prompts = Path(getfile(type(game))).with_suffix(".toml")
            if not isinstance(game, Game) or not (game.prompts and game.prompts.is_file()):
                raise TypeError("it is not a Game with a prompts file")
        except Exception as error:  # somebody else's fault must not stop the other games
            _log.warning("The game %r was left out: %s. Update or remove its package.", entry.name, error)
        else:
            found[game.name] = game
    return found


@cache
def all_games() -> dict[str, AnyGame]:
    return _ranked(_from_other_packages() | built_in())


def find_game(name: str) -> AnyGame:
    wanted = name.strip().lower()
    game = built_in().get(wanted) or all_games().get(wanted)
    if game is None:
        raise UsageError(f"There is no game called {name!r}. Choose from: {', '.join(all_games())}.")
    return game


def find_variant(game: AnyGame, name: str | None) -> Variant:
    if name is None:
        return game.variants[0]
    names = [variant.name for variant in game.variants]
    if (wanted := name.strip().lower()) not in names:
        raise UsageError(f"{game.name} has no variant called {name!r}. Choose from: {', '.join(names)}.")
    return game.variant(wanted)
