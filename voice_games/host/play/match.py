"""One game in progress: its state, its dice, its seats, and the way back from the latest steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from voice_games.family.party import Wishes
from voice_games.family.seats import Seat, Seats, people
from voice_games.games.dice import Dice
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Notes, Public, State, Step, Variant
from voice_games.games.questions import ROLL, Facts, Question, Style, fact
from voice_games.host.play import companion
from voice_games.host.preferences import Choices
from voice_games.host.time_limits import Ending


@dataclass(frozen=True)
class BeforeRequest:
    """Everything that a request can change, as it stood before one."""

    choices: Choices
    wishes: Wishes
    ending: Ending
    journey_times: tuple[float, float] | None  # when it was due to end, and when at the latest
    levels: Mapping[str, str]  # by piece


@dataclass(frozen=True)
class Undoable:
    """How things stood before an answer, a skip, a change of seats or a request."""

    state: State[Any, Any]
    drawn: int
    notes: Notes
    seats: Seats
    last_turns: dict[str, Facts]
    question: Question | None = None  # for an answer
    answer: str = ""
    led_to: Facts = ()
    revealed: bool = False  # something has been uncovered since, which cannot be unheard
    last_draw: int | None = None  # for a skip: a later roll is the next player's, and must stay so
    request: BeforeRequest | None = None  # for a request, which changed nothing on the board


@dataclass
class Match:
    game: AnyGame
    seats: Seats
    state: State[Any, Any] = field(repr=False)
    dice: Dice = field(repr=False)
    notes: Notes = field(default_factory=dict)
    moves: int = 0
    seen: int = 0  # draws that were made and then taken back, counted from the first
    # The rest is not saved.
    history: list[Undoable] = field(default_factory=list, repr=False)  # back to the last answer or skip
    turns: int = 0
    last_turns: dict[str, Facts] = field(default_factory=dict)  # by piece; the latest comes last
    said: tuple[str, ...] = ()  # each picture, as often as a player has tried to say it
    _helped: int = -1  # the move at which a little player last had their help

    @classmethod
    def begin(
        cls, game: AnyGame, table: Public, seats: Seats, seed: int, pictures: tuple[Picture, ...]
    ) -> tuple["Match", Facts]:
        dice = Dice(seed)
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

    @property
    def last(self) -> Undoable | None:
        """The latest step, if it was an answer."""
        return self.history[-1] if self.history and self.history[-1].question else None

    def change_seats(self, *pieces: str, **changes: Any) -> None:
        self.history.append(self._now())
        self._reseat(pieces, changes)

    def note_request(self, before: BeforeRequest) -> None:
        self.history.append(replace(self._now(), request=before))

    def pop_request(self) -> BeforeRequest | None:
        """Remove the latest step from the history, if it was a request."""
        return self.history.pop().request if self.history and self.history[-1].request else None

    def join(self, seat: Seat) -> Facts | None:
        """None if the rules have no room for a latecomer."""
        if self.seen > self.dice.drawn + 1:  # a roll that was heard and taken back would go to the latecomer
            return None
        before = self._now()
        if (step := self.game.seat_latecomer(self.state, seat.piece, self.dice)) is None:
            return None
        self.history.append(before)
        self.seats, (self.state, facts) = (*self.seats, seat), step
        return facts

    def set_level(self, piece: str, level: str) -> None:
        """The history gets the level too, so that taking back a move does not change it."""

        def levelled(state: State[Any, Any]) -> State[Any, Any]:
            return replace(
                state, public=replace(state.public, help_levels={**state.public.help_levels, piece: level})
            )

        self.state = levelled(self.state)
        self.history = [replace(step, state=levelled(step.state)) for step in self.history]

    def answer(self, answer: str) -> Facts:
        """A player's own answer, which can be taken back."""
        question = self.game.question(self.public)
        if question.style is Style.ECHO:  # it decides nothing, so an undo reaches past it
            return self.move(answer)
        self.history = [replace(self._now(), question=question, answer=answer)]
        facts = self.move(answer)
        self.history = [replace(self.history[0], led_to=facts)]
        return facts

    def note_said(self, picture: str) -> None:
        self.said += (picture,)

    def move(self, answer: str) -> Facts:
        return self._step(self.game.apply(self.state, answer, self.dice))

    @property
    def owes_roll(self) -> bool:
        """This roll has been heard and taken back. It stands, or a skip would hand it to the next player."""
        return self.dice.drawn < self.seen and self.game.question(self.public).style is Style.ROLL

    def skip(self) -> Facts:
        """End the turn now. A skip that was asked for earlier is no step of its own in the history."""
        if self.seat().skips:
            self._reseat((self.public.player,), {"skips": False})
        else:
            self.history = [replace(self._now(), last_draw=self.dice.drawn + self.owes_roll)]
        if not self.owes_roll:
            return self._step(self.game.skip(self.state, self.dice))
        facts = self.move(ROLL)
        under_way = self.question and not self.question.opens_turn
        return facts + (self._step(self.game.skip(self.state, self.dice)) if under_way else ())

    def hint(self) -> Facts:
        hint = self.game.hint(self.state)
        return self._step((self.state, (hint,))) if hint else ()

    def help(self) -> Facts:
        """Once for each question. It counts as no move, or a level would change the companion's choices."""
        facts = self.game.help_for_little(self.state) if self._helped != self.moves else ()
        self._helped = self.moves
        self._note_reveals(facts)
        return facts

    def choose(self, memory: str | None = None) -> str:
        """The companion's answer; with no memory, the host's pick."""
        notes = companion.recall(self.notes, memory) if memory else {}
        return self.game.choose(self.public, notes, Dice(self.dice.seed, stream=f"choice {self.moves}"))

    def take_back(self) -> bool:
        """Undo the latest step, with the same dice to come. After a reveal only a seat can be given back."""
        if not self.history:
            return False
        step = self.history[-1]
        if not step.revealed and (step.last_draw is None or self.dice.drawn <= step.last_draw):
            self.seen = max(self.seen, self.dice.drawn)
            self.state, self.dice.drawn = step.state, step.drawn
            self.notes, self.last_turns = step.notes, step.last_turns
        elif step.question or step.seats == self.seats or len(step.seats) != len(self.seats):
            return False
        self.seats = self.history.pop().seats
        return True

    def make_amends(self) -> Facts:
        if self.last is None or self.last.question is None or self.last.question.player is None:
            return ()
        step = self.game.amends(self.state, self.last.question.player, self.last.led_to)
        return self._step(step) if step else ()

    def second_thoughts(self) -> tuple[str, ...]:
        """Options of the last choice that its player can still switch to, within the same turn."""
        last, now = self.last, self.question
        if last is None or last.question is None or last.revealed or now is None or now.opens_turn:
            return ()
        if last.question.style is not Style.CHOICE or now.player != last.question.player:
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

    def _now(self) -> Undoable:
        return Undoable(self.state, self.dice.drawn, self.notes, self.seats, dict(self.last_turns))

    def _reseat(self, pieces: tuple[str, ...], changes: dict[str, Any]) -> None:
        self.seats = tuple(replace(seat, **changes) if seat.piece in pieces else seat for seat in self.seats)

    def _step(self, step: Step[Any, Any]) -> Facts:
        player, before = self.public.player, self.question
        self.state, facts = step
        self.moves += 1
        self.turns += self.question is None or self.question.opens_turn
        earlier = self.last_turns.pop(player, ())
        self.last_turns[player] = (() if before is None or before.opens_turn else earlier) + facts
        self.notes = companion.note(self.game, self.notes, facts)
        self._note_reveals(facts)
        return facts

    def _note_reveals(self, facts: Facts) -> None:
        if any(told.key in self.game.reveals for told in facts):
            self.history = [replace(step, revealed=True) for step in self.history]
