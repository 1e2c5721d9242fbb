"""How the host was started."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from voice_games.errors import UsageError
from voice_games.family.habits import Habits
from voice_games.games.catalogue import find_game, find_variant
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import Facts
from voice_games.host.play.snapshot import Unfinished
from voice_games.settings.model import MODES, Settings


@dataclass(frozen=True)
class StartOptions:
    seed: int
    game: tuple[AnyGame, Variant] | None = None  # with none, the menu opens
    players: tuple[str, ...] = ()  # named for this run: the first starts
    unfinished: Unfinished | None = None
    resume: bool = False  # carry on with `unfinished` without asking
    asleep: bool = False
    pack: tuple[Picture, ...] = ()
    habits: Habits = field(default_factory=Habits)
    journey: float | None = None  # its minutes
    stays: bool = False  # sleep at the end, even of a game that was named or resumed
    notices: Facts = ()  # said once, at the start or when first woken
    packs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # with the words that ask for each
    open_pack: Callable[[str], tuple[Picture, ...]] = lambda _: ()
    cannot: tuple[str, ...] = ()  # ways of answering that lack a clock or a key, and give way to yes and no

    @property
    def exits(self) -> bool:
        return bool(self.game or self.resume or self.journey) and not self.stays

    @property
    def offered(self) -> Unfinished | None:
        """The unfinished game, unless a later one has been played since."""
        latest = self.unfinished and self.habits.last_seed in (None, self.unfinished.match.dice.seed)
        return self.unfinished if latest or self.resume else None

    def settings(self, given: Settings) -> Settings:
        """What a grown-up set, over how the saved game was played, over what was chosen by voice."""
        habits = {name: getattr(self.habits, name) for name in ("hints", "answer_by")}
        saved = dict(self.offered.chosen) if self.offered else {}
        # The mode waits for a yes to "carry on?", unless a player needs it in order to answer.
        if not (self.resume or "answer_by" in {*saved, *MODES[saved.get("mode", "home")]}):
            saved.pop("mode", None)
        kept = {name: value for name, value in (habits | saved).items() if value is not None}
        settings = given.but(**{name: value for name, value in kept.items() if name not in given.chosen})
        # No voice can raise the volume of a bedtime that a grown-up set.
        return (
            settings.but(volume_limit=min(settings.volume_limit, settings.volume)) if given.calm else settings
        )


def opening_for(
    game: str | None, variant: str | None, players: tuple[str, ...], seed: int | None
) -> StartOptions:
    """Raises UsageError for a game that does not exist, or that has too few seats."""
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    if game is None:
        return StartOptions(seed, players=players)
    rules = find_game(game)
    way = find_variant(rules, variant)
    if len(players) > (most := len(way.pieces)):
        raise UsageError(f"{rules.name} is for at most {most} players, not {len(players)}. Name fewer.")
    return StartOptions(seed, (rules, way), players)
