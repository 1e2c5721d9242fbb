"""One command being obeyed, and the ways in which it can end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from voice_games.family import seats
from voice_games.family.seats import Seats
from voice_games.games.questions import NO, PASS, ROLL, YES, Fact, Question, Style, Value, fact
from voice_games.host import prompts, turns
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.states import Awake, MovingOn, State, engaged
from voice_games.understanding.expectation import Verdict
from voice_games.wording.wording import Tone

SHORT_LIST = 6
Action = Callable[[], State | None]  # with no state, the host goes on to its next question


@dataclass(frozen=True)
class CommandCall:
    ctx: Context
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
        seated = self.subject in self.ctx.speech.names
        known = any(seat.name and seat.name == self.subject for seat in self.ctx.prefs.habits.family)
        return self.subject if known and not seated else None

    @property
    def who(self) -> str | None:
        """The name of the one it is about, with a seat or without."""
        return self.absent or self.ctx.speech.names.get(self.subject or "")

    @property
    def choices(self) -> int:
        """How many the question offers, if it is one whose choices are read out."""
        return len(self.question.choices) if self.question and self.question.style is Style.CHOICE else 0

    @property
    def table(self) -> Seats:
        """The seats of the game at hand, or of the one that is being set up."""
        activity = self.ctx.activity
        return activity.seats(Stage.AT_TABLE) or (activity.menu.cast.seats if activity.menu else ())

    def speaker(self, match: Match) -> str:
        """Who "I" most likely is: whoever was asked, even if the turn has already passed on."""
        return (self.question and self.question.player) or match.speaker

    def again(self, tone: Tone | None = None) -> State:
        """Put the open question once more: in full, unless that is a long list to sit through."""
        if tone is None:
            tone = "" if self.choices > SHORT_LIST else "again"
        return prompts.again(self.ctx, now, tone) if (now := engaged(self.state)) else MovingOn()

    def proceed(self) -> State:
        """Go on, since the question may have changed."""
        return MovingOn(interrupted=self.question)

    def note(self, key: str, **about: Value) -> None:
        self.ctx.speech.remark(fact(key, **about))

    def say(self, key: str, **about: Value) -> State:
        self.note(key, **about)
        return self.again()

    def tell(self, *facts: Fact, tone: Tone = "") -> State:
        self.ctx.speech.tell(*facts, tone=tone)
        return self.again()

    def check(self, cue: Fact, action: Action, otherwise: Action = lambda: None) -> State:
        """Ask for a yes first. Silence is a no, and so is a child who simply rolls."""
        game_asks = self.ctx.activity.top is self.ctx.activity.match()
        rolling = game_asks and self.question and self.question.style is Style.ROLL
        question = Question(cue, (YES, NO), unlisted=(ROLL,) if rolling else (), optional=True, default=NO)
        actions: dict[str, Action] = {YES: action, NO: otherwise, ROLL: partial(turns.take, self.ctx, ROLL)}
        self.ctx.activity.ask(question, lambda answer: actions[answer]())
        return MovingOn()

    def once_sure(self, key: str, action: Action) -> State:
        """Check first, if a game would be lost."""
        if (match := self.ctx.activity.match()) and match.moves:
            return self.check(fact(key), action)
        return action() or MovingOn()

    def whoever(self, seated: Seats, key: str, action: Callable[[str], State | None]) -> State:
        """Do it for the player who was named, or the only one. Otherwise ask which."""
        pieces = tuple(seat.piece for seat in seats.people(seated))
        named = self.subject if self.subject in seats.names(seated) else None
        if named or len(pieces) == 1:
            return action(named or pieces[0]) or self.proceed()
        question = Question(fact(key, players=pieces), pieces, optional=True)
        self.ctx.activity.ask(question, lambda piece: None if piece == PASS else action(piece))
        return MovingOn()


Command = Callable[[CommandCall], State]


def in_game(command: Callable[[CommandCall, Match], State]) -> Command:
    return lambda call: command(call, match) if (match := call.ctx.activity.match()) else call.say("no-game")
