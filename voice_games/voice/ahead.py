"""Rendering ahead, so that a reply is ready before the answer that calls for it."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence

from voice_games.language.lines import Line, Manner
from voice_games.voice import sounds
from voice_games.voice.narrator import Narrator

MOST_WAITING = 120


class RenderAhead:
    """A list of sentences to render, newest wishes first. `run` works through it, on a thread of its own."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._waiting: list[tuple[Line, Manner]] = []
        self._urgent = 0
        self._closed = False
        self._changed = threading.Condition()

    def want(self, lines: Sequence[Line], manner: Manner) -> None:
        """Put these first. What was wanted before is still rendered after them, within a bound."""
        # Whatever can open a reply comes before any second sentence.
        wishes = [(Line(sentences=line.sentences[:1], sound=line.sound), manner) for line in lines]
        wishes += [(Line(sentences=(more,)), manner) for line in lines for more in line.sentences[1:]]
        with self._changed:
            self._waiting = list(dict.fromkeys(wishes + self._waiting))[:MOST_WAITING]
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
        _yield_to_listening()
        while wish := self._next():
            line, manner = wish
            if line.sound:
                sounds.sound(line.sound, manner.calm)
            for sentence in line.sentences:
                self._narrator.speech(sentence, manner.speed)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _next(self) -> tuple[Line, Manner] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or (self._waiting and not self._urgent))
            return None if self._closed else self._waiting.pop(0)


def _yield_to_listening() -> None:
    """Lower this thread's priority, but only a little: starved while it held the GIL, it would stop all."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with contextlib.suppress(OSError):
            os.nice(5)
