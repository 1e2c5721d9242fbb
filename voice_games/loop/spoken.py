"""The live channel: speaking and listening side by side, and the threads that they run on."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from voice_games.audio import priority
from voice_games.audio.transport import Block, Format, Pace, Transport
from voice_games.host.effects import Listen, Prepare, Say
from voice_games.host.events import Broke, DeviceBack, DeviceLost, LineBegan, Spoke
from voice_games.loop.channel import Post
from voice_games.loop.listening import Listening
from voice_games.loop.speaking import Speaking
from voice_games.settings.model import Settings
from voice_games.voice.narrator import Narrator
from voice_games.wording.lines import Line, Manner

if TYPE_CHECKING:
    from voice_games.hearing.ear import Ear

log = logging.getLogger(__name__)

# The models wait this long at most for the first words, which on one core they would hold up.
HEAD_START_S = 4.0
# With no question open and nothing said for this long, the host is paused or asleep.
DOZE_AFTER_S = 2.0


class SpokenChannel:
    """With no `load_ear` it only speaks. `no_microphone` is said, once, if `audio` ever opens without one."""

    def __init__(
        self,
        settings: Settings,
        post: Post,
        audio: Transport,
        narrator: Narrator,
        load_ear: "Callable[[], Ear] | None" = None,
        no_microphone: Say | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._post, self._audio, self._now = post, audio, now
        self._speaking = Speaking(audio, narrator, now)
        self._listening = Listening(post, settings.talk_over)
        self._lock = threading.RLock()  # nothing that blocks is done under it
        self._no_microphone = no_microphone
        self._notice: Say | None = None  # while it is being said, the host waits
        self._after_notice: Say | None = None
        self._played_out: Say | None = None
        self._idle_since: float | None = None  # when the last Say was over
        self._dozing = self._woken = self._closed = False
        self._running = threading.Event()
        self._threads: list[threading.Thread] = []
        if form := audio.format:
            self._tell_if_deaf(form)
        self._start(self._render_ahead)
        self._start(partial(audio.run, self))
        if load_ear:
            self._start(partial(self._load_ear, load_ear))

    @property
    def deaf(self) -> bool:
        """Whether it has a speaker, and no microphone."""
        return (form := self._audio.format) is not None and form.microphone_rate is None

    def say(self, effect: Say) -> None:
        with self._lock:
            if self._notice:
                self._after_notice = effect
            else:
                self._begin(effect)
        self._running.set()

    def prepare(self, effect: Prepare) -> None:
        self._speaking.ahead.want(effect.lines, effect.manner)

    def listen(self, effect: Listen) -> None:
        self._listening.wanted = effect

    def when_idle(self, likely: Iterator[tuple[Line, Manner] | None]) -> None:
        """Lines to render when there is nothing else to do."""
        self._speaking.ahead.when_idle(likely)

    def forget(self) -> None:
        """Drop what has been learnt of the players' voices, and the cached speech that has their names."""
        self._listening.forget()
        self._speaking.ahead.forget()

    def close(self) -> None:
        """Fall silent, then wait for any sentence being rendered: cut off at exit, onnxruntime aborts."""
        self._closed = True
        self._running.set()
        self._speaking.replace(None)
        self._speaking.first_words.set()
        self._speaking.ahead.close()
        self._audio.close()
        deadline = time.monotonic() + 2
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    # What the transport calls, on its own thread.

    def opened(self, form: Format) -> None:
        self._dozing = False
        self._listening.begin(form)
        self._tell_if_deaf(form)

    def block(self, block: Block) -> None:
        hearing = len(block.recorded) > 0
        if hearing:
            if self._woken and (form := self._audio.format):  # opened again, so the echo may have moved
                self._woken = False
                self._listening.begin(form)
            self._listening.feed(block)
            self._audio.dip(self._listening.listener.interrupted)
            self._speaking.ahead.set_listening(self._listening.listener.in_utterance)
            self._set_pace()
        if self._played_out and (self._listening.live or not hearing):
            said, self._played_out = self._played_out, None
            with self._lock:
                if said is self._speaking.saying:
                    self._finish(said)

    def lost(self) -> None:
        with self._lock:
            self._notice = self._after_notice = None
            self._speaking.lost()
        self._running.wait()  # the host has started, and so can make sense of it
        self._post(DeviceLost())

    def back(self) -> None:
        self._post(DeviceBack())

    def _begin(self, say: Say) -> None:
        self._speaking.replace(say)
        self._idle_since = None
        if say.lines and (form := self._audio.format):
            if self._dozing:
                self._dozing, self._woken = False, True
                self._audio.set_pace(Pace.EASY)
            # A thread for each, so that a new reply never waits for an old sentence to be rendered.
            ended = partial(setattr, self, "_played_out", say)
            self._start(partial(self._speaking.speak, say, form, partial(self._began, say), ended))
            return
        self._speaking.first_words.set()
        if not say.lines:
            self._finish(say)

    def _began(self, say: Say, index: int) -> None:
        if say is not self._notice:
            self._post(LineBegan(say.id, index))

    def _finish(self, say: Say) -> None:
        self._idle_since = self._now()
        if say is not self._notice:
            self._post(Spoke(say.id))
            return
        waiting, self._notice, self._after_notice = self._after_notice, None, None
        if waiting:
            self._begin(waiting)

    def _tell_if_deaf(self, form: Format) -> None:
        with self._lock:
            if form.microphone_rate is None and (notice := self._no_microphone):
                self._notice, self._no_microphone = notice, None
                self._begin(notice)

    def _set_pace(self) -> None:
        with self._lock:
            if self._dozing:
                return
            if self._listening.listener.in_utterance:
                return self._audio.set_pace(Pace.PROMPT)
            idle = self._idle_since is not None and self._now() - self._idle_since > DOZE_AFTER_S
            self._dozing = idle and not self._listening.asking
            self._audio.set_pace(Pace.DOZING if self._dozing else Pace.EASY)

    # The work of the other threads.

    def _render_ahead(self) -> None:
        self._speaking.first_words.wait(HEAD_START_S)
        if not self._closed:
            self._speaking.ahead.run()

    def _load_ear(self, load: "Callable[[], Ear]") -> None:
        self._speaking.first_words.wait(HEAD_START_S)
        if not self._closed:
            priority.give_way(priority.NEEDED_NOW)
            began = time.monotonic()
            self._listening.ear = load()
            log.debug("recogniser loaded in %.2f s", time.monotonic() - began)

    def _start(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                log.debug("a background thread failed", exc_info=True)
                if not self._closed:
                    self._post(Broke(error))

        thread = threading.Thread(target=guarded, daemon=True)
        with self._lock:
            thread.start()
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
