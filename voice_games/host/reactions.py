"""The state machine's actions for what players do: answer, correct, mumble, or say nothing."""

from dataclasses import replace
from typing import TYPE_CHECKING

from voice_games.games.questions import NO, PASS, YES, Style, fact
from voice_games.host import machine
from voice_games.host.commands import Commands, advice
from voice_games.host.exchange import Exchange
from voice_games.host.match import Match
from voice_games.language.expectation import Verdict
from voice_games.settings import NO_LIMIT

if TYPE_CHECKING:
    from voice_games.host.conversation import Conversation

RETRY_SECONDS = 3.0  # a child who was not understood mostly tries again unasked
MISSES = 2
DOZING = 2  # silences in a row, at bedtime
SCAN_ROUNDS = 3
_LEFTOVER = Verdict("ignored", "chatter")


class Reactions:
    def __init__(self, conversation: "Conversation") -> None:
        self._talk, self._fire = conversation, conversation.fire
        self._programme, self._floor = conversation.programme, conversation.programme.floor
        self._commands = Commands(self._programme)
        self._last_answer: str | None = None
        self._last_was_secret = False
        self._silences = 0  # since anybody last spoke, across questions

    @property
    def _exchange(self) -> Exchange:
        return self._talk.exchange

    @property
    def keeps_pace(self) -> bool:
        """A secret is being picked by switch, so nothing may show when the pick came."""
        return self._hiding and self._exchange.scanning

    @property
    def _hiding(self) -> bool:
        return self._talk.state in machine.ASKING and self._exchange.secret

    def hear(self, verdict: Verdict) -> None:
        if verdict.meaning != "chatter":
            self._silences = 0
        if (verdict.outcome, verdict.meaning) == ("accepted", "command"):
            self._last_answer = None  # the same answer after this is a new one
        if verdict.meaning == "answer" and self._trails_last_answer(verdict):
            verdict = _LEFTOVER
        if verdict.meaning == "command" or not self.keeps_pace:
            hidden = self._hiding and verdict.meaning != "command"
            self._floor.record("heard", outcome=verdict.outcome, answer=None if hidden else verdict.answer)
        self._fire(_trigger(verdict), verdict)

    def on_voice(self) -> None:
        if self.keeps_pace:
            self.on_press()

    def on_press(self) -> None:
        exchange = self._exchange
        if self._programme.settings.answer_by == "words" or self._too_early:
            return
        if self.keeps_pace and exchange.ladder:
            exchange.ladder = exchange.ladder.mark()
        elif exchange.scanning:
            self._climb(yes=True)
        else:
            self._on_yes_or_no(YES)

    def on_answer(self, verdict: Verdict) -> None:
        if self._exchange.scanning:
            if not self.keeps_pace:
                self.on_press()
        elif verdict.answer in (YES, NO):
            self._on_yes_or_no(verdict.answer)
        elif verdict.answer:
            self._talk.fluent.add(self._exchange.question.player)
            self._accept(verdict)

    def on_correction(self, verdict: Verdict) -> None:
        if verdict.answer != self._exchange.held:
            self._accept(verdict)

    def on_unsure(self, verdict: Verdict) -> None:
        exchange, is_answer = self._exchange, verdict.meaning == "answer"
        if exchange.scanning or (exchange.held and verdict.answer == exchange.held):
            return
        if is_answer and exchange.secret:
            self._floor.acknowledge(fact("secret-unclear"))
            self._missed(ask=True)
        elif exchange.checking and exchange.checking.answer == verdict.answer:  # heard twice over
            self._on_yes_or_no(YES)
        elif is_answer and verdict.answer not in (*exchange.question.choices, *exchange.question.unlisted):
            if not exchange.held:
                self.on_miss()
        elif is_answer and exchange.question.style is Style.ECHO:
            self._accept(verdict)
        else:
            exchange.checking, exchange.held = verdict, None
            self._fire("ask", "")

    def on_miss(self, *_: object) -> None:
        if self._exchange.question.style in (Style.ECHO, Style.RIDDLE) and not self._exchange.confirming:
            self._take(PASS)
        elif not self._exchange.scanning:
            self._missed(ask=False)

    def on_several(self, *_: object) -> None:
        self._floor.remark(fact("just-one"))
        self._talk.ask_again()

    def on_chatter(self, *_: object) -> None:
        self._exchange.overheard = True
        if not self._exchange.scanning and not self._exchange.moves_on:  # a radio must not hold those up
            self._floor.start_timer(self._exchange.patience)

    def on_command(self, verdict: Verdict) -> None:
        exchange = self._exchange if self._talk.state != "narrating" else None
        then = self._commands.run(verdict, exchange)
        if then == "pause":
            self._fire("pause")
        elif exchange is None or then == "proceed":
            self._talk.proceed(interrupted=exchange.question if exchange else None)
        else:
            exchange.checking = exchange.held = None
            self._fire("ask", "" if then == "repeat" else "again")

    def on_silence(self) -> None:
        exchange = self._exchange
        exchange.silences += 1
        self._silences += 1
        if exchange.scanning:
            self._climb(yes=False)
        elif self._programme.settings.doze_off and self._silences >= DOZING:
            self._fire("sleep")
        elif exchange.moves_on:
            self._programme.pick(exchange.question)
            self._talk.proceed()
        elif exchange.silences == 1:
            self._talk.ask_again()
        elif exchange.silences == 2 and exchange.overheard and not exchange.ladder:
            self._make_easier()
        elif exchange.silences == 2:
            self._floor.remark(advice(exchange, self._programme))
            self._talk.ask_again()
        else:
            self._floor.remark(fact("nap"))
            self._fire("sleep")

    def reveal(self) -> None:
        assert self._exchange.held is not None
        self._take(self._exchange.held)

    @property
    def _too_early(self) -> bool:
        """A yes cannot be about an offer that has not been made yet."""
        return self._exchange.confirming and self._floor.before_question

    def _trails_last_answer(self, verdict: Verdict) -> bool:
        """A word said twice is one answer, and a hider's late second bowl must not be said back as a move."""
        if self._talk.state != "speaking":
            return False
        if self._last_was_secret and not self._exchange.secret:
            return self._floor.before_question
        return self._floor.just_replying and verdict.answer == self._last_answer

    def _on_yes_or_no(self, answer: str) -> None:
        exchange = self._exchange
        if self._too_early:
            return
        checked, exchange.checking = exchange.checking, None
        if checked and answer == YES:
            accepted = replace(checked, outcome="accepted")
            if checked.meaning == "answer":
                self._accept(accepted)
            else:
                self._fire(_trigger(accepted), accepted)
        elif checked:
            self._floor.acknowledge(fact("sorry"))
            self._missed(ask=True)
        elif exchange.ladder:
            self._climb(answer == YES)
        elif exchange.yes_or_no:
            self._accept(Verdict("accepted", "answer", answer))
        else:  # a player who had been answering in words would like the options again
            self._talk.fluent.discard(exchange.question.player)
            exchange.start_ladder()
            if len(exchange.question.choices) == 1:
                self._climb(answer == YES)
            else:
                self._fire("ask", None)

    def _accept(self, verdict: Verdict) -> None:
        assert verdict.answer is not None
        question, match = self._exchange.question, self._programme.playing
        answers = (verdict.answer, *verdict.more)
        self._last_answer, self._last_was_secret = verdict.answer, self._exchange.secret
        if match and match.last and verdict.answer in match.second_thoughts():
            self._talk.exchange = Exchange(match.last.question, self._programme)
            self._commands.take_back()
            self._accept(verdict)
        elif barred := [answer for answer in answers if answer in question.barred]:
            self._floor.remark(question.barred[barred[0]])
            self._talk.ask_again()
        elif question.reveals:
            self._fire("hold", verdict.answer)
        else:
            self._floor.acknowledge(self._exchange.opener(verdict.answer))
            self._take(",".join(answers), verdict.follow_up)

    def _take(self, answer: str, follow_up: str | None = None) -> None:
        menu = self._programme.menu
        self._programme.take(answer)
        question = self._programme.playing.question if self._programme.playing else None
        if follow_up and question and question.style is Style.GUESS and follow_up in question.choices:
            self._talk.exchange = Exchange(question, self._programme)
            self._fire("hold", follow_up)
        else:
            self._talk.proceed("again" if menu and isinstance(menu.outcome, Match) else "")

    def _missed(self, ask: bool) -> None:
        exchange = self._exchange
        exchange.misses += 1
        exchange.overheard = True
        if exchange.misses == MISSES and not exchange.ladder:
            self._make_easier()
        elif ask:
            self._talk.ask_again()
        elif exchange.misses == 1 and exchange.patience < NO_LIMIT and not exchange.moves_on:
            self._floor.start_timer(RETRY_SECONDS)
        else:
            self.on_chatter()

    def _make_easier(self) -> None:
        exchange = self._exchange
        exchange.checking, exchange.silences = None, 0
        exchange.start_ladder()
        self._floor.remark(fact("easier" if exchange.ladder else "help-yes"))
        self._fire("ask", None if exchange.ladder else "again")

    def _climb(self, yes: bool) -> None:
        exchange, before = self._exchange, self._exchange.ladder
        assert before is not None
        step = before.reply(yes or exchange.question.style is Style.ECHO)
        if step == PASS:
            return self._take(PASS)
        if isinstance(step, str):
            first, *more = step.split(",") if exchange.secret else (step,)
            return self._accept(Verdict("accepted", "answer", first, tuple(more)))
        exchange.ladder, exchange.silences = step, 0
        if exchange.scanning and step.rounds >= SCAN_ROUNDS:
            self._floor.remark(fact("paused-switch"))
            return self._fire("pause")
        if step.rounds > before.rounds:
            self._floor.remark(fact("once-more" if len(exchange.question.choices) > 1 else "no-hurry"))
        return self._fire("ask", None)


def _trigger(verdict: Verdict) -> str:
    if verdict.outcome == "unsure":
        return "unsure"
    if verdict.meaning in ("answer", "command") and verdict.outcome == "ignored":
        return "chatter"
    return "stop" if (verdict.meaning, verdict.answer) == ("command", "stop") else verdict.meaning
