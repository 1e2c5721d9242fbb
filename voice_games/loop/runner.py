"""Feeds events to the host, carries out its effects, and keeps the clock."""

import heapq
import math
import queue
import time
from collections.abc import Callable, Sequence

from voice_games.host.effects import Effect, Listen, Prepare, Quit, Say, StartTimer
from voice_games.host.events import Broke, Event, TimedOut, TimePassed
from voice_games.host.host import Host
from voice_games.loop.channel import Channel

_BY_SCANNING = ("switch", "key")  # the ways of answering that need a clock
# Sees every effect, and acts on those that concern it.
Sink = Callable[[Effect], None]
# Python on Windows cannot be interrupted inside a wait.
_LONGEST_WAIT = 1.0


class Inbox:
    def __init__(self) -> None:
        self._events: queue.SimpleQueue[Event | Broke] = queue.SimpleQueue()

    def post(self, event: Event | Broke) -> None:
        self._events.put(event)

    def take(self, seconds: float) -> Event | None:
        try:
            event = self._events.get(timeout=seconds)
        except queue.Empty:
            return None
        if isinstance(event, Broke):
            raise event.error
        return event


class Runner:
    """Without a clock, a short pause between sentences ends at once, and no other timer runs out."""

    def __init__(
        self,
        host: Host,
        inbox: Inbox,
        channel: Channel,
        sinks: Sequence[Sink],
        clock: bool,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.over = False
        self._host, self._inbox, self._channel, self._sinks, self._clock = host, inbox, channel, sinks, clock
        self._now, self._then = now, now()
        self._timers: list[tuple[float, int]] = []
        self._listen: Listen | None = None
        self._say: Say | None = None
        if not clock:
            host.rule_out(_BY_SCANNING)

    def run(self, *chores: Callable[[], None]) -> None:
        """The chores are done between events, and at least once a second."""
        while not self.over:
            for chore in chores:
                chore()
            self.step()

    @property
    def next_timer(self) -> float:
        return self._timers[0][0] if self._timers else math.inf

    def settle(self) -> None:
        """Handle whatever has been posted, and whatever that leads to."""
        while not self.over and (event := self._inbox.take(0)):
            self._handle(event)

    def step(self) -> None:
        """Wait a while for one event or timer, and handle it."""
        if event := self._inbox.take(min(max(self.next_timer - self._now(), 0), _LONGEST_WAIT)):
            self._handle(event)
        elif self.next_timer <= self._now():
            self._handle(TimedOut(heapq.heappop(self._timers)[1]))

    def fall_back(self, channel: Channel) -> None:
        """Go on through another channel, with no clock, from the start of what was being said."""
        self._channel, self._clock, self._timers = channel, False, []
        self._host.rule_out(_BY_SCANNING)
        for effect in (self._listen, self._say):
            if effect:
                self._carry_out(effect)

    def _handle(self, event: Event) -> None:
        if self._clock:
            if isinstance(event, TimePassed):  # This is only the typed channel's estimate.
                return
            then, self._then = self._then, self._now()
            self._host.handle(TimePassed(self._then - then))
        for effect in self._host.handle(event):
            self._carry_out(effect)
            for sink in self._sinks:
                sink(effect)

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Say():
                self._say = effect
                self._channel.say(effect)
            case Listen():
                self._listen = effect
                self._channel.listen(effect)
            case Prepare():
                self._channel.prepare(effect)
            case StartTimer(timer_id, seconds) if self._clock:
                heapq.heappush(self._timers, (self._now() + seconds, timer_id))
            case StartTimer(timer_id, beat=True):
                self._inbox.post(TimedOut(timer_id))
            case Quit():
                self.over = True
