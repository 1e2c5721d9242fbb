"""The host's one door: an event goes in, and effects come out."""

from voice_games.games.questions import fact
from voice_games.host import events
from voice_games.host.conversation import Conversation
from voice_games.host.effects import Effect
from voice_games.host.opening import Opening
from voice_games.host.programme import Programme
from voice_games.language.expectation import Verdict
from voice_games.settings import Settings

_TRIGGERS = {
    events.Started: "start",
    events.Pressed: "press",
    events.DeviceLost: "lost",
    events.DeviceBack: "back",
}


class Host:
    def __init__(self, settings: Settings, opening: Opening) -> None:
        self.programme = Programme(settings, opening)
        self._floor = self.programme.floor
        self._conversation = Conversation(self.programme)
        # A timer that runs out while somebody is talking waits for what they say.
        self._talking_to: int | None = None
        self._overdue: events.TimedOut | None = None

    @property
    def state(self) -> str:
        return self._conversation.state

    def handle(self, event: events.Event) -> list[Effect]:
        self._route(event)
        if not isinstance(event, events.LineBegan):
            self.programme.keep()
        return self._floor.flush()

    def _route(self, event: events.Event) -> None:
        floor, fire = self._floor, self._conversation.fire
        match event:
            case events.LineBegan(say_id, index) if say_id == floor.say_id:
                floor.line_began(index)
            case events.Spoke(say_id) if say_id == floor.say_id:
                floor.finished()
                fire("spoken")
            case events.SpeechBegan(listen_id) if listen_id == floor.listen_id:
                self._talking_to = None if self._conversation.reactions.keeps_pace else listen_id
                fire("voice")
            case events.Heard(listen_id, verdict) if listen_id == floor.listen_id:
                self._heard(verdict)
            case events.TimedOut(timer_id) if timer_id == self.programme.lights_out_id:
                self.programme.lights_out = True
            case events.TimedOut(timer_id) if timer_id == floor.timer_id:
                if self._talking_to == floor.listen_id:
                    self._overdue = event
                else:
                    fire("timeout")
            case events.SaveFailed():
                floor.say_later(fact("unsaved"))
            case _ if type(event) in _TRIGGERS:
                fire(_TRIGGERS[type(event)])

    def _heard(self, verdict: Verdict) -> None:
        self._talking_to, overdue, self._overdue = None, self._overdue, None
        self._conversation.reactions.hear(verdict)
        if overdue:
            self._route(overdue)
