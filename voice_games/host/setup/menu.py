"""Runs a set-up flow one question at a time, and backwards."""

from collections.abc import Callable

from voice_games.games.questions import Fact, Question
from voice_games.host.setup.flows import Cast, Flow, Outcome


class Menu:
    def __init__(
        self, flow: Callable[[], Flow[Outcome]], tell: Callable[[Fact], None], lay: Callable[[Cast], None]
    ) -> None:
        self._make_flow, self._tell, self._lay = flow, tell, lay
        self._answered: list[tuple[Question, str]] = []
        self.question: Question | None = None
        self.outcome: Outcome = None
        self.cast = Cast()
        self._flow = flow()
        self._run(None, aloud=True)

    def answer(self, answer: str) -> None:
        assert self.question is not None
        self._answered.append((self.question, answer))
        self._run(answer, aloud=True)

    def take_back(self) -> bool:
        """A generator cannot go back, so it is run again without the last real choice."""
        real = [at for at, (question, _) in enumerate(self._answered) if len(question.choices) > 1]
        if not real:
            return False
        del self._answered[real[-1] :]
        self._flow = self._make_flow()
        for answer in (None, *(answer for _, answer in self._answered)):
            self._run(answer, aloud=False)
        return True

    def _run(self, answer: str | None, aloud: bool) -> None:
        try:
            step = next(self._flow) if answer is None else self._flow.send(answer)
            while not isinstance(step, Question):
                if isinstance(step, Cast):
                    self.cast = step
                    self._lay(step)
                elif aloud:
                    self._tell(step)
                step = next(self._flow)
            self.question = step
        except StopIteration as end:
            self.question, self.outcome = None, end.value
