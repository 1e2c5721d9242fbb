"""Rendering ahead, so that a reply is ready before the answer that calls for it."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from voice_games.audio import priority
from voice_games.voice.narrator import Narrator
from voice_games.wording.lines import Line, Manner

MOST_WAITING = 120
Request = tuple[Line, Manner]


class RenderAhead:
    """A list of sentences to render, newest first. `run` works through it, on a thread of its own."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._waiting: list[Request] = []
        self._likely: Iterator[Request | None] | None = None
        self._listening = False
        self._urgent = 0  # how many callers are holding it back
        self._closed = False
        self._changed = threading.Condition()

    def want(self, lines: Sequence[Line], manner: Manner) -> None:
        """Put these first. What was wanted before is still rendered after them, within a bound."""
        # A reply cannot start without its first sentence, so all of those come before any second one.
        requests = [(replace(line, text="", sentences=line.sentences[:1]), manner) for line in lines]
        requests += [
            (Line(sentences=(more,), voice=line.voice), manner)
            for line in lines
            for more in line.sentences[1:]
        ]
        with self._changed:
            self._waiting = list(dict.fromkeys(requests + self._waiting))[:MOST_WAITING]
            self._changed.notify_all()

    def when_idle(self, likely: Iterator[Request | None]) -> None:
        """Store these while a slow computer is idle, in place of the last list. None means no line yet."""
        with self._changed:
            self._likely = likely
            self._changed.notify_all()

    def forget(self) -> None:
        """Drop what has been rendered and what was to be: any of it may hold a name."""
        with self._changed:
            self._waiting, self._likely = [], None
        self._narrator.forget()

    def set_listening(self, listening: bool) -> None:
        """While somebody is speaking, the processor is not idle."""
        if listening != self._listening:
            with self._changed:
                self._listening = listening
                self._changed.notify_all()

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """Begin nothing new while something that is being said needs the processor."""
        with self._changed:
            self._urgent += 1
        try:
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    def run(self) -> None:
        # Loaded first, so that Piper's own threads do not inherit this one's low priority.
        self._narrator.synthesiser.load()
        priority.give_way(priority.NEEDED_SOON)
        while work := self._next():
            work()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _next(self) -> Callable[[], None] | None:
        with self._changed:
            while not self._closed:
                # A slow computer needs all its time to hear an answer that is being given.
                slow = self._narrator.synthesiser.is_slow
                idle = not (self._urgent or (self._listening and slow))
                if self._waiting and idle:
                    return partial(self._narrator.prepare, *self._waiting.pop(0))
                # A quick computer gains nothing by it, and would only run its fan.
                if self._likely and idle and slow:
                    return partial(self._store_next, self._likely)
                self._changed.wait()
            return None

    def _store_next(self, likely: Iterator[Request | None]) -> None:
        try:
            if request := next(likely):
                self._narrator.store(*request)
        except StopIteration:
            with self._changed:
                if self._likely is likely:
                    self._likely = None
