"""One evening: a greeting, a short game, the game told back as a tale, and a tune."""

from collections.abc import Sequence

from voice_games.games.protocol import AnyGame, Public
from voice_games.games.questions import Fact, Facts, fact
from voice_games.story import chapters
from voice_games.story.chapters import Chapter, Games
from voice_games.story.player import Player, heroes

# How many of each the prompts hold. They share no factor, so the next week is not this one over again.
GREETINGS, TALES, TUNES = 9, 7, 8
TELLINGS = 3  # of each game's part in a tale
TALES_WITHOUT_NAMES = 3
_RAIN = 3  # its place among the tunes
_FINDS = 3  # the most that a sleepy listener can hold

# Nobody is chased or sent back to the start in these, and they are short.
_GENTLE = (
    Chapter("flower", "sharing"),
    Chapter("bones", "easy"),
    Chapter("bird", "race"),
    Chapter("dog", "little"),
)


def greeting(evening: int) -> Fact:
    return fact(f"bedtime-greeting-{evening % GREETINGS + 1}")


def lullaby(evening: int) -> Fact:
    tune = evening % TUNES
    if tune == _RAIN:
        return fact("lullaby-rain")
    return fact(f"lullaby-{tune + (tune < _RAIN)}")


def short_game(evening: int, games: Games, players: Sequence[Player]) -> Chapter:
    options = sorted(chapters.playable(games, players), key=lambda option: option[1].minutes)
    offered = [Chapter(game.name, variant.name) for game, variant in options]
    gentle = [chapter for chapter in _GENTLE if chapter in offered] or offered[:1]
    return gentle[evening % len(gentle)]


def tale(evening: int, game: AnyGame | None, public: Public | None, players: Sequence[Player]) -> Facts:
    """Tonight's game, as far as it got. With no game, a small adventure takes its place."""
    team = heroes(players)
    if not team:
        return (fact(f"tale-animal-{evening % TALES_WITHOUT_NAMES + 1}"),)
    number = evening % TALES + 1
    if game is None or public is None:
        middle: Facts = (fact(f"tale-dream-{number}", players=team),)
    else:
        middle = _retold(game, public, team, evening % TELLINGS)
    return (
        fact(f"tale-opening-{number}", players=team),
        *middle,
        fact(f"tale-closing-{number}", players=team),
    )


def _retold(game: AnyGame, public: Public, team: tuple[str, ...], telling: int) -> Facts:
    name, winners = chapters.case_of(game), public.winners
    seated = tuple(piece for piece in team if piece in public.players)
    place = fact(f"tale-place-{name}-{telling + 1}")
    shared = game.variant(public.variant).together
    if shared and winners is not None:
        key = f"tale-{'team' if winners else 'lost'}-{name}-{telling + 1}"
        return (
            place,
            fact(key, players=seated or team, things=game.things_won(public, public.player)[:_FINDS]),
        )

    most = _FINDS if len(seated) <= 2 else 1
    finds = {
        piece: things[-most:] for piece in seated if not shared and (things := game.things_won(public, piece))
    }
    deeds = [
        fact(f"tale-found-{name}-{(telling + at) % TELLINGS + 1}", player=piece, things=things)
        for at, (piece, things) in enumerate(finds.items())
    ]
    if others := tuple(piece for piece in seated if piece not in (*finds, *(winners or ()))):
        deeds.append(fact(f"tale-helped-{name}-{telling + 1}", players=others))
    end = fact(f"tale-won-{name}-{telling + 1}", players=winners) if winners else fact("tale-unfinished")
    return (place, *deeds, end)
