"""The state machine, and those of its actions in which the host speaks or waits."""

from dataclasses import replace

from voice_games.games.questions import Question, fact
from voice_games.host import machine
from voice_games.host.effects import Prepare, Quit
from voice_games.host.exchange import Exchange, between_questions
from voice_games.host.programme import Interval, Programme
from voice_games.host.reactions import Reactions
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.lexicon import Lexicon
from voice_games.language.wording import Tone
from voice_games.settings import NO_LIMIT

CORRECTION_SECONDS = 0.8  # after the say-back, for "no, the fish!"
SLOW_CORRECTION_SECONDS = 2.5
BREATH_SECONDS = 0.5
_INTERVALS = {Interval.BETWEEN_TURNS: "narrate", Interval.SLEEP: "sleep", Interval.LEAVE: "leave"}


class Conversation:
    exchange: Exchange

    def __init__(self, programme: Programme) -> None:
        self.programme, self._floor = programme, programme.floor
        self.fluent: set[str | None] = set()  # players who need no yes-and-no questions
        self.reactions = Reactions(self)
        self._machine = machine.build(lambda name: getattr(self, name, None) or getattr(self.reactions, name))

    @property
    def state(self) -> str:
        return str(self._machine.state)

    def fire(self, trigger: str, *arguments: object) -> None:
        self._machine.dispatch(trigger, *arguments)

    def confirming(self) -> bool:
        return self.exchange.confirming

    # Moving on

    def begin(self) -> None:
        if self.programme.opening.asleep:
            return self.fire("sleep")
        self.programme.open()
        self.proceed("again" if self.programme.opening.resume else "")

    def proceed(self, tone: Tone = "", interrupted: Question | None = None) -> None:
        """Go on to the next question. One that was interrupted is put in full."""
        step = self.programme.advance()
        if isinstance(step, Interval):
            return self.fire(_INTERVALS[step])
        self.exchange = Exchange(step, self.programme)
        answer_by = self.programme.settings.answer_by
        if answer_by == "switch" or (answer_by == "yes-no" and step.player not in self.fluent):
            self.exchange.start_ladder()
        self.fire("ask", "again" if step == interrupted else tone)

    def ask_again(self, *_: object) -> None:
        self.exchange.checking = self.exchange.held = None
        self.fire("ask", "again")

    def carry_on(self, *_: object) -> None:
        self.programme.recap()
        self.proceed("again")

    def wake(self, *_: object) -> None:
        self.programme.set_lights_out()
        self.programme.welcome(fact("woken"))
        self.proceed()

    def reconnect(self) -> None:
        self._floor.remark(fact("reconnected"))
        self.carry_on()

    # Speaking

    def put_question(self, tone: Tone | None) -> None:
        """With no tone, only the next rung of a ladder is put."""
        exchange, narrator = self.exchange, self._floor.narrator
        if exchange.checking:
            lines = narrator.tell(fact("check", word=self._word(exchange.checking)), table="ask")
        elif exchange.ladder:
            if tone is not None:
                self._floor.remark(exchange.question.cue, "offered", table="ask")
            lines = narrator.tell(exchange.ladder.offer.cue, table="ask")
        else:
            lines = narrator.tell(exchange.question.cue, tone or "", table="ask")
        manner = self.programme.manner
        self._floor.speak(manner, exchange.expectation(), *lines, *narrator.quote(fact("turn")))
        openers = (line for opener in exchange.openers() for line in narrator.quote(opener))
        self._floor.effects.append(Prepare(tuple(dict.fromkeys(openers)), manner))

    def say_back(self, answer: str) -> None:
        self.exchange = replace(self.exchange, held=answer, ladder=None, checking=None)
        self._floor.acknowledge(self.exchange.opener(answer))
        self._floor.remark(fact("digging"))
        self._floor.speak(self.programme.manner, self.exchange.expectation())

    def narrate(self) -> None:
        self._floor.speak(self.programme.manner, between_questions(self.programme))

    def fall_still(self) -> None:
        by_switch = self.programme.settings.answer_by == "switch"
        self._speak_last(Expectation(commands=("carry_on", "wake", "stop"), any_sound=by_switch))

    def fall_asleep(self, *_: object) -> None:
        self._speak_last(Expectation(commands=("wake",)))

    def wait_for_device(self) -> None:
        self._floor.remark(fact("cut-off"))  # heard only if it is just the microphone that has gone
        self._speak_last(Expectation())

    def quit(self, *_: object) -> None:
        self._floor.effects.append(Quit())

    # Waiting

    def open_floor(self) -> None:
        kind, fields = self.exchange.as_event()
        self._floor.record("ask", fields, kind=kind)
        self._floor.start_timer(self.exchange.patience)

    def wait_for_correction(self) -> None:
        slow = self.programme.settings.patience == NO_LIMIT
        self._floor.start_timer(SLOW_CORRECTION_SECONDS if slow else CORRECTION_SECONDS, beat=True)

    def take_breath(self) -> None:
        self._floor.start_timer(BREATH_SECONDS, beat=True)

    def _speak_last(self, expectation: Expectation) -> None:
        strict = self.programme.settings.strict_hearing
        self._floor.speak(self.programme.manner, replace(expectation, strict=strict), catch_up=False)

    def _word(self, verdict: Verdict) -> str:
        assert verdict.answer is not None
        if verdict.meaning == "command":
            return Lexicon.load().commands[verdict.answer][0]
        return self._floor.narrator.names.get(verdict.answer, verdict.answer)
