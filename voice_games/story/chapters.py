"""Which games suit these players next. Each player is known here only by their level."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from voice_games.games.dice import Dice
from voice_games.games.levels import BIG, LITTLE
from voice_games.games.protocol import AnyGame, Variant

Option = tuple[AnyGame, Variant]

_LITTLE_AGE = 3
_LONGER_PER_PLAYER = 0.3  # a race for four has about 1.6 times the turns of a race for two
_SECONDS_A_ROLL = 4.5


@dataclass(frozen=True)
class Chapter:
    game: str
    variant: str


def playable(games: Iterable[AnyGame], levels: Sequence[str], pictures_in_pack: int = 0) -> list[Option]:
    """Every variant with a seat for everybody. Little ones on their own get those made for their age."""
    options = [
        (game, variant)
        for game in games
        for variant in game.variants
        if len(levels) <= len(variant.pieces)
        and not (game.takes_packs and pictures_in_pack and pictures_in_pack < variant.fewest_pictures)
    ]
    if set(levels) == {LITTLE}:
        return [option for option in options if option[1].age <= _LITTLE_AGE] or options
    return options


def usual_seconds(variant: Variant, players: int) -> float:
    extra_players = 0 if variant.together else max(0, players - 2)
    return 60 * variant.minutes * (1 + _LONGER_PER_PLAYER * extra_players)


def is_dice_game(game: AnyGame) -> bool:
    """Whether nearly every answer in it is "roll"."""
    return game.has_die and not game.memorable


def offers(
    options: Sequence[Option],
    played: Sequence[Chapter],
    levels: Sequence[str],
    seconds: float,
    credit: int,
    dice: Dice,
) -> tuple[Chapter, ...]:
    """Every game once, in the variant that suits, with the least played first.

    One dice game may be among the first, if `credit` covers its rolls and the last game was not one.
    """
    times, last = Counter(chapter.game for chapter in played), played[-1].game if played else None

    def drawbacks(option: Option) -> tuple[float, ...]:
        game, variant = option
        youngest = min(other.age for same, other in options if same is game)
        return (
            game.name == last,
            LITTLE in levels and variant.age > youngest,
            max(0.0, usual_seconds(variant, len(levels)) - seconds),
            times[game.name],
            LITTLE not in levels and not variant.offered,
            played.count(Chapter(game.name, variant.name)),
            set(levels) != {BIG} and variant.age > game.variants[0].age,
        )

    best: dict[AnyGame, Variant] = {}
    for game, variant in sorted(dice.shuffled(options), key=drawbacks):
        best.setdefault(game, variant)
    rolled = [game for game in best if is_dice_game(game)]
    rolls = usual_seconds(best[rolled[0]], len(levels)) / _SECONDS_A_ROLL if rolled else 0
    later = rolled[1:] if credit >= rolls and all(game.name != last for game in rolled) else rolled
    return tuple(Chapter(game.name, best[game].name) for game in sorted(best, key=lambda game: game in later))
