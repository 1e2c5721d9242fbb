"""What the games listen for, for the hearing tests and benchmarks."""

from collections.abc import Sequence
from dataclasses import replace

from voice_games.cli.hear import question
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language

PICTURES = (
    *("ball", "banana", "elephant", "monkey", "butterfly", "dinosaur", "fish", "cake", "spoon", "pizza"),
    *("umbrella", "rabbit", "spider", "strawberry", "toothbrush", "pig", "drum", "chicken", "giraffe"),
    *("crocodile", "tractor", "lion", "snowman", "kangaroo"),
)
PLACES = ("pond", "tree", "sandpit", "bucket", "doghouse", "swing", "flowers", "wagon", "bushes")
_PLAYERS = ("Sam", "Mia")
_IN_A_GAME = {
    "subjects": question([*PLACES, *_PLAYERS]).answers,
    "slots": {"under": PLACES, "leave": _PLAYERS, "where_am_i": _PLAYERS, "play": ()},
}

GUESS = replace(question(PICTURES), **_IN_A_GAME)
YES_NO = question(["yes", "no"])
ROLL = replace(question(["roll"]), **_IN_A_GAME)
ASLEEP = Expectation(commands=("wake",))


def any_of(words: Sequence[str]) -> Expectation:
    return replace(question(words), stakes="normal", ordered=True)


def two_places(*offered: str) -> Expectation:
    barred = question([place for place in PLACES if place not in offered]).answers
    at = {"occasion": "place", "commands": Language.load().lexicon.commands_for("place")}
    return replace(any_of(offered), **at, barred=barred, follow_ups=GUESS.answers, **_IN_A_GAME)
