"""Effects that end on the disk. When the disk fails, play goes on."""

import json
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from voice_games.errors import UsageError
from voice_games.family.habits import Habits
from voice_games.host.effects import Effect, Forget, Record, Remember, Save
from voice_games.host.events import Broke, Forgotten, ForgottenElsewhere, SaveFailed
from voice_games.host.play import snapshot
from voice_games.loop.channel import Post
from voice_games.loop.runner import Sink
from voice_games.storage.store import Store

log = logging.getLogger(__name__)


class EventFile:
    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("wb", buffering=0)
        except OSError as error:
            raise UsageError(
                f"Cannot write events to {str(path)!r}: {error.strerror}. Name another file."
            ) from None

    def __call__(self, effect: Effect) -> None:
        if isinstance(effect, Record) and not self._file.closed:
            try:
                self._file.write(json.dumps(effect.event).encode() + b"\n")
            except OSError as error:
                log.warning("No more events can be written: %s. The game goes on.", error.strerror)
                self.close()

    def close(self) -> None:
        self._file.close()


class Keeper:
    """Keeps saves and habits in the store, and deletes them when the family asks to be forgotten."""

    def __init__(self, store: Store, post: Post) -> None:
        self._store, self._post = store, post
        self._has_failed = False
        self._reported: bytes | None = None

    def watch(self) -> None:
        """Tell the host, once, when another copy has forgotten the family. It never waits for a lock."""
        if (mark := self._store.foreign_mark()) not in (None, self._reported):
            self._reported = mark
            self._post(ForgottenElsewhere())

    def __call__(self, effect: Effect) -> None:
        if not isinstance(effect, Save | Remember | Forget):
            return
        with self._store.lock():
            match effect:
                case Forget(stored=True):
                    self._post(Forgotten(self._store.forget()))
                case Forget():
                    self._store.start_afresh()
                case _ if self._store.foreign_mark():
                    pass  # the host is about to learn that it must forget these players
                case Remember(habits):
                    with suppress(OSError):  # a failed save has already said what is wrong with the disk
                        self._store.remember(Habits.from_data(habits))
                case Save():
                    self._save(effect)

    def _save(self, effect: Save) -> None:
        if effect.game is None:
            return self._store.saves.finish()
        if effect.fresh:
            self._store.saves.begin()
        elif effect.reopens:
            self._store.saves.find(partial(snapshot.same_point, effect.game))
        try:
            self._store.saves.write(effect.game)
        except OSError as error:
            if not self._has_failed:
                self._has_failed = True
                log.warning(
                    "Games cannot be kept in %s: %s. Free some space there, or set VOICE_GAMES_HOME.",
                    self._store.saves.folder,
                    error.strerror,
                )
                self._post(SaveFailed())


class Background:
    """Runs sinks in order on a thread of their own, so that no reply waits for the disk."""

    def __init__(self, sinks: Sequence[Sink], post: Post) -> None:
        self._sinks, self._post = sinks, post
        self._worker = ThreadPoolExecutor(1)

    def __call__(self, effect: Effect) -> None:
        self._worker.submit(self._pass_on, effect)

    def close(self) -> None:
        self._worker.shutdown()

    def _pass_on(self, effect: Effect) -> None:
        try:
            for sink in self._sinks:
                sink(effect)
        except Exception as error:
            self._post(Broke(error))


def log_effect(effect: Effect) -> None:
    """The shape of the talk, for a bug report: no word that was said or heard."""
    if isinstance(effect, Record):
        event = effect.event
        log.debug("%s %s", event["event"], event.get("kind") or event.get("outcome") or "")
