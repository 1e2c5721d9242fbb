"""The host as the rest of the program sees it: an event goes in, and effects come out."""

from voice_games.family.party import Party
from voice_games.games.pictures import Picture
from voice_games.games.questions import fact
from voice_games.host import events, machine, resting, saving, touch, triggers
from voice_games.host.activity import Activity, Stage
from voice_games.host.answering import Answering
from voice_games.host.context import Context
from voice_games.host.effects import Effect
from voice_games.host.outbox import Outbox
from voice_games.host.preferences import Preferences
from voice_games.host.speech import Speech
from voice_games.host.start_options import StartOptions
from voice_games.host.states import Asleep, Lullaby, Paused, Scanning, Starting
from voice_games.host.time_limits import TimeLimits
from voice_games.settings.model import Settings
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

_TRIGGERS = {
    events.Started: "start",
    events.Unanswered: "silence",
    events.DeviceLost: "lost",
    events.DeviceBack: "back",
    events.ForgottenElsewhere: "forget",
}


class Host:
    def __init__(self, settings: Settings, options: StartOptions, language: Language) -> None:
        outbox = Outbox()
        prefs = Preferences(settings, options.habits, options.first_pack, outbox)
        speech = Speech(outbox, language, prefs, options.seed, options.notices)
        if saved := options.offered:
            prefs.use_save(saved.chosen, agreed=options.resume)
        named = options.players or settings.players
        party = Party(language.host.grammar["companions"], named, in_order=bool(options.players))
        activity, limits = Activity(options, speech), TimeLimits(outbox)
        self._ctx = Context(language, options, outbox, prefs, speech, activity, party, limits, Answering())
        self._ctx.answering.note_warm_up(
            name for name in settings.warm_up if name.casefold() in options.taught_by
        )
        self._conversation = machine.Conversation(self._ctx)

    @property
    def state(self) -> str:
        return machine.NAMES[type(self._conversation.state)]

    @property
    def awake(self) -> bool:
        if isinstance(self._conversation.state, Starting):
            return not self._ctx.options.asleep
        return not isinstance(self._conversation.state, Asleep | Lullaby | Paused)

    @property
    def settings(self) -> Settings:
        """Those in force now, with whatever came from the save or was chosen by voice."""
        return self._ctx.prefs.settings

    @property
    def pack(self) -> tuple[Picture, ...]:
        return self._ctx.prefs.pack

    @property
    def scans(self) -> bool:
        """Options are read out at a steady pace, which takes a clock."""
        return self._ctx.prefs.scans

    @property
    def levels(self) -> dict[str, str]:
        """By the name of each who is playing, or is taken to be playing next."""
        names = filter(None, (seat.called for seat in self._ctx.lineup.family))
        return {name: self._ctx.prefs.habits.member(name).level for name in names}

    @property
    def choices(self) -> touch.Choices:
        return touch.choices(self._ctx, self._conversation.state)

    @property
    def at_table(self) -> bool:
        """There is a board to look at."""
        return self._ctx.activity.match(Stage.AT_TABLE) is not None

    @property
    def speaking(self) -> bool:
        return self._ctx.speech.under_way

    @property
    def telling(self) -> bool:
        """The voice has yet to say all that has happened."""
        return self._ctx.speech.before_question

    def rule_out(self, ways: tuple[str, ...]) -> None:
        """These ways of answering lack a clock or a key, so yes-or-no questions take their place."""
        self._ctx.prefs.rule_out(ways)

    def handle(self, event: events.Event) -> list[Effect]:
        self._route(event)
        return self._ctx.outbox.flush()

    def _route(self, event: events.Event) -> None:
        """An event that quotes an old id is dropped."""
        ctx, outbox, react = self._ctx, self._ctx.outbox, self._conversation.react
        match event:
            case events.LineBegan(say_id, index) if say_id == outbox.say_id:
                ctx.speech.line_began(index)
            case events.Spoke(say_id) if say_id == outbox.say_id and ctx.speech.under_way:
                ctx.speech.finished()
                saving.save_after_speech(ctx)
                react("spoken")
            case events.SpeechBegan(listen_id) if listen_id == outbox.listen_id:
                if not (triggers.keeps_pace(self._conversation.state) or ctx.prefs.answer_by == "key"):
                    outbox.hold_timer()
                react("voice")
            case events.Heard(listen_id, verdict) if listen_id == outbox.listen_id:
                self._heard(verdict)
            case events.TimedOut(timer_id) if outbox.is_due(timer_id):
                react("silence")
            case events.TimedOut(timer_id):
                ctx.limits.timed_out(timer_id)
            case events.TimePassed(seconds):
                resting.pass_time(ctx, self._conversation.state, seconds)
            case events.Pressed(typed):
                react("button" if ctx.prefs.answer_by == "words" and not typed else "press")
            case events.Tapped(listen_id, answers) if listen_id == outbox.listen_id:
                self._tapped(touch.verdict(self.choices, answers))
            case events.Requested():
                react("request", event)
            case events.Adjusted():
                react("adjust", event)
            case events.Forgotten(complete):
                react("forgotten", complete)
            case events.SaveFailed():
                ctx.speech.say_later(fact("unsaved"))
            case _ if type(event) in _TRIGGERS:
                react(_TRIGGERS[type(event)])

    def _tapped(self, verdict: Verdict | None) -> None:
        if verdict and verdict.meaning == "answer" and isinstance(self._conversation.state, Scanning):
            self._conversation.react("press")
        elif verdict:
            self._heard(verdict)

    def _heard(self, verdict: Verdict) -> None:
        overdue = self._ctx.outbox.release_timer()
        self._conversation.react(*triggers.classify(self._ctx, self._conversation.state, verdict))
        if overdue:
            self._route(events.TimedOut(overdue))
