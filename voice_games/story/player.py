"""Somebody in the story."""

from collections.abc import Sequence
from dataclasses import dataclass

from voice_games.games.levels import MIDDLE


@dataclass(frozen=True)
class Player:
    piece: str
    name: str | None = None
    level: str = MIDDLE
    companion: bool = False


def people(players: Sequence[Player]) -> tuple[Player, ...]:
    return tuple(player for player in players if not player.companion)


def heroes(players: Sequence[Player]) -> tuple[str, ...]:
    """The pieces of those whom a story is about."""
    return tuple(player.piece for player in people(players))
