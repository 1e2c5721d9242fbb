"""The actions of the state machine: putting a question, and dealing with what comes back."""

from dataclasses import replace

from voice_games.games.questions import NO, PASS, YES, Question, Style, fact
from voice_games.host import machine
from voice_games.host.commands import Commands, advice
from voice_games.host.effects import Prepare, Quit
from voice_games.host.exchange import Exchange, between_questions
from voice_games.host.ladder import Ladder
from voice_games.host.match import Match
from voice_games.host.programme import Interval, Programme
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.lexicon import Lexicon
from voice_games.language.wording import Tone
from voice_games.settings import NO_LIMIT

CORRECTION_SECONDS = 0.8  # after the say-back, for "no, the fish!"
BREATH_SECONDS = 0.5
ECHO_SECONDS = 5.0
RETRY_SECONDS = 3.0  # a child who was not understood mostly tries again unasked
MISSES = 2
DOZING = 2  # silences in a row, at bedtime
SCAN_ROUNDS = 3
_INTERVALS = {Interval.BETWEEN_TURNS: "narrate", Interval.SLEEP: "sleep", Interval.LEAVE: "leave"}


class Conversation:
    exchange: Exchange

    def __init__(self, programme: Programme) -> None:
        self._programme, self._floor = programme, programme.floor
        self._commands = Commands(programme)
        self._machine = machine.build(lambda name: getattr(self, name))
        self._fluent: set[str | None] = set()  # players who need no yes-and-no questions
        self._last_answer: str | None = None
        self._silences = 0  # since anybody last spoke, across questions

    @property
    def state(self) -> str:
        return str(self._machine.state)

    def fire(self, trigger: str, *arguments: object) -> None:
        self._machine.dispatch(trigger, *arguments)

    def confirming(self) -> bool:
        return self.exchange.confirming

    @property
    def keeps_pace(self) -> bool:
        """A secret is being picked by switch, so nothing may show when the pick came."""
        return self.state in machine.ASKING and self.exchange.secret and self._scanning

    def record(self, verdict: Verdict) -> None:
        if verdict.meaning != "chatter":
            self._silences = 0
        if self.keeps_pace and verdict.meaning != "command":
            return
        hidden = self.state in machine.ASKING and self.exchange.secret and verdict.meaning != "command"
        self._floor.record("heard", outcome=verdict.outcome, answer=None if hidden else verdict.answer)

    # Moving on

    def begin(self) -> None:
        if self._programme.opening.asleep:
            return self.fire("sleep")
        self._programme.open()
        self.proceed("again" if self._programme.opening.resume else "")

    def proceed(self, tone: Tone = "") -> None:
        step = self._programme.advance()
        if isinstance(step, Interval):
            return self.fire(_INTERVALS[step])
        self.exchange = Exchange(step)
        answer_by = self._programme.settings.answer_by
        if answer_by == "switch" or (answer_by == "yes-no" and step.player not in self._fluent):
            self._start_ladder()
        self.fire("ask", tone)

    def ask_again(self, *_: object) -> None:
        self.exchange.checking = self.exchange.held = None
        self.fire("ask", "again")

    def carry_on(self, *_: object) -> None:
        self._programme.recap()
        self.proceed("again")

    def wake(self, *_: object) -> None:
        self._programme.set_lights_out()
        self._programme.welcome(fact("woken"))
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
        manner = self._programme.manner
        self._floor.speak(
            manner, exchange.expectation(self._programme), *lines, *narrator.quote(fact("turn"))
        )
        openers = (line for opener in exchange.openers() for line in narrator.quote(opener))
        self._floor.effects.append(Prepare(tuple(dict.fromkeys(openers)), manner))

    def say_back(self, answer: str) -> None:
        self.exchange = replace(self.exchange, held=answer, ladder=None, checking=None)
        self._floor.acknowledge(self.exchange.opener(answer))
        self._floor.remark(fact("digging"))
        self._floor.speak(self._programme.manner, self.exchange.expectation(self._programme))

    def narrate(self) -> None:
        self._floor.speak(self._programme.manner, between_questions(self._programme))

    def fall_still(self) -> None:
        by_switch = self._programme.settings.answer_by == "switch"
        self._speak_last(Expectation(commands=("carry_on", "wake", "stop"), any_sound=by_switch))

    def fall_asleep(self, *_: object) -> None:
        self._speak_last(Expectation(commands=("wake",)))

    def fall_silent(self) -> None:
        self._speak_last(Expectation())

    def quit(self, *_: object) -> None:
        self._floor.effects.append(Quit())

    # Waiting

    def open_floor(self) -> None:
        kind, fields = self.exchange.as_event()
        self._programme.keep()
        self._floor.record("ask", fields, kind=kind)
        self._floor.start_timer(self._patience)

    def wait_for_correction(self) -> None:
        slow = self._programme.settings.patience == NO_LIMIT
        self._floor.start_timer(CORRECTION_SECONDS * (3 if slow else 1), beat=True)

    def take_breath(self) -> None:
        self._floor.start_timer(BREATH_SECONDS, beat=True)

    def keep_waiting(self, *_: object) -> None:
        self.exchange.overheard = True
        if not self._scanning and not self._moves_on:  # a radio must not hold those up for ever
            self._floor.start_timer(self._patience)

    def on_silence(self) -> None:
        exchange = self.exchange
        exchange.silences += 1
        self._silences += 1
        if self._scanning:
            self._climb(yes=False)
        elif self._programme.settings.doze_off and self._silences >= DOZING:
            self.fire("sleep")
        elif self._moves_on:
            self._programme.pick(exchange.question)
            self.proceed()
        elif exchange.silences == 1:
            self.ask_again()
        elif exchange.silences == 2 and exchange.overheard and not exchange.ladder:
            self._make_easier()
        elif exchange.silences == 2:
            self._floor.remark(advice(exchange, self._programme))
            self.ask_again()
        else:
            self._floor.remark(fact("nap"))
            self.fire("sleep")

    # Hearing

    def on_voice(self) -> None:
        if self.keeps_pace:
            self.on_press()

    def on_press(self) -> None:
        exchange = self.exchange
        if self._programme.settings.answer_by == "words" or (
            exchange.confirming and self._floor.before_question
        ):
            return
        if self.keeps_pace and exchange.ladder:
            exchange.ladder = exchange.ladder.mark()
        elif self._scanning:
            self._climb(yes=True)
        else:
            self._on_yes_or_no(YES)

    def on_answer(self, verdict: Verdict) -> None:
        exchange, answer = self.exchange, verdict.answer
        if self._scanning:
            if not self.keeps_pace:
                self.on_press()
        elif answer in (YES, NO):
            self._on_yes_or_no(answer)
        elif answer and not (answer == self._last_answer and self._floor.just_replying):  # "roll, roll"
            self._fluent.add(exchange.question.player)
            self._accept(verdict)

    def on_correction(self, verdict: Verdict) -> None:
        if verdict.answer != self.exchange.held:
            self._accept(verdict)

    def on_unsure(self, verdict: Verdict) -> None:
        exchange = self.exchange
        if self._scanning or (exchange.held and verdict.answer == exchange.held):
            return
        allowed = (*exchange.question.choices, *exchange.question.unlisted)
        if verdict.meaning == "answer" and exchange.secret:
            self._floor.acknowledge(fact("secret-unclear"))
            self._missed(ask=True)
        elif exchange.checking and exchange.checking.answer == verdict.answer:  # heard twice over
            self._on_yes_or_no(YES)
        elif verdict.meaning == "answer" and verdict.answer not in allowed:
            if not exchange.held:
                self.on_miss()
        elif verdict.meaning == "answer" and exchange.question.style is Style.ECHO:
            self._accept(verdict)
        else:
            exchange.checking, exchange.held = verdict, None
            self.fire("ask", "")

    def on_miss(self, *_: object) -> None:
        if self.exchange.question.style in (Style.ECHO, Style.RIDDLE) and not self.exchange.confirming:
            self._take(PASS)
        elif not self._scanning:
            self._missed(ask=False)

    def ask_for_one(self, *_: object) -> None:
        self._floor.remark(fact("just-one"))
        self.ask_again()

    def on_command(self, verdict: Verdict) -> None:
        exchange = self.exchange if self.state != "narrating" else None
        then = self._commands.run(verdict, exchange)
        if exchange:
            exchange.checking = exchange.held = None
        if then == "pause":
            self.fire("pause")
        elif exchange and then != "proceed":
            self.fire("ask", "" if then == "repeat" else "again")
        else:
            self.proceed()

    def reveal(self) -> None:
        assert self.exchange.held is not None
        self._take(self.exchange.held)

    def _on_yes_or_no(self, answer: str) -> None:
        exchange = self.exchange
        if exchange.confirming and self._floor.before_question:
            return  # it cannot be about an offer that has not been made yet
        checked, exchange.checking = exchange.checking, None
        if checked and answer == YES:
            accepted = replace(checked, outcome="accepted")
            if checked.meaning == "answer":
                self._accept(accepted)
            else:
                self.fire("stop" if checked.answer == "stop" else "command", accepted)
        elif checked:
            self._floor.acknowledge(fact("sorry"))
            self._missed(ask=True)
        elif exchange.ladder:
            self._climb(answer == YES)
        elif exchange.yes_or_no:
            self._accept(Verdict("accepted", "answer", answer))
        else:
            self._fluent.discard(exchange.question.player)
            self._start_ladder()
            self._climb(answer == YES) if len(exchange.question.choices) == 1 else self.fire("ask", None)

    def _accept(self, verdict: Verdict) -> None:
        assert verdict.answer is not None
        question, match = self.exchange.question, self._programme.playing
        answers = (verdict.answer, *verdict.more)
        self._last_answer = verdict.answer
        if match and verdict.answer in match.second_thoughts():
            self._commands.take_back()
            self.exchange = Exchange(self._open_question() or question)
            self._accept(verdict)
        elif barred := [answer for answer in answers if answer in question.barred]:
            self._floor.remark(question.barred[barred[0]])
            self.ask_again()
        elif question.reveals:
            self.fire("hold", verdict.answer)
        else:
            self._floor.acknowledge(self.exchange.opener(verdict.answer))
            self._take(",".join(answers), verdict.follow_up)

    def _take(self, answer: str, follow_up: str | None = None) -> None:
        from_menu = self._programme.menu
        self._programme.take(answer)
        question = self._open_question()
        if follow_up and question and question.style is Style.GUESS and follow_up in question.choices:
            self.exchange = Exchange(question)
            self.fire("hold", follow_up)
        else:
            self.proceed("again" if from_menu and isinstance(from_menu.outcome, Match) else "")

    # Repair

    def _missed(self, ask: bool) -> None:
        exchange = self.exchange
        exchange.misses += 1
        exchange.overheard = True
        if exchange.misses == MISSES and not exchange.ladder:
            self._make_easier()
        elif ask:
            self.ask_again()
        elif exchange.misses == 1 and self._patience < NO_LIMIT and not self._moves_on:
            self._floor.start_timer(RETRY_SECONDS)
        else:
            self.keep_waiting()

    def _make_easier(self) -> None:
        self.exchange.checking, self.exchange.silences = None, 0
        self._start_ladder()
        self._floor.remark(fact("easier" if self.exchange.ladder else "help-yes"))
        self.fire("ask", None if self.exchange.ladder else "again")

    def _start_ladder(self) -> None:
        question = self.exchange.question
        if not self.exchange.yes_or_no or self._programme.settings.answer_by == "switch":
            self.exchange.ladder = Ladder.of(question, self._floor.narrator.groups(question.choices))

    def _climb(self, yes: bool) -> None:
        exchange, before = self.exchange, self.exchange.ladder
        assert before is not None
        step = before.reply(yes or exchange.question.style is Style.ECHO)
        if step == PASS:
            return self._take(PASS)
        if isinstance(step, str):
            first, *more = step.split(",") if exchange.secret else (step,)
            return self._accept(Verdict("accepted", "answer", first, tuple(more)))
        exchange.ladder, exchange.silences = step, 0
        if step.rounds == before.rounds:
            return self.fire("ask", None)
        if self._scanning and step.rounds >= SCAN_ROUNDS:
            self._floor.remark(fact("paused-switch"))
            return self.fire("pause")
        self._floor.remark(fact("once-more" if len(exchange.question.choices) > 1 else "no-hurry"))
        return self.fire("ask", None)

    @property
    def _scanning(self) -> bool:
        return self._programme.settings.answer_by == "switch" and self.exchange.ladder is not None

    @property
    def _moves_on(self) -> bool:
        question = self.exchange.question
        return question.optional or question.style is Style.ECHO

    @property
    def _patience(self) -> float:
        settings, question = self._programme.settings, self.exchange.question
        if self._scanning:
            return settings.scan_seconds if len(question.choices) > 1 else NO_LIMIT
        return (
            ECHO_SECONDS
            if question.style is Style.ECHO and settings.patience < NO_LIMIT
            else settings.patience
        )

    def _open_question(self) -> Question | None:
        return self._programme.playing.question if self._programme.playing else None

    def _speak_last(self, expectation: Expectation) -> None:
        strict = self._programme.settings.strict_hearing
        self._floor.speak(self._programme.manner, replace(expectation, strict=strict), catch_up=False)

    def _word(self, verdict: Verdict) -> str:
        assert verdict.answer is not None
        if verdict.meaning == "command":
            return Lexicon.load().commands[verdict.answer][0]
        return self._floor.narrator.names.get(verdict.answer, verdict.answer)
