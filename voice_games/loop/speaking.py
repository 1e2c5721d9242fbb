"""The speaking half of the spoken channel: feeds a `Say` to the speaker, a little ahead of its sound."""

import math
import threading
from collections.abc import Callable, Iterator

from voice_games.audio import priority
from voice_games.audio.samples import silence
from voice_games.audio.transport import Format, Transport
from voice_games.host.effects import Say
from voice_games.voice.ahead import RenderAhead
from voice_games.voice.narrator import Narrator, Piece, lead_in

# A Bluetooth speaker may have gone to sleep by now. It is longer than the host waits for an answer.
LONG_SILENCE_S = 20.0
# Enough for a slow board to render the next sentence meanwhile. A whole lullaby would take 60 MB.
MOST_QUEUED_S = 10.0


class Speaking:
    def __init__(self, audio: Transport, narrator: Narrator, now: Callable[[], float]) -> None:
        self.ahead = RenderAhead(narrator)
        self.first_words = threading.Event()
        self.saying: Say | None = None
        self._audio, self._narrator, self._now = audio, narrator, now
        self._changed = threading.Condition()  # keeps a replaced Say from slipping a piece in after the hush
        self._queued_s = 0.0  # of pieces that have yet to begin
        self._last_sound = -math.inf

    def replace(self, say: Say | None) -> None:
        """Fall silent. From now on only this may be spoken."""
        with self._changed:
            self.saying, self._queued_s = say, 0.0
            self._audio.hush()
            self._changed.notify_all()

    def lost(self) -> None:
        self.replace(None)
        self._last_sound = -math.inf

    def speak(self, say: Say, form: Format, began: Callable[[int], None], ended: Callable[[], None]) -> None:
        """Returns once all of it is queued, or it has been replaced. The transport calls the two back."""
        pieces = self._pieces(say, form)
        while self._wait_for_room(say):
            with self.ahead.held_back():
                for piece in pieces:
                    self._play(say, piece, form, began)
                    priority.give_way(priority.NEEDED_NOW)  # the reply has begun
                    if say is not self.saying or self._queued_s >= MOST_QUEUED_S:
                        break
                else:
                    with self._changed:
                        if say is self.saying:
                            self._audio.play(silence(0, form.rate), False, ended)
                    break
        self.first_words.set()

    def _pieces(self, say: Say, form: Format) -> Iterator[Piece]:
        if say.manner.lead_in and self._now() - self._last_sound >= LONG_SILENCE_S:
            yield Piece(lead_in(say.manner, form.rate))
        yield from self._narrator.pieces(say.lines, say.manner, form.rate)
        yield Piece(silence(form.latency_s, form.rate))  # what the device has been given is yet to be heard

    def _wait_for_room(self, say: Say) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: say is not self.saying or self._queued_s < MOST_QUEUED_S)
            return say is self.saying

    def _play(self, say: Say, piece: Piece, form: Format, began: Callable[[int], None]) -> None:
        seconds, line = len(piece.samples) / form.rate, piece.begins_line

        def on_start() -> None:
            with self._changed:
                self._last_sound = self._now()
                if say is self.saying:
                    self._queued_s -= seconds
                    self._changed.notify_all()
            if line is not None:
                began(line)

        with self._changed:
            if say is self.saying:
                self._queued_s += seconds
                self._audio.play(piece.samples, piece.speech, on_start)
        if piece.speech:
            self.first_words.set()
