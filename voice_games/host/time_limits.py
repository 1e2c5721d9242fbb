"""When play must end: at a sleep timer, or when somebody has asked for an end."""

from dataclasses import dataclass, replace

from voice_games.host.outbox import Outbox
from voice_games.settings.model import NO_LIMIT

LIGHTS_OUT_SECONDS = 30 * 60  # for so long after the sleep timer, no voice starts a game


@dataclass(frozen=True)
class Ending:
    """Play ends at this second of the host's run, or at this turn of the match."""

    second: float = NO_LIMIT
    turn: float = NO_LIMIT


class TimeLimits:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._timer_id: int | None = None
        self.lights_out = False
        self._seconds, self.ending = 0.0, Ending()

    def start_sleep_timer(self, minutes: float) -> None:
        """A running timer is left alone, or "stop" and "let's play" would put bedtime off."""
        if minutes == NO_LIMIT:
            self.cancel_sleep_timer()
        elif self._timer_id is None:
            self._timer_id = self._outbox.alarm(minutes * 60)

    def cancel_sleep_timer(self) -> None:
        self._timer_id, self.lights_out = None, False

    def timed_out(self, timer_id: int) -> None:
        """The sleep timer puts the lights out, and a second timer allows play again."""
        if timer_id == self._timer_id:
            self.lights_out = not self.lights_out
            self._timer_id = self._outbox.alarm(LIGHTS_OUT_SECONDS) if self.lights_out else None

    def pass_time(self, seconds: float) -> None:
        self._seconds += seconds

    def end_in(self, minutes: float) -> None:
        self.ending = replace(self.ending, second=self._seconds + 60 * minutes)

    def end_at_turn(self, turn: float) -> None:
        self.ending = replace(self.ending, turn=turn)

    def set_ending(self, ending: Ending) -> None:
        self.ending = ending

    def cancel_ending(self) -> None:
        self.ending = Ending()

    def time_is_up(self, turns: int) -> bool:
        return self._seconds >= self.ending.second or turns >= self.ending.turn
