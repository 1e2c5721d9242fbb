"""One evening: a greeting, a short game, the next story of the serial, and a tune."""

from collections.abc import Iterable, Mapping, Sequence

from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Fact, fact
from voice_games.story import chapters, library
from voice_games.story.chapters import Chapter
from voice_games.story.telling import Telling

# How many of each the prompts hold. They share no factor, so the next week is not this one over again.
GREETINGS, TUNES = 9, 8
_RAIN = 3  # its place among the tunes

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


def short_game(evening: int, games: Iterable[AnyGame], levels: Sequence[str]) -> Chapter:
    options = sorted(chapters.playable(games, levels), key=lambda option: option[1].minutes)
    offered = [Chapter(game.name, variant.name) for game, variant in options]
    gentle = [chapter for chapter in _GENTLE if chapter in offered] or offered[:1]
    return gentle[evening % len(gentle)]


def story(night: int, flags: Mapping[str, str]) -> Telling:
    """After its last night the serial begins again, and every choice can be made afresh."""
    name = library.nights()[night % len(library.nights())]
    # The first choice goes to each child in turn, night by night.
    return Telling(story=name, todo=("opening",), flags=flags, night=night, turn=night)
