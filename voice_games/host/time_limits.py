"""When play must end: at a sleep timer, or when somebody has called time."""

from voice_games.host.outbox import Outbox
from voice_games.settings.model import NO_LIMIT

LIGHTS_OUT_SECONDS = 30 * 60  # for so long after the sleep timer, no voice starts a game


class TimeLimits:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self.alarm: int | None = None
        self.lights_out = False
        self.seconds_left = self.last_turn = NO_LIMIT

    def start_sleep_timer(self, minutes: float) -> None:
        """One that is running runs on, or "stop" and "let's play" would wind it back."""
        if minutes == NO_LIMIT:
            self.lift()
        elif self.alarm is None:
            self.alarm = self._outbox.alarm(minutes * 60)

    def ring(self) -> None:
        self.lights_out = not self.lights_out
        self.alarm = self._outbox.alarm(LIGHTS_OUT_SECONDS) if self.lights_out else None

    def lift(self) -> None:
        self.alarm, self.lights_out = None, False

    def time_is_up(self, turns: int) -> bool:
        return self.seconds_left <= 0 or turns >= self.last_turn

    def call_off(self) -> None:
        self.seconds_left = self.last_turn = NO_LIMIT
