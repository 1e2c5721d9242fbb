"""Runs a flow of questions, forwards and backwards."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Generic, TypeVar

from voice_games.family.seats import Seats
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Fact, Question

T = TypeVar("T")
NAMED = "="  # marks an answer that is a first name, and none of the choices


@dataclass(frozen=True)
class Cast:
    """Whose words and which players the next lines are about."""

    games: tuple[AnyGame, ...] = ()
    seats: Seats = ()


# It yields what to say and ask, and is sent the answers.
Flow = Generator[Fact | Question | Cast, str, T]


class Menu(Generic[T]):
    outcome: T  # once there is no question

    def __init__(
        self, flow: Callable[[], Flow[T]], tell: Callable[[Fact], None], set_cast: Callable[[Cast], None]
    ) -> None:
        self._make_flow, self._tell, self._set_cast = flow, tell, set_cast
        self._answered: list[tuple[Question, str]] = []
        self.question: Question | None = None
        self.cast = Cast()
        self._flow = flow()
        self._run(None, aloud=True)

    def answer(self, answer: str, aloud: bool = True) -> None:
        assert self.question is not None
        self._answered.append((self.question, answer))
        self._run(answer, aloud)

    def take_back(self) -> bool:
        real = [at for at, (question, _) in enumerate(self._answered) if len(question.choices) > 1]
        if real:
            del self._answered[real[-1] :]
            self.replay()
        return bool(real)

    def replay(self) -> None:
        """A generator cannot go back, so it is run afresh, with those answers that it still asks for."""
        given, self._answered, self._flow = self._answered, [], self._make_flow()
        self._run(None, aloud=False)
        for question, answer in given:
            now = self.question
            if now and now.cue.key == question.cue.key and (now.takes(answer) or answer.startswith(NAMED)):
                self.answer(answer, aloud=False)

    def _run(self, answer: str | None, aloud: bool) -> None:
        try:
            step = next(self._flow) if answer is None else self._flow.send(answer)
            while not isinstance(step, Question):
                if isinstance(step, Cast):
                    self.cast = step
                    self._set_cast(step)
                elif aloud:
                    self._tell(step)
                step = next(self._flow)
            self.question = step
        except StopIteration as end:
            self.question, self.outcome = None, end.value
