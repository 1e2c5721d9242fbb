"""The listening half of the spoken channel: ties each utterance to the question that is open."""

import logging
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from voice_games.audio.transport import Block, Format
from voice_games.hearing.listener import Listener
from voice_games.host.effects import Listen
from voice_games.host.events import Heard, SpeechBegan
from voice_games.loop.channel import Post
from voice_games.understanding.expectation import Verdict

if TYPE_CHECKING:
    from voice_games.hearing.ear import Began, Ear

log = logging.getLogger(__name__)


class Listening:
    """Any thread may set `ear` and `wanted`, or call `forget`; they count from the next block."""

    def __init__(self, post: Post, talk_over: bool) -> None:
        self.ear: Ear | None = None
        self.wanted: Listen | None = None
        self.listener = Listener(talk_over=talk_over)
        self._post = post
        self._following: Listen | None = None
        self._forgetting = threading.Event()

    @property
    def live(self) -> bool:
        """Whether an answer given now would be heard."""
        return self.ear is not None and self._following is self.wanted and not self.listener.gate.deaf

    @property
    def asking(self) -> bool:
        wanted = self.wanted
        return wanted is not None and bool(wanted.expectation.answers or wanted.expectation.any_sound)

    def begin(self, form: Format) -> None:
        self._tell(self.listener.begin(form.rate, form.microphone_rate or form.rate))

    def forget(self) -> None:
        self._forgetting.set()

    def feed(self, block: Block) -> None:
        if self.ear:
            self._follow_host(self.ear)
        self._tell(self.listener.feed(block))

    def _follow_host(self, ear: "Ear") -> None:
        if self._forgetting.is_set():
            self._forgetting.clear()
            ear.forget()
        wanted = self.wanted
        if wanted and wanted is not self._following:
            ear.expect(wanted.expectation)
            self.listener.ear, self._following = ear, wanted
            if self.listener.in_utterance:
                self._post(SpeechBegan(wanted.id))

    def _tell(self, events: "Iterable[Began | Verdict]") -> None:
        if not self._following:
            return
        for event in events:
            if isinstance(event, Verdict):
                log.debug("an utterance was %s", event.outcome)
                self._post(Heard(self._following.id, event))
            else:
                self._post(SpeechBegan(self._following.id))
