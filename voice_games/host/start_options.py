"""How the host was started."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from voice_games.errors import UsageError
from voice_games.family.habits import Habits
from voice_games.games.catalogue import find_variant
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import Facts
from voice_games.host.play.snapshot import Unfinished
from voice_games.story.telling import find_game_or_story


@dataclass(frozen=True)
class Pack:
    phrases: tuple[str, ...]  # by which a child asks for it
    # Checking every pack's words would delay the first greeting, so each is parsed when it is chosen.
    parse: Callable[[], tuple[Picture, ...]]


@dataclass(frozen=True)
class StartOptions:
    seed: int
    game: tuple[AnyGame, Variant] | None = None  # with none, the menu opens
    players: tuple[str, ...] = ()  # named for this run: the first starts
    unfinished: Unfinished | None = None
    shelved: Unfinished | None = None  # the latest unfinished journey, whatever has been played since
    resume: bool = False  # carry on with `unfinished` without asking
    asleep: bool = False
    pack: tuple[Picture, ...] = ()
    habits: Habits = field(default_factory=Habits)
    taught_by: frozenset[str] = frozenset()  # the players whose warm-up has been kept, in lower case
    journey: float | None = None  # its minutes
    stays: bool = False  # sleep at the end, even of a game that was named or resumed
    notices: Facts = ()  # said once, at the start or when first woken
    packs: Mapping[str, Pack] = field(default_factory=dict)  # those that can be chosen by voice

    @property
    def first_pack(self) -> tuple[Picture, ...]:
        """A grown-up's choice, or else the one that was last chosen by voice."""
        remembered = self.packs.get(self.habits.pack or "")
        return self.pack or (remembered.parse() if remembered else ())

    @property
    def exits(self) -> bool:
        return bool(self.game or self.resume or self.journey) and not self.stays

    @property
    def offered(self) -> Unfinished | None:
        """The unfinished game, unless a later one has been played since."""
        latest = self.unfinished and self.habits.last_seed in (None, self.unfinished.match.dice.seed)
        return self.unfinished if latest or self.resume else None


def options_for(
    game: str | None, variant: str | None, players: tuple[str, ...], seed: int | None
) -> StartOptions:
    """Raises UsageError for a game that does not exist, or that has too few seats."""
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    if game is None:
        return StartOptions(seed, players=players)
    rules = find_game_or_story(game)
    way = find_variant(rules, variant)
    if len(players) > (most := len(way.pieces)):
        raise UsageError(f"{rules.name} is for at most {most} players, not {len(players)}. Name fewer.")
    return StartOptions(seed, (rules, way), players)
