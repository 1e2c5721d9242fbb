"""A game as plain data, for saving. It holds the state itself, so opening it replays no rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from voice_games.errors import Failure, UsageError
from voice_games.family.seats import Seats
from voice_games.games.dice import Dice
from voice_games.games.protocol import State
from voice_games.games.questions import Fact, Facts
from voice_games.host.play.match import Match
from voice_games.story.journey import Journey
from voice_games.story.telling import find_game_or_story


@dataclass(frozen=True)
class Unfinished:
    match: Match
    untold: Facts = ()  # what happened, but had not been said yet
    chosen: Mapping[str, Any] = field(default_factory=dict)  # settings that belong with this game
    journey: Journey | None = None  # of which it is a chapter


@dataclass(frozen=True)
class _Snapshot:
    game: str
    seats: Seats
    seed: int
    drawn: int
    moves: int
    notes: tuple[Fact, ...]
    untold: Facts
    chosen: Mapping[str, Any]
    public: Any
    secret: Any
    seen: int = 0
    journey: Journey | None = None


def to_data(unfinished: Unfinished) -> dict[str, Any]:
    match = unfinished.match
    snapshot = _Snapshot(
        game=match.game.name,
        seats=match.seats,
        seed=match.dice.seed,
        drawn=match.dice.drawn,
        moves=match.moves,
        notes=tuple(match.notes.values()),
        untold=unfinished.untold,
        chosen=unfinished.chosen,
        public=match.state.public,
        secret=match.state.secret,
        seen=match.seen,
        journey=unfinished.journey,
    )
    data: dict[str, Any] = msgspec.to_builtins(snapshot)
    return data


def is_journey(data: Mapping[str, Any]) -> bool:
    return data.get("journey") is not None


def same_point(data: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether both are the same game at the same move."""
    same = all(data.get(name) == other.get(name) for name in ("game", "seed", "moves"))
    return same and is_journey(data) == is_journey(other)


def from_data(data: Mapping[str, Any]) -> Unfinished:
    """Raises ValueError for data that is no game, and Failure for a game that is not installed."""
    try:
        saved = msgspec.convert(data, _Snapshot)
        game = find_game_or_story(saved.game)
        state = State(
            msgspec.convert(saved.public, game.public_type), msgspec.convert(saved.secret, game.secret_type)
        )
    except msgspec.ValidationError as error:
        raise ValueError("not a saved game") from error
    except UsageError:
        raise Failure(
            f"The saved game is {data['game']!r}, which is not installed. Install it, or start a new game."
        ) from None
    notes = {str(note.about["place"]): note for note in saved.notes}
    match = Match(game, saved.seats, state, Dice(saved.seed, saved.drawn), notes, saved.moves, saved.seen)
    return Unfinished(match, saved.untold, saved.chosen, saved.journey)
