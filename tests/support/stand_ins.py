"""A sound card, a voice and an ear that take no time, for the real spoken channel to be given."""

import threading
from types import SimpleNamespace

from tests.support.fake_audio import Deviceless
from voice_games.audio.samples import HEARING_RATE, silence
from voice_games.audio.transport import Block, Format
from voice_games.voice.narrator import Piece

LINE_SECONDS = 1.0
FORMAT = Format(HEARING_RATE, HEARING_RATE, latency_s=0.01)
_FRAME = silence(0.01, HEARING_RATE)


class ClockworkCard(Deviceless):
    """A transport that keeps the pretend clock. Each line of speech lasts `LINE_SECONDS` of it."""

    def __init__(self):
        super().__init__(FORMAT)
        self.now = self._busy_until = 0.0
        self.has_whole_speech = threading.Event()

    def play(self, samples, speech, on_start):
        self._pieces.append((speech, on_start))
        if not len(samples):  # only the mark at the end is empty
            self.has_whole_speech.set()

    def hush(self):
        self._pieces.clear()
        self._busy_until = self.now
        self.has_whole_speech.clear()

    # For the test.

    @property
    def playing(self):
        return bool(self._pieces)

    @property
    def next_piece(self):
        """When it begins."""
        return self._busy_until if self._pieces else float("inf")

    def begin_piece(self):
        speech, on_start = self._pieces.popleft()
        self._busy_until = self.now + LINE_SECONDS * speech
        on_start()

    def pass_block(self):
        self._running.wait()
        if self.format:
            self._client.block(Block(_FRAME, _FRAME, speech=False))

    def reopen(self):
        self._client.opened(self.format)


class MuteVoice:
    """A narrator with one silent piece for each line."""

    synthesiser = SimpleNamespace(load=lambda: None, is_slow=False)

    def pieces(self, lines, manner, rate):
        return (Piece(_FRAME, speech=True, begins_line=at) for at in range(len(lines)))

    def prepare(self, line, manner):
        pass


class ToldEar:
    """It hears whatever is put in `events`, with the next block."""

    hears_player = True

    def __init__(self):
        self.expectation, self.events = None, []

    def expect(self, expectation):
        self.expectation = expectation

    def feed(self, samples):
        events, self.events = self.events, []
        return events

    def reset(self):
        self.events = []
