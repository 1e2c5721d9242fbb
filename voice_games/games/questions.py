"""What a game tells the host: facts and questions. Both are public, and neither holds wording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

Value = bool | int | str | tuple[str, ...] | None

PASS = "?"  # the answer of a player who does not know
UNHEARD = "..."  # in a list, a word that was not made out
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
    LIST = auto()  # things in order, or a new one for the list: the game helps a player who does not know
    SECRET = auto()  # the answer is never said, shown or written


@dataclass(frozen=True, eq=False)
class Phrasing:
    """A game's own sentence patterns, where a whole sentence is a move. docs/adding-a-game.md has more."""

    patterns: Mapping[str, str]  # the key words of each answer, written as in prompts/sentences.toml
    classes: Mapping[str, str] = field(default_factory=dict)
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)  # round the key words, by their part
    heard: Sequence[str] = ()  # whole sentences that the recogniser is told to expect
    otherwise: str | None = None  # the answer that a line is, if it has an opening and fits no pattern
    commands: Sequence[str] = ()  # those that may have an opening too, such as "is it my turn?"


@dataclass(frozen=True)
class Recital:
    """A list that is said from memory, in one breath or in parts. One new thing may follow it."""

    things: tuple[str, ...]
    done: int  # how many have been said

    @property
    def left(self) -> tuple[str, ...]:
        return self.things[self.done :]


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
    default: str | None = None  # what the host picks, where chance will not do; PASS follows a silence too
    likely: tuple[str, ...] = ()  # the choices that a perfect memory leaves, in an order that tells nothing
    phrasing: Phrasing | None = None  # its answers are taken too
    practised: str | None = None  # a word that is said back, which counts as practice and as an example
    recital: Recital | None = None  # for a list; the answer joins what was said with commas

    def takes(self, answer: str | None) -> bool:
        own = self.phrasing.patterns if self.phrasing else ()
        return answer in (*self.choices, *self.unlisted) or answer in own

    @property
    def player(self) -> str | None:
        player = self.cue.about.get("player")
        return player if isinstance(player, str) else None


def roll_question(cue: Fact) -> Question:
    return Question(cue, (ROLL,), Style.ROLL, opens_turn=True)
