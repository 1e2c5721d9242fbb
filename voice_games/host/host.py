"""The host's one door: an event goes in, and effects come out."""

from voice_games.games.questions import fact
from voice_games.host import events, machine, resting, triggers
from voice_games.host.effects import Effect
from voice_games.host.evening import Evening
from voice_games.host.start_options import StartOptions
from voice_games.settings.model import Settings
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

_TRIGGERS = {
    events.Started: "start",
    events.DeviceLost: "lost",
    events.DeviceBack: "back",
}


class Host:
    def __init__(self, settings: Settings, opening: StartOptions, language: Language) -> None:
        self.evening = Evening(settings, opening, language)
        self._conversation = machine.Conversation(self.evening)

    @property
    def state(self) -> str:
        return machine.NAMES[type(self._conversation.state)]

    def handle(self, event: events.Event) -> list[Effect]:
        self._route(event)
        return self.evening.outbox.flush()

    def _route(self, event: events.Event) -> None:
        """An event that quotes an old id is dropped."""
        evening, outbox, react = self.evening, self.evening.outbox, self._conversation.react
        match event:
            case events.LineBegan(say_id, index) if say_id == outbox.say_id:
                evening.speech.line_began(index)
            case events.Spoke(say_id) if say_id == outbox.say_id and evening.speech.under_way:
                evening.speech.finished()
                evening.settle_news()
                react("spoken")
            case events.SpeechBegan(listen_id) if listen_id == outbox.listen_id:
                if not (triggers.keeps_pace(self._conversation.state) or evening.answer_by == "key"):
                    outbox.hold_timer()
                react("voice")
            case events.Heard(listen_id, verdict) if listen_id == outbox.listen_id:
                self._heard(verdict)
            case events.TimedOut(timer_id) if timer_id == evening.curfew.alarm:
                evening.curfew.ring()
            case events.TimedOut(timer_id) if outbox.is_due(timer_id):
                react("silence")
            case events.TimePassed(seconds):
                resting.pass_time(evening, self._conversation.state, seconds)
            case events.Pressed(typed):
                react("button" if evening.answer_by == "words" and not typed else "press")
            case events.SaveFailed():
                evening.speech.say_later(fact("unsaved"))
            case _ if type(event) in _TRIGGERS:
                react(_TRIGGERS[type(event)])

    def _heard(self, verdict: Verdict) -> None:
        overdue = self.evening.outbox.release_timer()
        self._conversation.react(*triggers.classify(self.evening, self._conversation.state, verdict))
        if overdue:
            self._route(events.TimedOut(overdue))
