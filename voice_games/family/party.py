"""Who is playing, from one game to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from voice_games.family import seats
from voice_games.family.seats import Seat, Seats
from voice_games.games.protocol import Variant


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """Who is taken to be playing the next game."""

    family: Seats = ()
    settled: bool = False  # they have played before, so nobody is asked who starts
    certain: bool = False  # these are surely the players who are here
    introduced: bool = False  # they have just said their names


@dataclass(frozen=True)
class Wishes:
    """What has been asked for the next game."""

    players: Seats | None = None  # in place of the last ones
    latecomers: Seats = ()
    starter: str | None = None
    pieces: Mapping[str, str] = field(default_factory=dict)  # by player
    not_game: str | None = None
    team: bool = False  # somebody has found this game hard to bear


class Party:
    def __init__(self, companions: Sequence[str], named: Sequence[str], in_order: bool) -> None:
        self._companions = companions  # names for the host's own player
        self._named = named  # by a grown-up
        self._in_order = in_order  # they were named for this run, so the first of them starts
        self.wishes = Wishes()
        self._absent: Seats = ()  # of the family, who dozed off in an earlier game

    def wish(self, **changes: Any) -> None:
        self.wishes = replace(self.wishes, **changes)

    def name(self, named: Sequence[str]) -> None:
        self._named, self._in_order = named, False
        self.wish(players=seats.named(named) or None, latecomers=())

    def drop_wishes(self) -> None:
        self.wishes = Wishes()

    def forget(self) -> None:
        self.wishes, self._absent = Wishes(), ()

    def lineup(self, seated: Seats, known: Seats) -> Lineup:
        """`seated` are those of the latest game in this run, and `known` those who are remembered."""
        if (wanted := self.wishes.players) is not None:
            return Lineup(family=wanted, certain=True, introduced=bool(wanted))
        if seated:
            everybody = (*seats.people(seated), *self.wishes.latecomers)
            return Lineup(family=everybody, settled=True, certain=True)
        if self._named:
            returning = {seat.name for seat in known} == set(self._named)
            return Lineup(family=seats.named(self._named), settled=self._in_order or returning, certain=True)
        # The piece of somebody who was waiting for a seat is only a label for their name.
        labelled = tuple(replace(seat, piece=seat.piece or seat.called) for seat in known)
        return Lineup(family=labelled, settled=bool(known))

    def sit_down(self, players: Seats, variant: Variant, before: Seats) -> Seats:
        """The seats of a new game. That uses up the wishes."""
        # Nobody is absent once the family has said afresh who is playing.
        same = before and self.wishes.players is None and len(players) == len(self.lineup(before, ()).family)
        missing = (*self._absent, *seats.named(seat.called for seat in self.away(before))) if same else ()
        self._absent = tuple(seat for seat in missing if not seats.find(players, seat.called))
        starter, self.wishes = seats.find(players, self.wishes.starter or ""), Wishes()
        players = seats.starting_from(players, players.index(starter) if starter else 0)
        if len(players) > 1 or (variant.together and not variant.needs_two):
            return players
        return seats.with_pieces((*players, Seat(name=self.companion(players), companion=True)), variant)

    def sit_down_again(self, seated: Seats, known: Seats) -> None:
        """After a restart, only the family's memory has those who were absent."""
        self._absent = tuple(seat for seat in known if seat.name and not seats.find(seated, seat.called))

    def everybody(self, seated: Seats) -> Seats:
        """Whoever has dozed off, or waits for the next game, is still one of the family."""
        here = [Seat(seat.piece, seat.name) for seat in seated if not self.is_companion(seat)]
        here += self.wishes.latecomers
        return (*here, *(seat for seat in self._absent if not seats.find(here, seat.called)))

    def companion(self, seated: Seats) -> str:
        taken = {seat.called.casefold() for seat in seats.people(seated)}
        return next((name for name in self._companions if name.casefold() not in taken), self._companions[0])

    def is_companion(self, seat: Seat) -> bool:
        """The seat is the companion's own, and it is not just standing in for somebody."""
        return seat.companion and seat.name in self._companions

    def away(self, seated: Seats) -> Seats:
        """The seats in which the companion is standing in."""
        return tuple(seat for seat in seated if seat.companion and not self.is_companion(seat))
