"""A channel with no sound device. It records the host and the players, and time passes as it records."""

from collections.abc import Callable
from functools import cache

from voice_games.audio.samples import HEARING_RATE, Samples, resampled, silence
from voice_games.hearing.ear import Ear
from voice_games.host.effects import Effect, Listen, Prepare, Say, StartTimer
from voice_games.host.events import Heard, LineBegan, Spoke, TimePassed
from voice_games.loop.channel import Post
from voice_games.understanding.expectation import Verdict
from voice_games.voice.narrator import Narrator
from voice_games.voice.shaping import limited
from voice_games.wording.lines import Manner

_THINKING_SECONDS = 0.45
_STEP_SECONDS = 0.01
_LONGEST_WAIT_SECONDS = 3.5


class Recorder:
    def __init__(self, narrator: Narrator, ear: Ear, post: Post, write: Callable[[Samples], None]) -> None:
        self.rate = narrator.synthesiser.rate
        self.seconds = 0.0
        self._narrator, self._ear, self._post, self._write = narrator, ear, post, write
        self._render = cache(narrator.synthesiser.render)  # the players say the same few things
        self._listen_id = 0
        self._manner = Manner()

    def say(self, effect: Say) -> None:
        self._manner = effect.manner
        for piece in self._narrator.pieces(effect.lines, effect.manner, self.rate):
            self._record(piece.samples)
        for index in range(len(effect.lines)):
            self._post(LineBegan(effect.id, index))
        self._post(Spoke(effect.id))

    def prepare(self, effect: Prepare) -> None:
        """Nobody is waiting, so nothing is rendered ahead."""

    def listen(self, effect: Listen) -> None:
        self._listen_id = effect.id
        self._ear.expect(effect.expectation)

    def keep_time(self, effect: Effect) -> None:
        if isinstance(effect, StartTimer) and effect.beat:
            self._record(silence(effect.seconds, self.rate))

    def player_says(self, text: str, pitch: float) -> None:
        """A player's voice is the host's own, at another pitch."""
        voice = resampled(self._render(text, 1 / pitch), self.rate * pitch, self.rate)
        voice = limited(voice * self._manner.volume, self.rate, self._manner.volume)
        verdicts = self._hear(silence(_THINKING_SECONDS, self.rate)) + self._hear(voice)
        for _ in range(round(_LONGEST_WAIT_SECONDS / _STEP_SECONDS)):
            if verdicts:
                break
            verdicts = self._hear(silence(_STEP_SECONDS, self.rate))
        self._ear.reset()
        for verdict in verdicts:
            self._post(Heard(self._listen_id, verdict))

    def _record(self, samples: Samples) -> None:
        self._write(samples)
        self.seconds += len(samples) / self.rate
        self._post(TimePassed(len(samples) / self.rate))

    def _hear(self, samples: Samples) -> list[Verdict]:
        self._record(samples)
        heard = self._ear.feed(resampled(samples, self.rate, HEARING_RATE))
        return [event for event in heard if isinstance(event, Verdict)]
