"""Which game suits these players next."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from voice_games.games.dice import Dice
from voice_games.games.levels import BIG, LITTLE
from voice_games.games.protocol import AnyGame, Variant
from voice_games.story.player import Player, people

Games = Mapping[str, AnyGame] | Iterable[AnyGame]
Option = tuple[AnyGame, Variant]

_LITTLE_AGE = 3
_LONGER_PER_PLAYER = 0.3  # a race for four has about 1.6 times the turns of a race for two
_LONGER_WITH_ASIDES = 1.4


@dataclass(frozen=True)
class Chapter:
    game: str
    variant: str


def playable(games: Games, players: Sequence[Player], pictures_in_pack: int = 0) -> list[Option]:
    """Every variant with a seat for everybody. Little ones on their own get those made for their age."""
    family = people(players)
    options = [
        (game, variant)
        for game in (games.values() if isinstance(games, Mapping) else games)
        for variant in game.variants
        if len(family) <= len(variant.pieces)
        and not (game.takes_packs and pictures_in_pack and pictures_in_pack < variant.fewest_pictures)
    ]
    if family and all(player.level == LITTLE for player in family):
        return [option for option in options if option[1].age <= _LITTLE_AGE] or options
    return options


def usual_seconds(option: Option, players: Sequence[Player]) -> float:
    game, variant = option
    extra_players = 0 if variant.together else max(0, len(people(players)) - 2)
    asides = 1 if is_talkative(game) else _LONGER_WITH_ASIDES
    return 60 * variant.minutes * (1 + _LONGER_PER_PLAYER * extra_players) * asides


def pick(
    options: Sequence[Option],
    played: Sequence[Chapter],
    players: Sequence[Player],
    seconds: float,
    dice: Dice,
) -> Option:
    """One of the games played least, which can be finished in `seconds` if any can."""
    times = Counter(chapter.game for chapter in played)
    levels = {player.level for player in people(players)}
    talkative = {game.name for game, _ in options if is_talkative(game)}
    last = played[-1].game if played else None

    def drawbacks(option: Option) -> tuple[float, ...]:
        game, variant = option
        youngest = min(other.age for same, other in options if same is game)
        return (
            times[game.name],
            game.name == last,
            LITTLE in levels and variant.age > youngest,
            max(0.0, usual_seconds(option, players) - seconds),
            # Talk and dice take turns, talk first, so that the dice games need fewer asides.
            (game.name in talkative) == (last in talkative),
            LITTLE not in levels and not variant.offered,
            played.count(Chapter(game.name, variant.name)),
            levels != {BIG} and variant.age > game.variants[0].age,
        )

    return min(dice.shuffled(options), key=drawbacks)


def case_of(game: AnyGame) -> str:
    """A game's name as one part of a key, so that `dog-sled` does not get the lines of `dog`."""
    return game.name.replace("-", "_")


def is_talkative(game: AnyGame) -> bool:
    """Whether most of its answers are something other than "roll"."""
    return bool(game.memorable) or not game.has_die
