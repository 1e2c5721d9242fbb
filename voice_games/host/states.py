"""The states of the conversation, each with its own data. A handler moves on by returning one."""

from dataclasses import dataclass
from typing import Literal

from voice_games.games.questions import NO, YES, Question, Style
from voice_games.host.yes_no import YesNoSearch
from voice_games.understanding.expectation import Verdict
from voice_games.wording.wording import Tone


@dataclass
class OpenQuestion:
    """A question, and how the tries at it have gone."""

    question: Question
    misses: int = 0
    silences: int = 0
    overheard: int = 0

    @property
    def secret(self) -> bool:
        return self.question.style is Style.SECRET

    @property
    def yes_or_no(self) -> bool:
        return self.question.choices == (YES, NO)

    @property
    def moves_on(self) -> bool:
        """Silence is an answer too."""
        return self.question.optional or self.question.style is Style.ECHO


@dataclass
class Asking:
    """The question is put, and waits for an answer in words. With no tone, the host only listens on."""

    open: OpenQuestion
    tone: Tone | None = ""


@dataclass
class Offering:
    """Its options are offered for a yes or a no. With no tone, only the next option is said."""

    open: OpenQuestion
    search: YesNoSearch
    tone: Tone | None = None


@dataclass
class Scanning(Offering):
    """Its options are read at a steady pace, and a switch picks."""


@dataclass
class Checking:
    """A doubtful word is asked back: "Did you say ball?"."""

    open: OpenQuestion
    doubt: Verdict
    behind: Asking | Offering


@dataclass
class Holding:
    """An answer has been said back, and can be corrected until the reveal."""

    open: OpenQuestion
    answer: str


Waiting = Asking | Offering | Checking
Engaged = Waiting | Holding


@dataclass
class MovingOn:
    """Passed through at once, on the way to whatever comes next."""

    tone: Tone | None = ""
    interrupted: Question | None = None  # if it is still the question, it is put in full
    resumes: Engaged | None = None  # if its question is still open, it goes on from where it was


class Starting:
    """Nothing has been said yet."""


class Narrating:
    """Between turns that the host plays itself."""


@dataclass
class Paused:
    """Waits for "carry on"."""

    was: Engaged | None = None


@dataclass
class Unplugged:
    """Waits for the speaker or the microphone."""

    was: Engaged | None = None


@dataclass
class Asleep:
    """Waits for "let's play". A stop may have been meant for somebody else, so at first it sleeps lightly."""

    occasion: Literal["asleep", "just-stopped"] = "asleep"
    was: Engaged | None = None
    seconds: float = 0.0  # so far


@dataclass
class Forgetting:
    """Waits to learn whether the family could be deleted from the disk."""

    unplugged: bool = False  # the device went meanwhile, so nothing can be said


class Leaving:
    """Says its last words."""


class Gone:
    """The program ends."""


@dataclass
class Lullaby:
    """Plays a lullaby, and listens for little but "stop" and "another story"."""

    then: Asleep | Gone


Awake = Engaged | Narrating
State = Starting | MovingOn | Awake | Paused | Unplugged | Asleep | Lullaby | Forgetting | Leaving | Gone


def engaged(state: State) -> Engaged | None:
    """The question that a state has open, or has put by."""
    if isinstance(state, Paused | Unplugged | Asleep):
        return state.was
    return state if isinstance(state, Engaged) else None
