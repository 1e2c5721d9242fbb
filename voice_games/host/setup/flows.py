"""Setting up by voice: which game, which way, and who is playing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Final, Literal

from voice_games.family.habits import Habits
from voice_games.family.party import Lineup, Wishes
from voice_games.family.seats import Seat, Seats, find, on_a_journey, starting_from, with_pieces
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant, Way
from voice_games.games.questions import NO, YES, Fact, Question, fact
from voice_games.host.play.match import Match
from voice_games.host.setup import suggestions
from voice_games.host.setup.menu import NAMED, Cast, Flow
from voice_games.host.setup.side_dialogs import name_question
from voice_games.story import bedtime
from voice_games.story.telling import STORY, Telling

_PAGE = 3  # games read out at a time
_MORE, _NEW_PLAYERS, _US = "more", "players", "me and"
_USUAL, _FAVOURITE, _SLEEPY = "usual", "favourite", "sleepy"
ADVENTURE: Final = "adventure"


@dataclass(frozen=True)
class Plan:
    game: AnyGame
    variant: Variant
    seats: Seats
    renamed: tuple[tuple[str, str], ...] = ()  # players who are called after a piece that this game lacks
    telling: Telling | None = None  # for a story, what is to be told

    @classmethod
    def to_tell(cls, telling: Telling, family: Seats) -> "Plan":
        return cls(STORY, STORY.variants[0], on_a_journey(family, STORY.variants[0]), telling=telling)


@dataclass(frozen=True)
class Adventure:
    minutes: float
    seats: Seats


# A new game, a journey, the wish for one, an unfinished game to carry on with, or the end of play.
Outcome = Plan | Adventure | Literal["adventure"] | Match | None


@dataclass(frozen=True)
class Setup(Lineup):
    grammar: Mapping[str, Any]
    habits: Habits
    calm: bool
    wishes: Wishes

    def welcome(
        self, greeting: Fact, unfinished: Match | None, resume: str, wanted: Way | None
    ) -> Flow[Outcome]:
        yield greeting
        game, variant = wanted or (None, None)
        if (
            unfinished is None
            or game not in (None, unfinished.game)
            or variant not in (None, unfinished.variant)
        ):
            return (yield from (yield from self._checked()).any_game(game, variant))
        games = all_games()
        yield Cast(tuple(games.values()))
        cue = fact(resume, game=unfinished.game.name)
        others = tuple(name for name in games if name != unfinished.game.name)
        answer = yield Question(
            cue, (YES, NO), traits={YES: ("carry", unfinished.game.name)}, unlisted=others, default=YES
        )
        if answer == YES:
            return unfinished
        if self.family and not self.certain:  # one more question would be one too many
            yield Cast(seats=self.family)
            yield fact("same-players", players=_pieces(self.family))
        return (yield from self.any_game(*((games[answer],) if answer in games else (game, variant))))

    def change(self, unfinished: Match, game: AnyGame | None) -> Flow[Outcome]:
        answer = yield Question(fact("change"), (YES, NO), traits={NO: ("carry",)}, default=NO)
        return (yield from self.any_game(game)) if answer == YES else unfinished

    def after(self, finished: Match, sore: bool) -> Flow[Outcome]:
        team = self.team_game()
        if sore and team and not finished.variant.together:
            answer = yield Question(fact("team"), (YES, NO))
            if answer == YES:
                return (yield from self.any_game(*team))
        games = all_games()
        yield Cast(tuple(games.values()), finished.seats)
        answer = yield Question(
            fact("replay"), (YES, NO), traits={YES: ("again",)}, unlisted=tuple(games), default=YES
        )
        if answer == YES:
            again = replace(self, family=starting_from(self.family, 1))
            return (yield from again.any_game(finished.game, finished.variant))
        return None if answer == NO else (yield from self.any_game(games[answer]))

    def this_game(self, game: AnyGame, variant: Variant) -> Flow[Outcome]:
        if game is STORY:
            return (yield from self.story())
        setup = self if len(self.family) <= len(variant.pieces) else self._anew
        if not (setup.certain and setup.settled) and not self.calm:
            yield fact("hello")
        return (yield from (yield from setup._checked())._seat(game, variant))

    def adventure(self, minutes: float, unfinished: Match | None = None) -> Flow[Outcome]:
        if unfinished:
            cue = fact("resume-journey", game=unfinished.game.name)
            if (yield Question(cue, (YES, NO), traits={YES: ("carry",)}, default=YES)) == YES:
                return unfinished
        setup = (yield from self._checked()) if self._ways() else self._anew
        return Adventure(minutes, (yield from setup._heroes()))

    def story(self, telling: Telling | None = None) -> Flow[Outcome]:
        yield Cast((STORY,))
        family = yield from self._heroes()
        return Plan.to_tell(telling or bedtime.story(self.habits.nights, self.habits.story_flags), family)

    def any_game(self, game: AnyGame | None = None, variant: Variant | None = None) -> Flow[Outcome]:
        if game is STORY:
            return (yield from self.story())
        fitting = list(dict.fromkeys(game for game, _ in self._ways()))
        if not fitting:
            return (yield from self._anew.any_game(game, variant))
        gentle = [game for game in fitting if self.calm and any(way.together for way in game.variants)]
        fitting = list(dict.fromkeys((*suggestions.in_order(gentle or fitting, self.habits), *fitting)))
        fitting.sort(key=lambda game: game.name == self.wishes.not_game)
        if game is None and not (self.calm or self.wishes.not_game):
            yield from suggestions.tip(fitting, self.habits)
        elif game and game not in fitting:
            yield _too_many(game)
        while game not in fitting:
            yield Cast(tuple(all_games().values()))
            shortcuts = self._shortcuts(fitting)
            answer = yield self._game_question(fitting, tuple(shortcuts))
            if answer == _NEW_PLAYERS:
                return (yield from self._anew.any_game())
            if answer in (ADVENTURE, STORY.name):
                return ADVENTURE if answer == ADVENTURE else (yield from self.story())
            game, variant = shortcuts.get(answer, (all_games().get(answer), None))
            fitting = fitting[_PAGE:] + fitting[:_PAGE] if answer == _MORE else fitting
        assert game is not None
        yield Cast((game,))
        variants = tuple(each.name for other, each in self._ways() if other is game)
        if variant and len(self.family) <= len(variant.pieces):
            return (yield from self._seat(game, variant))
        if len(variants) == 1:
            return (yield from self._seat(game, game.variant(variants[0])))
        name = yield Question(fact("variant", variants=variants), variants)
        # With a variant and their names, a family has answered enough.
        hurried = replace(self, settled=self.settled or self.introduced)
        return (yield from hurried._seat(game, game.variant(name)))

    def team_game(self, preferred: AnyGame | None = None) -> Way | None:
        ways = [way for way in self._ways() if way[1].together]
        return min(ways, key=lambda way: way[0] is not preferred, default=None)

    @property
    def _anew(self) -> "Setup":
        return Setup(self.grammar, self.habits, self.calm, self.wishes)

    def _ways(self) -> list[tuple[AnyGame, Variant]]:
        ways = [
            (game, variant)
            for game in all_games().values()
            for variant in game.variants
            if variant.offered and len(self.family) <= len(variant.pieces)
        ]
        return sorted(ways, key=lambda way: self.calm and not way[1].together)

    def _shortcuts(self, games: list[AnyGame]) -> dict[str, Way]:
        """Answers that name a game and perhaps its variant, and are not read out."""
        shortcuts: dict[str, Way] = {
            self.grammar["way"].format(variant=variant.name, game=game.name): (game, variant)
            for game in games
            for variant in game.variants
            if not variant.offered
        }
        remembered = {_USUAL: self.habits.latest_game, _FAVOURITE: self.habits.favourite}
        shortcuts |= {
            key: (game, None) for key, name in remembered.items() for game in games if game.name == name
        }
        if self.calm:
            levels = [self.habits.member(seat.called).level for seat in self.family]
            short = bedtime.short_game(self.habits.bedtimes, games, levels)
            shortcuts[_SLEEPY] = (game := all_games()[short.game], game.variant(short.variant))
        return shortcuts

    def _game_question(self, games: list[AnyGame], shortcuts: tuple[str, ...]) -> Question:
        choices = tuple(game.name for game in games)
        barred = {name: _too_many(game) for name, game in all_games().items() if name not in choices}
        read_out = choices[:_PAGE]
        places = {name: tuple(row) for name, row in zip(read_out, self.grammar["ordinals"], strict=False)}
        places[read_out[-1]] += tuple(self.grammar["last"])
        unlisted = (_MORE, _NEW_PLAYERS, *shortcuts)
        default = _SLEEPY if self.calm else read_out[0]
        cue = fact("game", games=read_out)
        choices = (*read_out, ADVENTURE, STORY.name, *choices[_PAGE:])
        return Question(cue, choices, barred=barred, traits=places, unlisted=unlisted, default=default)

    def _checked(self) -> Flow["Setup"]:
        if self.certain or not self.family:
            return self
        yield Cast(seats=self.family)
        answer = yield Question(fact("same", players=_pieces(self.family)), (YES, NO), default=NO)
        return replace(self, certain=True) if answer == YES else self._anew

    def _seat(self, game: AnyGame, variant: Variant) -> Flow[Outcome]:
        yield Cast((game,))
        family = yield from self._all_named(variant)
        seats = with_pieces(family, variant) or (yield from self._new_players(variant))
        for name, piece in self.wishes.pieces.items():
            if piece in variant.pieces and piece not in _pieces(seats):
                seats = tuple(replace(seat, piece=piece) if seat.called == name else seat for seat in seats)
        yield Cast((game,), seats)
        renamed = []
        for before, seat in zip(family, seats, strict=False):
            if seat.name is None and before.piece not in ("", seat.piece):
                yield fact("renamed", was=before.called, player=seat.piece)
                renamed.append((before.called, seat.called))
        if len(seats) > 1 and game.asks_who_starts and not self.settled:
            pieces = _pieces(seats)
            starter = yield Question(fact("starter", players=pieces), pieces, optional=True)
            seats = starting_from(seats, pieces.index(starter))
        return Plan(game, variant, seats, tuple(renamed))

    def _all_named(self, variant: Variant) -> Flow[Seats]:
        """The family, once those who were listed as "me" or "my brother" have given their names."""
        family: Seats = ()
        for seat, placed in zip(self.family, with_pieces(self.family, variant), strict=True):
            if seat.called:
                family += (seat,)
            elif (answer := (yield name_question("called-other", placed.piece))) == placed.piece:
                family += (Seat(answer),)
            elif answer != NO and not find((*self.family, *family), name := answer.removeprefix(NAMED)):
                family += (Seat(name=name),)
        return family

    def _heroes(self) -> Flow[Seats]:
        """A story needs a name for everybody, and no piece. Those who give only a number get pet names."""
        variant = STORY.variants[0]
        if family := (yield from self._all_named(variant)):
            return family
        family = tuple(map(Seat, variant.pieces[: (yield from self._how_many(variant))]))
        yield Cast(seats=family)
        yield fact("story-names", players=_pieces(family))
        return family

    def _how_many(self, variant: Variant) -> Flow[int]:
        numbers, most = self.grammar["numbers"], len(variant.pieces)
        too_many = dict.fromkeys(numbers[most + 1 : 11], fact("too-many-count", most=most))
        no_number = {**too_many, _US: fact("count-everybody")}
        count = yield Question(
            fact("count", most=most), tuple(numbers[1 : most + 1]), barred=no_number, default=numbers[2]
        )
        return int(numbers.index(count))

    def _new_players(self, variant: Variant) -> Flow[Seats]:
        count = yield from self._how_many(variant)
        seats: Seats = ()
        while len(seats) < count:
            free = tuple(piece for piece in variant.pieces if piece not in _pieces(seats))
            barred = {piece: fact("taken", piece=piece) for piece in _pieces(seats)}
            answer = yield Question(fact("piece", seat=len(seats) + 1, pieces=free), free, barred=barred)
            name = answer.removeprefix(NAMED)
            if name == answer:
                seats += (Seat(answer),)
            elif not find(seats, name):
                seats += (Seat(free[0], name),)
        return seats


def _too_many(game: AnyGame) -> Fact:
    return fact("too-many", game=game.name, most=max(len(variant.pieces) for variant in game.variants))


def _pieces(seats: Seats) -> tuple[str, ...]:
    return tuple(seat.piece for seat in seats)
