"""Who sits where, and what they are called."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from voice_games.games.protocol import Variant


@dataclass(frozen=True)
class Seat:
    piece: str = ""
    name: str | None = None
    companion: bool = False
    rolls_by_itself: bool = False
    skips: bool = False  # their next turn

    @property
    def called(self) -> str:
        return self.name or self.piece.capitalize()


Seats = tuple[Seat, ...]
MOST = 6  # at one table


def names(seats: Iterable[Seat]) -> dict[str, str]:
    return {seat.piece: seat.called for seat in seats}


def named(players: Iterable[str]) -> Seats:
    return tuple(Seat(name=name) for name in players)


def people(seats: Iterable[Seat]) -> Seats:
    return tuple(Seat(seat.piece, seat.name) for seat in seats if not seat.companion)


def find(seats: Iterable[Seat], name: str) -> Seat | None:
    return next((seat for seat in seats if seat.called.casefold() == name.casefold()), None)


def with_pieces(family: Sequence[Seat], variant: Variant) -> Seats:
    """Players keep a piece that this game has too. The other pieces go out in order."""
    free = iter(piece for piece in variant.pieces if all(seat.piece != piece for seat in family))
    return tuple(seat if seat.piece in variant.pieces else replace(seat, piece=next(free)) for seat in family)


def on_a_journey(family: Seats, variant: Variant) -> Seats:
    """A player who is called after a piece gets that piece wherever a game has it."""
    return with_pieces([Seat(seat.called.casefold(), seat.called) for seat in family], variant)


def starting_from(seats: Seats, index: int) -> Seats:
    return (*seats[index:], *seats[:index])
