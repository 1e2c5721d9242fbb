"""What the host remembers of a family, and how that shapes its voice."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

from voice_games.family.members import Member
from voice_games.family.seats import Seats, names, people
from voice_games.games.levels import LEVELS, MIDDLE
from voice_games.games.protocol import AnyGame, Public, Variant
from voice_games.settings.model import AnswerBy, Settings
from voice_games.wording.lines import Manner

_VOLUME_STEP, _LOWEST_VOLUME = 1.3, 0.1
_SPEED_STEP, _SPEEDS = 1.12, (0.6, 1.5)
_FADE_PER_MOVE, _FADED = 0.985, 0.5
_MEMBERS_KEPT = 30
_IDS_KEPT = 20
_OFTEN = 3  # times played, before a game can be a favourite
# Far past the loudest and the slowest, and far short of an overflow.
_Steps = Annotated[int, msgspec.Meta(ge=-999, le=999)]


@dataclass(frozen=True)
class Result:
    game: str
    winners: tuple[str, ...]  # their names; nobody won if there are none
    together: bool = False  # they played as one team


@dataclass(frozen=True)
class Habits:
    family: Seats = ()
    last_seed: int | None = None  # tells the latest game from older unfinished ones
    # Steps from the mode's own level, so that bedtime stays softer than the day.
    louder: _Steps = 0
    faster: _Steps = 0
    members: tuple[Member, ...] = ()  # whoever played least lately comes first
    played: Mapping[str, int] = field(default_factory=dict)  # by game; the latest comes last
    last_result: Result | None = None  # of the latest game that was played to its end
    counted: tuple[str, ...] = ()  # the ids of the latest games in these counts
    riddles: tuple[str, ...] = ()  # heard already, oldest first
    longest_list: int = 0
    greetings: int = 0  # times that the menu has opened, so that it can open differently
    journeys: int = 0
    bedtimes: int = 0
    nights: int = 0  # bedtime stories that have been told
    story_flags: Mapping[str, str] = field(default_factory=dict)  # what was chosen in them, and by whom
    # Chosen by voice. A setting or a flag outranks them at the next start.
    pack: str | None = None
    hints: bool | None = None
    answer_by: AnswerBy | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Habits":
        """A bad value costs only itself, and a bad member only that member."""
        if isinstance(members := data.get("members"), list):
            data = {**data, "members": [each for each in members if cls._is_valid({"members": [each]})]}
        return msgspec.convert({name: data[name] for name in data if cls._is_valid({name: data[name]})}, cls)

    @classmethod
    def _is_valid(cls, data: Mapping[str, Any]) -> bool:
        try:
            # Encoding refuses text that cannot be printed, which Python's own JSON lets in.
            habits = msgspec.json.decode(msgspec.json.encode(data), type=cls)
        except (msgspec.DecodeError, UnicodeError):
            return False
        return all(member.level in LEVELS for member in habits.members)

    @property
    def latest_game(self) -> str | None:
        return next(reversed(list(self.played)), None)

    @property
    def favourite(self) -> str | None:
        most = max(self.played.values(), default=0)
        games = [game for game, times in self.played.items() if times == most >= _OFTEN]
        return games[0] if len(games) == 1 else None

    def member(self, name: str) -> Member:
        return next((each for each in self.members if each.name.casefold() == name.casefold()), Member(name))

    def with_member(self, member: Member) -> "Habits":
        others = (each for each in self.members if each.name.casefold() != member.name.casefold())
        return replace(self, members=(*others, member)[-_MEMBERS_KEPT:])

    def renamed(self, new_names: Mapping[str, str]) -> "Habits":
        """A player's level and wins follow them to a new name."""
        moved = {old.casefold(): new for old, new in new_names.items() if self.member(old) in self.members}
        taken = {new.casefold() for new in moved.values()} - moved.keys()
        members = (each for each in self.members if each.name.casefold() not in taken)

        def new(name: str) -> str:
            return moved.get(name.casefold(), name)

        result = self.last_result
        return replace(
            self,
            members=tuple(replace(each, name=new(each.name)) for each in members),
            last_result=result and replace(result, winners=tuple(map(new, result.winners))),
        )

    def table(self, variant: Variant, seated: Seats, unfinished: Public | None) -> Public:
        """What a new game is told of its players. An unfinished one has the latest list of riddles."""
        levels = {seat.piece: self.member(seat.called).level for seat in seated if not seat.companion}
        return Public(
            variant=variant.name,
            players=tuple(seat.piece for seat in seated),
            help_levels={piece: level for piece, level in levels.items() if level != MIDDLE},
            riddles_heard=self._riddles_with(unfinished.riddles_heard if unfinished else ()),
            longest_list=self.longest_list,
        )

    def before_game(self, seed: int) -> "Habits":
        """A game that is dealt again from the same seed is a new game, and counts again."""
        return replace(self, counted=tuple(each for each in self.counted if not each.startswith(f"{seed} ")))

    def after_game(self, game: AnyGame, public: Public, seated: Seats, seed: int, moves: int) -> "Habits":
        """A game counts once, though a kill after its last move leaves a save that ends it again."""
        if (game_id := f"{seed} {game.name} {moves}") in self.counted:
            return self
        others = {name: times for name, times in self.played.items() if name != game.name}
        habits = replace(
            self,
            played={**others, game.name: self.played.get(game.name, 0) + 1},
            counted=(*self.counted, game_id)[-_IDS_KEPT:],
            riddles=self._riddles_with(public.riddles_heard),
            longest_list=max(self.longest_list, public.longest_list),
        )
        if public.winners is not None:
            winners = tuple(names(seated)[piece] for piece in public.winners)
            together = any(way.together for way in game.variants if way.name == public.variant)
            habits = replace(habits, last_result=Result(game.name, winners, together))
        for seat in people(seated):
            won, found = seat.piece in (public.winners or ()), game.things_won(public, seat.piece)
            habits = habits.with_member(habits.member(seat.called).after_game(won, found))
        return habits

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data

    def manner(self, settings: Settings, moves: int = 0) -> Manner:
        volume = max(settings.volume * _VOLUME_STEP**self.louder, min(settings.volume, _LOWEST_VOLUME))
        fade = max(_FADE_PER_MOVE**moves, _FADED) if settings.fade else 1
        speed = settings.speed * _SPEED_STEP**self.faster
        speed = min(max(speed, min(settings.speed, _SPEEDS[0])), max(settings.speed, _SPEEDS[1]))
        return Manner(
            speed=round(speed, 3),
            volume=min(volume, settings.volume_limit) * fade,
            calm=settings.calm,
            even=settings.even_speech,
            lead_in=settings.lead_in,
        )

    def _riddles_with(self, latest: tuple[str, ...]) -> tuple[str, ...]:
        return (*(clue for clue in self.riddles if clue not in latest), *latest)
