"""How the host was started."""

import os
from dataclasses import dataclass, field

from voice_games.errors import UsageError
from voice_games.games.catalogue import find_game, find_variant
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Variant
from voice_games.host.habits import Habits
from voice_games.host.play.snapshot import Unfinished


@dataclass(frozen=True)
class Opening:
    seed: int
    game: tuple[AnyGame, Variant] | None = None  # with none, the menu opens
    players: tuple[str, ...] = ()  # named for this run: the first starts
    unfinished: Unfinished | None = None
    resume: bool = False  # carry on with `unfinished` without asking
    asleep: bool = False
    pack: tuple[Picture, ...] = ()
    habits: Habits = field(default_factory=Habits)


def opening_for(game: str | None, variant: str | None, players: tuple[str, ...], seed: int | None) -> Opening:
    """Raises UsageError for a game that does not exist, or that has too few seats."""
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    if game is None:
        return Opening(seed, players=players)
    rules = find_game(game)
    way = find_variant(rules, variant)
    if len(players) > (most := len(way.pieces)):
        raise UsageError(f"{rules.name} is for at most {most} players, not {len(players)}. Name fewer.")
    return Opening(seed, (rules, way), players)
