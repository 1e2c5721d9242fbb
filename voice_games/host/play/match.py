"""One game in progress: its state, its dice, its seats, and the way back from the last answer."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from voice_games.games.dice import Dice
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Notes, Public, State, Step, Variant
from voice_games.games.questions import Facts, Question, Style, fact
from voice_games.host.play import companion
from voice_games.host.play.seats import Seat, Seats, people


@dataclass(frozen=True)
class LastAnswer:
    """How things stood when a player last answered, and all that has been told since."""

    question: Question
    answer: str
    state: State[Any, Any]
    drawn: int
    notes: Notes
    led_to: Facts = ()
    revealed: bool = False


@dataclass
class Match:
    game: AnyGame
    seats: Seats
    state: State[Any, Any] = field(repr=False)
    dice: Dice = field(repr=False)
    notes: Notes = field(default_factory=dict)
    moves: int = 0
    last: LastAnswer | None = field(default=None, repr=False)

    @classmethod
    def begin(
        cls, game: AnyGame, variant: Variant, seats: Seats, seed: int, pictures: tuple[Picture, ...]
    ) -> tuple["Match", Facts]:
        dice = Dice(seed)
        table = Public(variant=variant.name, players=tuple(seat.piece for seat in seats))
        state, facts = game.start(table, pictures, dice)
        return cls(game, seats, state, dice), facts

    @property
    def public(self) -> Any:
        return self.state.public

    @property
    def variant(self) -> Variant:
        return self.game.variant(self.public.variant)

    @property
    def question(self) -> Question | None:
        return self.game.question(self.public) if self.public.winners is None else None

    @property
    def speaker(self) -> str:
        """Who "I" most likely is: the player whose turn it is, or else the last who is a person."""
        turn: int = self.public.turn
        order = (self.seats[turn - back] for back in range(len(self.seats)))
        return next(seat.piece for seat in order if not seat.companion)

    def seat(self, piece: str | None = None) -> Seat:
        return next(seat for seat in self.seats if seat.piece == (piece or self.public.player))

    def change_seat(self, piece: str, **changes: Any) -> None:
        self.seats = tuple(replace(seat, **changes) if seat.piece == piece else seat for seat in self.seats)

    def answer(self, answer: str) -> Facts:
        """A player's own answer, which can be taken back."""
        question = self.game.question(self.public)
        before = LastAnswer(question, answer, self.state, self.dice.drawn, self.notes)
        if question.style is Style.ECHO:  # it decides nothing, so an undo reaches past it
            return self.move(answer)
        self.last = before
        facts = self.move(answer)
        self.last = replace(self.last, led_to=facts)
        return facts

    def move(self, answer: str) -> Facts:
        return self._step(self.game.apply(self.state, answer, self.dice))

    def skip(self) -> Facts:
        self.last = None
        return self._step(self.game.skip(self.state, self.dice))

    def hint(self) -> Facts:
        hint = self.game.hint(self.state)
        return self._step((self.state, (hint,))) if hint else ()

    def choose(self, memory: str | None = None) -> str:
        """The companion's answer; with no memory, the host's pick."""
        notes = companion.recall(self.notes, memory) if memory else {}
        return self.game.choose(self.public, notes, Dice(self.dice.seed, stream=f"choice {self.moves}"))

    def take_back(self) -> bool:
        """Go back to before the last answer, with the same dice to come, unless it led to a reveal."""
        if self.last is None or self.last.revealed:
            return False
        self.state, self.dice.drawn, self.notes = self.last.state, self.last.drawn, self.last.notes
        self.last = None
        return True

    def make_amends(self) -> Facts:
        if self.last is None or self.last.question.player is None:
            return ()
        step = self.game.amends(self.state, self.last.question.player, self.last.led_to)
        return self._step(step) if step else ()

    def second_thoughts(self) -> tuple[str, ...]:
        """Options of the last choice that its player can still switch to, within the same turn."""
        last, now = self.last, self.question
        if (
            last is None
            or now is None
            or last.revealed
            or now.opens_turn
            or now.player != last.question.player
        ):
            return ()
        if last.question.style is not Style.CHOICE:
            return ()
        return tuple(choice for choice in last.question.choices if choice not in (last.answer, *now.choices))

    def praise(self) -> Facts:
        """For those who did not win. Players who did equally well hear it together."""
        others = [seat.piece for seat in people(self.seats) if seat.piece not in self.public.winners]
        praise = [self.game.praise(self.public, piece) for piece in others]
        return tuple(
            fact(told.key, **told.about, players=tuple(compress(others, (told == own for own in praise))))
            for at, told in enumerate(praise)
            if told not in praise[:at]
        )

    def _step(self, step: Step[Any, Any]) -> Facts:
        self.state, facts = step
        self.moves += 1
        self.notes = companion.note(self.game, self.notes, facts)
        if self.last and any(fact.key in self.game.reveals for fact in facts):
            self.last = replace(self.last, revealed=True)
        return facts
