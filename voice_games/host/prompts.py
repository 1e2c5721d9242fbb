"""What the host says and listens for as it enters each state, and how long it then waits."""

from dataclasses import replace

from voice_games.games.questions import NO, PASS, YES, Fact, Question, Style, Value, fact
from voice_games.host import expectations
from voice_games.host.effects import Prepare, Quit
from voice_games.host.evening import Evening
from voice_games.host.setup.side_dialogs import LEARN
from voice_games.host.states import (
    Asking,
    Asleep,
    Checking,
    Engaged,
    Holding,
    Offering,
    OpenQuestion,
    Scanning,
    State,
    Waiting,
)
from voice_games.host.yes_no import Offer, YesNoSearch
from voice_games.settings.model import NO_LIMIT
from voice_games.understanding.expectation import Expectation
from voice_games.wording.lines import Line
from voice_games.wording.wording import Tone

CORRECTION_SECONDS = 0.8  # after the say-back, for "no, the fish!"
SLOW_CORRECTION_SECONDS = 2.5
BREATH_SECONDS = 0.5
ECHO_SECONDS = 5.0
LIGHT_SLEEP_SECONDS = 60.0
_ADVICE = {
    Style.ROLL: "help-roll",
    Style.GUESS: "help-guess",
    Style.RIDDLE: "help-guess",
    Style.ECHO: "help-echo",
}

# Choosing how to put a question


def put(evening: Evening, question: Question, tone: Tone) -> Asking | Offering:
    """A new question, in the way that its player answers."""
    open = OpenQuestion(question)
    if question.cue.kind == LEARN:
        return Asking(open)
    if evening.scans:
        return Scanning(open, ladder(evening, question), tone)
    in_words = evening.answer_by == "words" or question.player in evening.answering.fluent
    if not (in_words or open.yes_or_no):
        return Offering(open, ladder(evening, question), tone)
    return Asking(open, tone)


def again(evening: Evening, state: Engaged, tone: Tone = "again") -> Asking | Offering:
    """The same question, with no answer held or checked."""
    if isinstance(state, Holding):
        return replace(put(evening, state.open.question, tone), open=state.open)
    return replace(state.behind if isinstance(state, Checking) else state, tone=tone)


def ladder(evening: Evening, question: Question) -> YesNoSearch:
    match = evening.playing
    from_pack = match is not None and any(picture.groups for picture in match.game.pictures(match.public))
    key, groups = "offer-heading" if from_pack else "offer-group", expectations.groups_of(evening, question)
    return YesNoSearch.of(question, [Offer(fact(key, group=name), among) for name, among in groups.items()])


def advice(evening: Evening, state: Engaged) -> Fact:
    """What can be said now."""
    question = state.open.question
    if evening.scans:
        return fact(f"help-{evening.answer_by}")
    if isinstance(again(evening, state), Offering) or state.open.yes_or_no:
        return fact("help-yes")
    return fact(f"{_ADVICE.get(question.style, 'help')}-{question.cue.kind}", choices=question.choices)


def opener(question: Question, answer: str) -> Fact:
    """The first thing said to an answer. It never depends on anything hidden."""
    if question.style is Style.SECRET:
        return fact("secret-taken")
    if answer in (YES, NO) and question.style is not Style.ECHO:
        return fact("okay")
    return fact(f"echo-{question.cue.kind}", answer=answer)


# Entering a state


def ask(evening: Evening, state: Asking) -> None:
    _speak(evening, state, evening.speech.script.tell(state.open.question.cue, state.tone, "ask"))


def offer(evening: Evening, state: Offering) -> None:
    if state.tone is not None:
        evening.speech.remark(state.open.question.cue, "offered", "ask")
    _speak(evening, state, evening.speech.script.tell(state.ladder.offer.cue, section="ask"))


def check(evening: Evening, state: Checking) -> None:
    script, heard = evening.speech.script, state.doubt.answer or ""
    if state.doubt.meaning == "command":
        word = evening.language.lexicon.commands[heard][0]
    else:
        word = script.names.get(heard, heard) if expectations.is_about_players(state.open.question) else heard
    _speak(evening, state, script.tell(fact("check", word=word), section="ask"))


def say_back(evening: Evening, state: Holding) -> None:
    evening.speech.acknowledge(opener(state.open.question, state.answer))
    evening.speech.remark(fact("digging"))
    evening.speech.speak(evening.manner, expectations.during(evening, state))


def narrate(evening: Evening, _: State) -> None:
    evening.speech.speak(evening.manner, expectations.between_questions(evening))


def fall_still(evening: Evening, _: State) -> None:
    _speak_last(evening, expectations.at_rest(evening, "paused"))


def sleep(evening: Evening, state: Asleep) -> None:
    _speak_last(evening, expectations.at_rest(evening, state.occasion))
    if state.occasion == "just-stopped":
        evening.outbox.wait(LIGHT_SLEEP_SECONDS)


def lull(evening: Evening, _: State) -> None:
    listening = expectations.at_rest(evening, "asleep")
    evening.speech.speak(evening.manner, replace(listening, commands=("stop", *listening.commands)))


def go_deaf(evening: Evening, _: State) -> None:
    _speak_last(evening, Expectation())


def leave(evening: Evening, _: State) -> None:
    evening.outbox.send(Quit())


def nothing(*_: object) -> None:
    pass


def _speak(evening: Evening, state: Waiting, lines: tuple[Line, ...]) -> None:
    question, quote = state.open.question, evening.speech.script.quote
    evening.speech.speak(evening.manner, expectations.during(evening, state), *lines, *quote(fact("turn")))
    # Every way in which the reply may start. All pictures are alike, so no delay tells one.
    openers = [opener(question, answer) for answer in (*question.choices, *question.unlisted)]
    openers += [fact("echo-guess", answer=answer) for answer in question.follow_ups]
    ready = dict.fromkeys(line for each in openers for line in quote(each))
    evening.outbox.send(Prepare(tuple(ready), evening.manner))


def _speak_last(evening: Evening, expectation: Expectation) -> None:
    evening.speech.speak(evening.manner, expectation, catch_up=False)
    evening.settle_news()


# Waiting, once it has spoken


def open_floor(evening: Evening, state: Waiting) -> None:
    question = state.open.question
    if isinstance(state, Asking):
        about = {"player": None, **question.cue.about, "choices": question.choices}
        evening.speech.record("ask", about, kind=question.cue.kind)
    else:
        about = {"player": question.player, "choices": (YES, NO), "of": question.cue.kind, **_put_to(state)}
        evening.speech.record("ask", about, kind="confirm")
    evening.outbox.wait(patience(evening, state))


def wait_for_correction(evening: Evening, _: State) -> None:
    slow = evening.settings.patience == NO_LIMIT
    evening.outbox.wait(SLOW_CORRECTION_SECONDS if slow else CORRECTION_SECONDS, beat=True)


def take_breath(evening: Evening, _: State) -> None:
    evening.outbox.wait(BREATH_SECONDS, beat=True)


def patience(evening: Evening, state: Waiting) -> float:
    question, settings = state.open.question, evening.settings
    if isinstance(state, Scanning):
        return settings.scan_seconds if len(question.choices) > 1 else NO_LIMIT
    brisk = question.style is Style.ECHO and settings.patience < NO_LIMIT
    return ECHO_SECONDS if brisk else settings.patience


def _put_to(state: Offering | Checking) -> dict[str, Value | None]:
    if isinstance(state, Checking):
        return {"answer": state.doubt.answer, "check": True}
    among = state.ladder.offer.among
    return {"among": among} if len(among) > 1 else {"answer": "pass" if among[0] == PASS else among[0]}
