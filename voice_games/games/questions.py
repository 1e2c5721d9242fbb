"""What a game tells the host: facts and questions. Both are public, and neither holds wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

Value = bool | int | str | tuple[str, ...]

PASS = "?"  # the answer of a player who does not know
ROLL = "roll"
YES, NO = "yes", "no"


@dataclass(frozen=True)
class Fact:
    """`key` names a line in the prompts: a kind, and after a hyphen the case, as in `shown-laid`.

    In `about`, the fields `player`, `players`, `other` and `others` hold pieces, which become names.
    """

    key: str
    about: Mapping[str, Value] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.key.partition("-")[0]


Facts = tuple[Fact, ...]


def fact(key: str, **about: Value) -> Fact:
    return Fact(key, about)


class Style(Enum):
    """All that the host needs to know about a question in order to conduct it."""

    ROLL = auto()  # a mistake costs nothing, and the host can do it for the player
    CHOICE = auto()  # every option is public, so the host can pick one
    GUESS = auto()  # a mistake costs the turn
    RIDDLE = auto()  # any try will do
    ECHO = auto()  # a word to say back: any try will do, and so will silence
    SECRET = auto()  # the answer is never said, shown or written


@dataclass(frozen=True)
class Question:
    cue: Fact
    choices: tuple[str, ...]
    style: Style = Style.CHOICE
    opens_turn: bool = False
    reveals: bool = False  # the answer uncovers something, so it is said back first
    barred: Mapping[str, Fact] = field(default_factory=dict)  # options not allowed now, and why
    traits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # "buried" for "the buried one"
    follow_ups: tuple[str, ...] = ()  # answers to the next question that may come in the same breath
    unlisted: tuple[str, ...] = ()  # taken as answers, but not offered
    most: int = 1  # how many choices may be named; the answer joins them with commas
    optional: bool = False  # after a silence the host picks
    default: str | None = None  # what the host picks, where chance will not do
    likely: tuple[str, ...] = ()  # the choices that a perfect memory leaves, in an order that tells nothing

    @property
    def player(self) -> str | None:
        player = self.cue.about.get("player")
        return player if isinstance(player, str) else None


def roll_question(cue: Fact) -> Question:
    return Question(cue, (ROLL,), Style.ROLL, opens_turn=True)
