"""The effects of one event, and the ids that tie later events to them. Nothing else makes an id."""

from itertools import count

from voice_games.host.effects import Effect, Listen, Remember, Save, Say, StartTimer
from voice_games.settings.model import NO_LIMIT
from voice_games.understanding.expectation import Expectation
from voice_games.wording.lines import Line, Manner


class Outbox:
    def __init__(self) -> None:
        self.say_id = self.listen_id = self._timer_id = 0
        self._effects: list[Effect] = []
        self._ids = count(1)
        self._held_for = self._overdue = 0  # the ids of a Listen, and of a timer

    def send(self, effect: Effect) -> None:
        self._effects.append(effect)

    def say(self, lines: tuple[Line, ...], manner: Manner, expectation: Expectation) -> None:
        self.listen_id, self.say_id, self._timer_id = next(self._ids), next(self._ids), 0
        self._effects += [Listen(self.listen_id, expectation), Say(self.say_id, lines, manner)]

    def wait(self, seconds: float, beat: bool = False) -> None:
        """Start the conversation's one timer afresh."""
        self._timer_id = self.alarm(seconds, beat)

    def alarm(self, seconds: float, beat: bool = False) -> int:
        timer_id = next(self._ids)
        if seconds < NO_LIMIT:
            self.send(StartTimer(timer_id, seconds, beat))
        return timer_id

    def hold_timer(self) -> None:
        """A timer that runs out while somebody is talking waits for what they say."""
        self._held_for = self.listen_id

    def release_timer(self) -> int:
        """The id of the timer that ran out meanwhile, or 0."""
        overdue, self._held_for, self._overdue = self._overdue, 0, 0
        return overdue

    def is_due(self, timer_id: int) -> bool:
        if timer_id == self._timer_id and self._held_for == self.listen_id:
            self._overdue = timer_id
        return timer_id == self._timer_id != self._overdue

    def flush(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return sorted(effects, key=_urgency)


def _urgency(effect: Effect) -> int:
    """Speech goes first, so that no write delays it. A move is stored before its events are out."""
    if isinstance(effect, Listen | Say):
        return 0
    return 1 if isinstance(effect, Remember) or (isinstance(effect, Save) and effect.game) else 2
