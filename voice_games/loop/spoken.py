"""The live channel: the host speaks through the speaker, and hears through the microphone."""

import functools
import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from voice_games.audio.device import Device
from voice_games.audio.pump import DOZING, EASY, PROMPT
from voice_games.audio.samples import Samples, silence
from voice_games.audio.stream import Block, Stream
from voice_games.host.effects import Listen, Prepare, Say
from voice_games.host.events import Broke, DeviceBack, DeviceLost, LineBegan, Spoke
from voice_games.loop.channel import Post
from voice_games.loop.listening import Listener
from voice_games.settings import Settings
from voice_games.voice.ahead import RenderAhead
from voice_games.voice.narrator import Narrator, lead_in

log = logging.getLogger(__name__)

# A Bluetooth speaker may have gone to sleep by now. It is longer than the host waits for an answer.
LONG_SILENCE_S = 20.0
# The models wait this long at most for the first words, which on one core they would hold up.
HEAD_START_S = 4.0
# With no question open and nothing said for this long, the host is paused or asleep.
DOZE_AFTER_S = 2.0


class SpokenChannel:
    """With no `model_folder` it only speaks. Raises `Failure` if the voice or the device cannot be opened."""

    def __init__(
        self, settings: Settings, post: Post, voice_file: Path, model_folder: Path | None, cache_folder: Path
    ) -> None:
        self._post = post
        self._narrator = Narrator(voice_file, cache_folder)
        self._ahead = RenderAhead(self._narrator)
        self._listener = Listener(post, settings.talk_over) if model_folder else None
        self._device = Device(settings.speaker, settings.microphone, record=model_folder is not None)
        self._lock = threading.Lock()  # keeps a replaced Say from slipping a piece in after the hush
        self._saying: Say | None = None
        self._played_out: Say | None = None
        self._last_sound = time.monotonic() - LONG_SILENCE_S
        self._idle_since: float | None = None  # when the last Say was over
        self._woken = False
        self._first_words = threading.Event()
        self._running = threading.Event()
        self._closed = False
        self._threads: list[threading.Thread] = []
        self._start(self._render_ahead)
        self._start(self._run_device)
        self._start(self._device.watch)
        if model_folder:
            self._start(functools.partial(self._load_ear, model_folder, cache_folder))

    def say(self, effect: Say) -> None:
        with self._lock:
            self._saying = effect
            self._idle_since = None if effect.lines else time.monotonic()
            if stream := self._device.stream:
                stream.hush()
                if effect.lines and stream.pace == DOZING:
                    self._woken = True
                    stream.set_pace(EASY)
        self._running.set()
        if stream and effect.lines:
            # A thread for each, so that a new reply never waits for an old sentence to be rendered.
            self._start(functools.partial(self._speak, effect, stream))
        else:
            self._first_words.set()

    def prepare(self, effect: Prepare) -> None:
        self._ahead.want(effect.lines, effect.manner)

    def listen(self, effect: Listen) -> None:
        if self._listener:
            self._listener.wanted = effect

    def close(self) -> None:
        """Fall silent, then wait for any sentence being rendered: cut off at exit, onnxruntime aborts."""
        self._closed = True
        self._saying = None
        self._running.set()
        self._first_words.set()
        self._ahead.close()
        self._device.close()
        deadline = time.monotonic() + 2
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    # What the device calls, on its own thread.

    def opened(self, stream: Stream) -> None:
        if self._listener:
            self._listener.begin(stream.rate)

    def block(self, block: Block) -> None:
        if self._listener and (stream := self._device.stream):
            if self._woken:  # the device has been opened again, so the echo may have moved
                self._woken = False
                self._listener.begin(stream.rate)
            self._listener.feed(block)
            self._set_pace(stream, self._listener)
        if self._played_out and (not self._listener or self._listener.live):
            said, self._played_out = self._played_out, None
            with self._lock:
                if said is self._saying:
                    self._idle_since = time.monotonic()
                    self._post(Spoke(said.id))

    def lost(self) -> None:
        self._last_sound = time.monotonic() - LONG_SILENCE_S
        self._running.wait()  # the host has started, and so can make sense of it
        self._post(DeviceLost())

    def back(self) -> None:
        self._post(DeviceBack())

    def _set_pace(self, stream: Stream, listener: Listener) -> None:
        with self._lock:
            if stream.pace == DOZING:
                return
            idle = self._idle_since is not None and time.monotonic() - self._idle_since > DOZE_AFTER_S
            expected = listener.wanted and listener.wanted.expectation
            asking = expected and (expected.answers or expected.any_sound)
            stream.set_pace(PROMPT if listener.in_utterance else DOZING if idle and not asking else EASY)

    # The work of the other threads.

    def _speak(self, say: Say, stream: Stream) -> None:
        def play(samples: Samples, speech: bool = False, on_start: Callable[[], None] | None = None) -> bool:
            with self._lock:
                if wanted := say is self._saying:
                    stream.play(samples, speech, on_start)
            return wanted

        def began(index: int) -> None:
            self._last_sound = time.monotonic()
            self._post(LineBegan(say.id, index))

        def ended() -> None:
            self._last_sound = time.monotonic()
            self._played_out = say

        with self._ahead.held_back():
            if say.manner.lead_in and time.monotonic() - self._last_sound >= LONG_SILENCE_S:
                play(lead_in(say.manner, stream.rate))
            for piece in self._narrator.pieces(say.lines, say.manner, stream.rate):
                on_start = None if piece.begins_line is None else functools.partial(began, piece.begins_line)
                if not play(piece.samples, piece.speech, on_start):
                    return
                if piece.speech:
                    self._first_words.set()
        self._first_words.set()
        # What the device has been given takes this long to be heard.
        play(silence(stream.latency_s, stream.rate))
        play(silence(0, stream.rate), on_start=ended)

    def _run_device(self) -> None:
        self._device.run(self)

    def _render_ahead(self) -> None:
        self._first_words.wait(HEAD_START_S)
        if not self._closed:
            self._ahead.run()

    def _load_ear(self, model_folder: Path, cache_folder: Path) -> None:
        self._first_words.wait(HEAD_START_S)
        if self._listener and not self._closed:
            from voice_games.hearing.ear import Ear
            from voice_games.hearing.recogniser import Recogniser

            began = time.monotonic()
            self._listener.ear = Ear(Recogniser(model_folder, cache_folder))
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
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
