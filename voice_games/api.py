"""Run any game without audio, and get its events. These names are kept from release to release."""

from collections.abc import Sequence
from typing import Any

from voice_games.errors import UsageError
from voice_games.games.catalogue import all_games
from voice_games.host.effects import Effect, Forget, Record
from voice_games.host.events import Forgotten, Started
from voice_games.host.host import Host
from voice_games.host.start_options import options_for
from voice_games.loop.runner import Inbox, Runner
from voice_games.loop.starting import with_packs
from voice_games.loop.typed import TypedChannel
from voice_games.settings.model import MODES, Settings
from voice_games.settings.player_names import check_names
from voice_games.understanding.language import Language

__all__ = ["Event", "Session", "UsageError", "games"]

Event = dict[str, Any]


def games() -> dict[str, tuple[str, ...]]:
    """Each installed game, with its variants. The first variant is the default."""
    return {name: tuple(variant.name for variant in game.variants) for name, game in all_games().items()}


class Session:
    """The conversation of `--text`. It reads no settings and saves nothing."""

    def __init__(
        self,
        game: str | None = None,
        *,
        variant: str | None = None,
        players: Sequence[str] = (),
        seed: int | None = None,
        mode: str = "home",
    ) -> None:
        if mode not in MODES:
            raise UsageError(f"There is no mode called {mode!r}. Choose from: {', '.join(MODES)}.")
        names = check_names(players.split(",") if isinstance(players, str) else players)
        language = Language.load()
        options = with_packs(options_for(game, variant, names, seed), language)
        host = Host(Settings.of(mode=mode), options, language)
        self.events: list[Event] = []
        self._inbox = inbox = Inbox()
        self._channel = TypedChannel(inbox.post, language)
        self._runner = Runner(host, inbox, self._channel, [self._collect], clock=False)
        inbox.post(Started())
        self._runner.settle()

    @property
    def question(self) -> Event | None:
        """The latest `ask` event, or None once the host has said goodbye."""
        return None if self._runner.over else self._latest("ask")

    @property
    def winners(self) -> list[str] | None:
        """The winners of the latest game to end, or None if none has."""
        end = self._latest("end")
        return end["winners"] if end else None

    def answer(self, words: str) -> list[Event]:
        """Say something to the host, and get the events that it leads to."""
        before = len(self.events)
        self._channel.type(words)
        self._runner.settle()
        return self.events[before:]

    def _collect(self, effect: Effect) -> None:
        if isinstance(effect, Record):
            self.events.append(dict(effect.event))
        elif isinstance(effect, Forget):  # nothing was stored
            self._inbox.post(Forgotten(complete=True))

    def _latest(self, name: str) -> Event | None:
        return next((event for event in reversed(self.events) if event["event"] == name), None)
