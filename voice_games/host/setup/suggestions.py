"""What the menu puts forward: whatever this family has not tried, and something else each time."""

from voice_games.family.habits import Habits
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Facts, fact


def in_order(games: list[AnyGame], habits: Habits) -> list[AnyGame]:
    untried = [game for game in games if game.name not in habits.played]
    # A game that is always turned down must not lead every day.
    leaders = untried if len(untried) > 1 else games
    turn = max(habits.greetings - 1, 0) % len(leaders)
    leaders = leaders[turn:] + leaders[:turn]
    return list(dict.fromkeys((leaders[0], *(game for game in leaders if game in untried), *leaders, *games)))


def tip(games: list[AnyGame], habits: Habits) -> Facts:
    """At most one, and none for a new family, to whom everything is new."""
    if not (habits.played or habits.journeys or habits.nights):
        return ()
    with_packs = [game.name for game in games if game.takes_packs and game.name in habits.played]
    tips = [
        *([fact("untried-game", game=games[0].name)] if games[0].name not in habits.played else []),
        *([fact("untried-adventure")] if not habits.journeys else []),
        *([fact("untried-story")] if not habits.nights else []),
        *([fact("untried-pack", game=with_packs[0])] if with_packs and not habits.pack else []),
        *(fact("favourite-game", game=game.name) for game in games if game.name == habits.favourite),
    ]
    return (tips[habits.greetings % len(tips)],) if tips else ()
