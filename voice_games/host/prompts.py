"""What the host says and listens for as it enters each state, and how long it then waits."""

from dataclasses import replace

from voice_games.games.questions import NO, PASS, YES, Fact, Question, Style, Value, fact
from voice_games.host import expectations, saving
from voice_games.host.context import Context
from voice_games.host.effects import Prepare, Quit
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
from voice_games.host.view import view_of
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


def put(ctx: Context, question: Question, tone: Tone | None) -> Asking | Offering:
    """A new question, in the way that its player answers."""
    open = OpenQuestion(question)
    if question.cue.kind == LEARN:
        return Asking(open)
    if ctx.prefs.scans:
        return Scanning(open, search(ctx, question), tone)
    in_words = ctx.prefs.answer_by == "words" or ctx.answering.uses_words(question.player)
    if not (in_words or open.yes_or_no):
        return Offering(open, search(ctx, question), tone)
    return Asking(open, tone)


def again(ctx: Context, state: Engaged, tone: Tone = "again") -> Asking | Offering:
    """The same question, with no answer held or checked."""
    if isinstance(state, Holding):
        return replace(put(ctx, state.open.question, tone), open=state.open)
    return replace(state.behind if isinstance(state, Checking) else state, tone=tone)


def search(ctx: Context, question: Question) -> YesNoSearch:
    view = view_of(ctx)
    key = "offer-heading" if any(picture.groups for picture in view.pictures) else "offer-group"
    groups = expectations.groups_of(view, question)
    return YesNoSearch.of(question, [Offer(fact(key, group=name), among) for name, among in groups.items()])


def advice(ctx: Context, state: Engaged) -> Fact:
    """What can be said now."""
    question = state.open.question
    if ctx.prefs.scans:
        return fact(f"help-{ctx.prefs.answer_by}")
    if isinstance(again(ctx, state), Offering) or state.open.yes_or_no:
        return fact("help-yes")
    return fact(f"{_ADVICE.get(question.style, 'help')}-{question.cue.kind}", choices=question.choices)


def opener(question: Question, answer: str) -> Fact:
    """The first thing said to an answer. It never depends on anything hidden."""
    if question.style is Style.SECRET:
        return fact("secret-taken")
    if answer in (YES, NO) and question.style is not Style.ECHO:
        return fact(f"okay-{question.cue.kind}")
    return fact(f"echo-{question.cue.kind}", answer=answer)


# Entering a state


def ask(ctx: Context, state: Asking) -> None:
    if state.tone is None:
        ctx.speech.speak(ctx.manner, expectations.during(view_of(ctx), state), catch_up=False)
    else:
        _speak(ctx, state, ctx.speech.lines(state.open.question.cue, state.tone, "ask"))


def offer(ctx: Context, state: Offering) -> None:
    if state.tone is not None:
        ctx.speech.remark(state.open.question.cue, "offered", "ask")
    _speak(ctx, state, ctx.speech.lines(state.search.offer.cue, section="ask"))


def check(ctx: Context, state: Checking) -> None:
    speech, heard = ctx.speech, state.doubt.answer or ""
    if state.doubt.meaning == "command":
        word = ctx.language.lexicon.commands[heard][0]
    else:
        word = speech.names.get(heard, heard) if expectations.is_about_players(state.open.question) else heard
    _speak(ctx, state, speech.lines(fact("check", word=word), section="ask"))


def say_back(ctx: Context, state: Holding) -> None:
    ctx.speech.acknowledge(opener(state.open.question, state.answer))
    ctx.speech.remark(fact("digging"))
    ctx.speech.speak(ctx.manner, expectations.during(view_of(ctx), state))


def narrate(ctx: Context, _: State) -> None:
    ctx.speech.speak(ctx.manner, expectations.between_questions(view_of(ctx)))


def wait_paused(ctx: Context, _: State) -> None:
    _speak_last(ctx, expectations.at_rest(view_of(ctx), "paused"))


def sleep(ctx: Context, state: Asleep) -> None:
    _speak_last(ctx, expectations.at_rest(view_of(ctx), state.occasion))
    if state.occasion == "just-stopped":
        ctx.outbox.wait(LIGHT_SLEEP_SECONDS)


def play_lullaby(ctx: Context, _: State) -> None:
    listening = expectations.at_rest(view_of(ctx), "just-stopped")
    commands = (name for name in listening.commands if name not in ("carry_on", "not_you"))
    ctx.speech.speak(ctx.manner, replace(listening, commands=("stop", *commands)))


def stop_listening(ctx: Context, _: State) -> None:
    _speak_last(ctx, Expectation())


def leave(ctx: Context, _: State) -> None:
    ctx.outbox.send(Quit())


def nothing(*_: object) -> None:
    pass


def _speak(ctx: Context, state: Waiting, lines: tuple[Line, ...]) -> None:
    question, quote = state.open.question, ctx.speech.quote
    ctx.speech.speak(ctx.manner, expectations.during(view_of(ctx), state), *lines, *quote(fact("turn")))
    # Every possible start of the reply is rendered ahead, so that no delay gives a picture away.
    unlisted = () if question.recital else question.unlisted  # a whole market's, with nothing to hide
    openers = [opener(question, answer) for answer in (*question.choices, *unlisted)]
    openers += [fact("echo-guess", answer=answer) for answer in question.follow_ups]
    ready = dict.fromkeys(line for each in openers for line in quote(each))
    ctx.outbox.send(Prepare(tuple(ready), ctx.manner))


def _speak_last(ctx: Context, expectation: Expectation) -> None:
    ctx.speech.speak(ctx.manner, expectation, catch_up=False)
    saving.save_after_speech(ctx)


# Waiting, once it has spoken


def wait_for_answer(ctx: Context, state: Waiting) -> None:
    question = state.open.question
    if isinstance(state, Asking):
        about = {"player": None, **question.cue.about, "choices": question.choices}
        ctx.speech.record("ask", about, kind=question.cue.kind)
    else:
        about = {"player": question.player, "choices": (YES, NO), "of": question.cue.kind, **_offered(state)}
        ctx.speech.record("ask", about, kind="confirm")
    ctx.outbox.wait(patience(ctx, state))


def wait_for_correction(ctx: Context, _: State) -> None:
    slow = ctx.prefs.settings.patience == NO_LIMIT
    ctx.outbox.wait(SLOW_CORRECTION_SECONDS if slow else CORRECTION_SECONDS, beat=True)


def take_breath(ctx: Context, _: State) -> None:
    ctx.outbox.wait(BREATH_SECONDS, beat=True)


def patience(ctx: Context, state: Waiting) -> float:
    question, settings = state.open.question, ctx.prefs.settings
    if isinstance(state, Scanning):
        return settings.scan_seconds if len(question.choices) > 1 else NO_LIMIT
    brisk = question.style is Style.ECHO and settings.patience < NO_LIMIT
    return ECHO_SECONDS if brisk else settings.patience


def _offered(state: Offering | Checking) -> dict[str, Value | None]:
    if isinstance(state, Checking):
        return {"answer": state.doubt.answer, "check": True}
    among = state.search.offer.among
    return {"among": among} if len(among) > 1 else {"answer": "pass" if among[0] == PASS else among[0]}
