"""What is listened for, and what an utterance was judged to be. Built from public facts only."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from voice_games.games.questions import Phrasing, Recital

# Each answer, with every phrase that stands for it.
Phrases = Mapping[str, tuple[str, ...]]
# What acting on a wrong word would cost: nothing (a roll), a choice, or a turn (a guess).
Stakes = Literal["free", "normal", "costly"]
UNNAMED = ""  # among a verdict's names: somebody such as "me" or "my brother"
Outcome = Literal["accepted", "unsure", "ignored"]
Meaning = Literal[
    "answer",
    "command",
    "several",  # "ball or fish": more answers than were asked for
    "denial",  # "not the fish", or "I think it's the" and no more: a player who is still thinking
    "miss",  # sounded like a try at answering, but was not understood
    "chatter",  # talk or noise that was not meant for the host
]


@dataclass(frozen=True)
class Expectation:
    answers: Phrases = field(default_factory=dict)
    commands: tuple[str, ...] = ()
    # Understood so that the host can respond to them, but only when no true answer is named.
    barred: Phrases = field(default_factory=dict)
    # Answers to the next question, which may come in the same breath.
    follow_ups: Phrases = field(default_factory=dict)
    # What can fill a command's slot: the place in "what's under the swing", a player or a game.
    subjects: Phrases = field(default_factory=dict)
    slots: Phrases = field(default_factory=dict)  # the subjects that a command takes, if not all of them
    stakes: Stakes = "normal"
    ordered: bool = False  # "the first one" and "the other one" refer to the order of `answers`
    most: int = 1  # how many answers one utterance may list
    strict: bool = False  # a noisy cabin
    any_sound: bool = False  # a voice is a switch: words other than commands do not matter
    secret: bool = False  # the answer must not be shown or logged
    speaker: str | None = None  # a stable key for the player who is expected to answer
    teaches: str | None = None  # what is said now is a public example of this answer
    players: Phrases = field(default_factory=dict)  # each seated piece, and what its player is called
    names: bool = False  # a first name is asked for
    not_names: tuple[str, ...] = ()  # names just turned down: neither they nor their sound-alikes are heard
    phrasing: Phrasing | None = None  # a game's own patterns, whose answers are not in `answers`
    recital: Recital | None = None  # a list is being said, so one utterance may hold many answers
    fillers: tuple[str, ...] = ()  # what is said round its things
    occasion: str = ""  # the question's kind, or "paused", "asleep", "just-stopped" or "between"

    def __hash__(self) -> int:
        """Matchers and grammars are cached by expectation, since the same questions come round again."""
        return hash((self.occasion, *self.answers))

    @property
    def left(self) -> tuple[str, ...]:
        """The things of a list that are still to be said."""
        return self.recital.left if self.recital and not self.any_sound else ()

    def from_the_top(self) -> "Expectation":
        """The same words are listened for all through a list, however far it has got."""
        return replace(self, recital=replace(self.recital, done=0)) if self.recital and self.left else self

    def subjects_of(self, command: str) -> tuple[str, ...]:
        return self.slots.get(command, tuple(self.subjects))


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    meaning: Meaning
    answer: str | None = None  # the answer, or the command's name
    more: tuple[str, ...] = ()  # the rest of a list, where `most` allows one
    follow_up: str | None = None
    subject: str | None = None  # what a command is about, or the thing not on offer that a miss named
    names: tuple[str, ...] = ()  # first names, capitalised
    near: bool = field(default=False, compare=False)  # plainly a player's voice


@dataclass(frozen=True)
class Reading:
    """A verdict, with what the spoken path needs to weigh it and to know whether more is coming."""

    verdict: Verdict
    length: int = 0  # in words
    strangers: int = 0  # words that play no part
    names: bool = False  # an answer or a player was named, if only to deny or to call them
    ends_with: str | None = None  # the answer that is its last phrase
    unfinished: bool = False  # more must follow
    opening: bool = False  # it often starts something else: "what", "I don't know", "go on"
