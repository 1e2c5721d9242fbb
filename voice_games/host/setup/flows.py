"""Setting up by voice. Each flow is a generator that yields what to say and ask, and is sent the answers."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import NO, YES, Fact, Question, fact
from voice_games.host.play.match import Match
from voice_games.host.play.seats import Seat, Seats, people, starting_from, with_pieces

_PAGE = 3  # games read out at a time
_MORE, _NEW_PLAYERS, _ME, _US = "more", "players", "me", "me and"


@dataclass(frozen=True)
class Cast:
    """Whose words and which players the next lines are about."""

    games: tuple[AnyGame, ...] = ()
    seats: Seats = ()


@dataclass(frozen=True)
class Plan:
    game: AnyGame
    variant: Variant
    seats: Seats


T = TypeVar("T")
Flow = Generator[Fact | Question | Cast, str, T]
# A new game, an unfinished one to carry on with, or the end of play.
Outcome = Plan | Match | None


@dataclass(frozen=True)
class Setup:
    grammar: Mapping[str, Any]
    family: Seats = ()
    settled: bool = False  # they have played before, so nobody is asked who starts
    certain: bool = False  # these are surely the players who are here
    calm: bool = False

    def welcome(self, greeting: Fact, unfinished: Match | None) -> Flow[Outcome]:
        yield greeting
        if unfinished is None:
            return (yield from (yield from self._checked()).any_game())
        games = all_games()
        yield Cast(tuple(games.values()))
        cue = fact("resume", game=unfinished.game.name)
        others = tuple(name for name in games if name != unfinished.game.name)
        answer = yield Question(
            cue, (YES, NO), traits={YES: ("carry", unfinished.game.name)}, unlisted=others, default=YES
        )
        if answer == YES:
            return unfinished
        if self.family and not self.certain:  # one more question would be one too many
            yield Cast(seats=self.family)
            yield fact("same-players", players=_pieces(self.family))
        return (yield from self.any_game(games.get(answer)))

    def change(self, unfinished: Match, game: AnyGame | None) -> Flow[Outcome]:
        answer = yield Question(fact("change"), (YES, NO), traits={NO: ("carry",)}, default=NO)
        return (yield from self.any_game(game)) if answer == YES else unfinished

    def after(self, finished: Match, sore: bool) -> Flow[Outcome]:
        team = [(game, variant) for game, variant in self._ways() if variant.together]
        if (
            sore
            and team
            and not finished.variant.together
            and (yield Question(fact("team"), (YES, NO))) == YES
        ):
            return (yield from self._seat(*team[0]))
        games = all_games()
        yield Cast(tuple(games.values()))
        answer = yield Question(
            fact("replay"), (YES, NO), traits={YES: ("again",)}, unlisted=tuple(games), default=YES
        )
        if answer == YES:
            return Plan(finished.game, finished.variant, starting_from(people(finished.seats), 1))
        return None if answer == NO else (yield from self.any_game(games[answer]))

    def this_game(self, game: AnyGame, variant: Variant) -> Flow[Outcome]:
        setup = self if len(self.family) <= len(variant.pieces) else self._anew
        if not (setup.certain and setup.settled):
            yield fact("hello")
        return (yield from (yield from setup._checked())._seat(game, variant))

    def any_game(self, game: AnyGame | None = None) -> Flow[Outcome]:
        fitting = list(dict.fromkeys(game for game, _ in self._ways()))
        if not fitting:
            return (yield from self._anew.any_game(game))
        while game not in fitting:
            yield Cast(tuple(all_games().values()))
            answer = yield self._game_question(fitting)
            if answer == _NEW_PLAYERS:
                return (yield from self._anew.any_game())
            game = all_games().get(answer)
            fitting = fitting[_PAGE:] + fitting[:_PAGE] if answer == _MORE else fitting
        assert game is not None
        yield Cast((game,))
        variants = tuple(variant.name for other, variant in self._ways() if other is game)
        name = (
            variants[0]
            if len(variants) == 1
            else (yield Question(fact("variant", variants=variants), variants))
        )
        return (yield from self._seat(game, game.variant(name)))

    @property
    def _anew(self) -> "Setup":
        return Setup(self.grammar, calm=self.calm)

    def _ways(self) -> list[tuple[AnyGame, Variant]]:
        ways = [
            (game, variant)
            for game in all_games().values()
            for variant in game.variants
            if variant.offered and len(self.family) <= len(variant.pieces)
        ]
        return sorted(ways, key=lambda way: self.calm and not way[1].together)

    def _game_question(self, games: list[AnyGame]) -> Question:
        choices = tuple(game.name for game in games)
        barred = {
            name: fact("too-many", game=name, most=max(len(variant.pieces) for variant in game.variants))
            for name, game in all_games().items()
            if name not in choices
        }
        cue = fact("game", games=choices[:_PAGE])
        read_out = choices[:_PAGE]
        places: dict[str, tuple[str, ...]] = {
            name: (place,) for name, place in zip(read_out, self.grammar["ordinals"], strict=False)
        }
        places[read_out[-1]] += (self.grammar["last"],)
        return Question(cue, choices, barred=barred, traits=places, unlisted=(_MORE, _NEW_PLAYERS))

    def _checked(self) -> Flow["Setup"]:
        if self.certain or not self.family:
            return self
        yield Cast(seats=self.family)
        answer = yield Question(fact("same", players=_pieces(self.family)), (YES, NO), default=NO)
        return replace(self, certain=True) if answer == YES else self._anew

    def _seat(self, game: AnyGame, variant: Variant) -> Flow[Outcome]:
        yield Cast((game,))
        seats = with_pieces(self.family, variant) or (
            yield from _new_players(variant, self.grammar["numbers"])
        )
        yield Cast((game,), seats)
        for before, seat in zip(self.family, seats, strict=False):
            if seat.name is None and seat.piece != before.piece:
                yield fact("renamed", was=before.called, player=seat.piece)
        if len(seats) > 1 and not self.settled:
            pieces = _pieces(seats)
            unseen: Mapping[str, Fact] = {_ME: fact("which-player")}
            starter = yield Question(fact("starter", players=pieces), pieces, barred=unseen, optional=True)
            seats = starting_from(seats, pieces.index(starter))
        return Plan(game, variant, seats)


def _new_players(variant: Variant, numbers: list[str]) -> Flow[Seats]:
    most = len(variant.pieces)
    too_many = dict.fromkeys(numbers[most + 1 : 11], fact("too-many-count", most=most))
    no_number = {**too_many, _US: fact("count-everybody")}
    count = yield Question(
        fact("count", most=most), tuple(numbers[1 : most + 1]), barred=no_number, default=numbers[2]
    )
    taken: list[str] = []
    for seat in range(1, numbers.index(count) + 1):
        free = tuple(piece for piece in variant.pieces if piece not in taken)
        barred = {piece: fact("taken", piece=piece) for piece in taken}
        taken.append((yield Question(fact("piece", seat=seat, pieces=free), free, barred=barred)))
    return tuple(Seat(piece) for piece in taken)


def _pieces(seats: Seats) -> tuple[str, ...]:
    return tuple(seat.piece for seat in seats)
