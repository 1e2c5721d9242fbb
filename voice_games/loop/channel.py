"""How the host is heard, and hears: by voice, by keyboard, or in a simulation."""

from collections.abc import Callable
from typing import Protocol

from voice_games.host.effects import Listen, Prepare, Say
from voice_games.host.events import Broke, Event

# Hands an event to the loop. Safe to call from any thread.
Post = Callable[[Event | Broke], None]


class Channel(Protocol):
    """No method may block: what comes of it is posted as an event."""

    def say(self, effect: Say) -> None: ...

    def prepare(self, effect: Prepare) -> None: ...

    def listen(self, effect: Listen) -> None: ...
