"""One command being obeyed, and the ways in which it can end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from voice_games.family import seats
from voice_games.games.questions import NO, PASS, ROLL, YES, Fact, Question, Style, Value, fact
from voice_games.host import prompts, turns
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.states import Awake, MovingOn, State, engaged
from voice_games.understanding.expectation import Verdict
from voice_games.wording.wording import Tone

SHORT_LIST = 6
Action = Callable[[], State | None]  # with no state, the host goes on to its next question


@dataclass(frozen=True)
class CommandCall:
    evening: Evening
    state: Awake
    verdict: Verdict

    @property
    def name(self) -> str:
        return self.verdict.answer or ""

    @property
    def subject(self) -> str | None:
        return self.verdict.subject

    @property
    def question(self) -> Question | None:
        """None between turns that the host plays itself."""
        return now.open.question if (now := engaged(self.state)) else None

    @property
    def kind(self) -> str:
        return self.question.cue.kind if self.question else ""

    @property
    def absent(self) -> str | None:
        """The name of the one it is about, if they are of the family and have no seat."""
        seated = self.subject in self.evening.speech.script.names
        known = any(seat.name and seat.name == self.subject for seat in self.evening.habits.family)
        return self.subject if known and not seated else None

    @property
    def who(self) -> str | None:
        """The name of the one it is about, with a seat or without."""
        return self.absent or self.evening.speech.script.names.get(self.subject or "")

    @property
    def choices(self) -> int:
        """How many the question offers, if it is one whose choices are read out."""
        return len(self.question.choices) if self.question and self.question.style is Style.CHOICE else 0

    def again(self, tone: Tone | None = None) -> State:
        """Put the open question once more: in full, unless that is a long list to sit through."""
        if tone is None:
            tone = "" if self.choices > SHORT_LIST else "again"
        return prompts.again(self.evening, now, tone) if (now := engaged(self.state)) else MovingOn()

    def proceed(self) -> State:
        """Go on, since the question may have changed."""
        return MovingOn(interrupted=self.question)

    def note(self, key: str, **about: Value) -> None:
        self.evening.speech.remark(fact(key, **about))

    def say(self, key: str, **about: Value) -> State:
        self.note(key, **about)
        return self.again()

    def tell(self, *facts: Fact, tone: Tone = "") -> State:
        self.evening.speech.tell(*facts, tone=tone)
        return self.again()

    def check(self, cue: Fact, deed: Action, otherwise: Action = lambda: None) -> State:
        """Ask for a yes first. Silence is a no, and so is a child who simply rolls."""
        rolling = (
            self.evening.asker is self.evening.playing and self.question and self.question.style is Style.ROLL
        )
        question = Question(cue, (YES, NO), unlisted=(ROLL,) if rolling else (), optional=True, default=NO)
        deeds: dict[str, Action] = {YES: deed, NO: otherwise, ROLL: partial(turns.take, self.evening, ROLL)}
        self.evening.ask_aside(question, lambda answer: deeds[answer]())
        return MovingOn()

    def once_sure(self, key: str, deed: Action) -> State:
        """Check first, if a game would be lost."""
        if (match := self.evening.playing) and match.moves:
            return self.check(fact(key), deed)
        return deed() or MovingOn()

    def whoever(self, match: Match, key: str, deed: Callable[[str], State | None]) -> State:
        """Do it for the player who was named, or the only one. Otherwise ask which."""
        pieces = tuple(seat.piece for seat in seats.people(match.seats))
        named = self.subject if self.subject in match.public.players else None
        if named or len(pieces) == 1:
            return deed(named or pieces[0]) or self.proceed()
        question = Question(fact(key, players=pieces), pieces, optional=True)
        self.evening.ask_aside(question, lambda piece: None if piece == PASS else deed(piece))
        return MovingOn()


Command = Callable[[CommandCall], State]


def in_game(command: Callable[[CommandCall, Match], State]) -> Command:
    return lambda order: command(order, match) if (match := order.evening.playing) else order.say("no-game")
