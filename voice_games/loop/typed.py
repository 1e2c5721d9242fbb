"""The typed channel: each line goes through the matcher that speech goes through."""

from voice_games.host.effects import Listen, Prepare, Say
from voice_games.host.events import (
    Broke,
    DeviceBack,
    DeviceLost,
    Event,
    Heard,
    LineBegan,
    Pressed,
    Spoke,
    TimePassed,
)
from voice_games.loop.channel import Channel, Post
from voice_games.story.durations import ANSWER_SECONDS, seconds_to_say
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import match


class TypedChannel:
    """Its lines count as said at once, unless it has a `voice` to say them with.

    It has no clock, so time is estimated from the words.
    """

    def __init__(self, post: Post, language: Language) -> None:
        self._language = language
        self.voice: Channel | None = None
        self._post = post
        self._listen = Listen(0, Expectation())
        self._saying: Say | None = None
        self._begun = 0

    @property
    def speaking(self) -> bool:
        return self._saying is not None

    @property
    def secret(self) -> bool:
        return self._listen.expectation.secret

    def say(self, effect: Say) -> None:
        self._saying, self._begun = effect if effect.lines else None, 0
        self._post(TimePassed(seconds_to_say(effect.lines, effect.manner)))
        if self.voice:
            self.voice.say(effect)
        else:
            self._say_silently()

    def prepare(self, effect: Prepare) -> None:
        if self.voice:
            self.voice.prepare(effect)

    def listen(self, effect: Listen) -> None:
        self._listen = effect

    def type(self, line: str) -> None:
        """An empty line is a press of the switch."""
        self._post(TimePassed(ANSWER_SECONDS))
        if line.strip():
            self._post(Heard(self._listen.id, match(line, self._listen.expectation, self._language)))
        else:
            self._post(Pressed(typed=True))

    def from_voice(self, event: Event | Broke) -> None:
        """What the voice posts. Typed play needs no speaker, so it goes on when that fails."""
        if isinstance(event, Broke | DeviceLost):
            self.voice = None
            self._say_silently()
        elif self.voice and not isinstance(event, DeviceBack):
            self._post(event)
            if isinstance(event, LineBegan):
                self._begun = event.index + 1
            elif isinstance(event, Spoke):
                self._saying = None

    def _say_silently(self) -> None:
        if say := self._saying:
            for index in range(self._begun, len(say.lines)):
                self._post(LineBegan(say.id, index))
            self._post(Spoke(say.id))
            self._saying = None
