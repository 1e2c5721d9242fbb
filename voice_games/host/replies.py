"""What the host does when players answer, correct themselves, mumble, or say nothing."""

from dataclasses import replace

from voice_games.games.questions import NO, PASS, YES, Style, fact
from voice_games.host import prompts, resting, triggers, turns
from voice_games.host.commands.general import take_back
from voice_games.host.commands.table import obey
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup.side_dialogs import LEARN
from voice_games.host.states import (
    Asking,
    Asleep,
    Checking,
    Engaged,
    Holding,
    MovingOn,
    Offering,
    OpenQuestion,
    Paused,
    Scanning,
    State,
    Waiting,
)
from voice_games.settings.model import NO_LIMIT
from voice_games.understanding.expectation import Verdict

RETRY_SECONDS = 3.0  # a child who was not understood mostly tries again unasked
MISSES = 2
DOZING = 2  # silences in a row, at bedtime
SCAN_ROUNDS = 3
ASIDE = "aside"
_YES = Verdict("accepted", "answer", YES)


# Answers


def take_answer(evening: Evening, state: Asking, verdict: Verdict) -> State | None:
    question = state.open.question
    if question.cue.kind == LEARN:
        return _move(evening, question.choices[0])
    if verdict.answer not in (YES, NO):
        return _take_words(evening, state, verdict)
    if verdict.answer in (*question.choices, *question.unlisted):
        return _accept(evening, state, verdict)
    # A player who had been answering in words would like the options again.
    evening.answering.fluent.discard(question.player)
    offering = Offering(state.open, prompts.ladder(evening, question))
    return _climb(evening, offering, verdict.answer == YES) if len(question.choices) == 1 else offering


def take_offer(evening: Evening, state: Offering, verdict: Verdict) -> State | None:
    if verdict.answer not in (YES, NO):
        return _take_words(evening, state, verdict)
    # A yes cannot be about an offer that has not been made yet.
    return None if evening.speech.before_question else _climb(evening, state, verdict.answer == YES)


def settle_doubt(evening: Evening, state: Checking, verdict: Verdict) -> State | None:
    if verdict.answer not in (YES, NO):
        return _take_words(evening, state, verdict)
    if evening.speech.before_question:
        return None
    if verdict.answer == NO:
        evening.speech.acknowledge(fact("sorry"))
        return _easier_after_misses(evening, state) or prompts.again(evening, state)
    meant = replace(state.doubt, outcome="accepted")
    if meant.meaning == "answer":
        return _accept(evening, state, meant)
    return (resting.stop if triggers.is_stop(meant) else obey)(evening, state, meant)


def correct(evening: Evening, state: Holding, verdict: Verdict) -> State | None:
    return None if verdict.answer == state.answer else _accept(evening, state, verdict)


def reveal(evening: Evening, state: Holding) -> State:
    return _move(evening, state.answer)


def ask_for_one(evening: Evening, state: Engaged, _: Verdict) -> State:
    evening.speech.remark(fact("just-one"))
    return prompts.again(evening, state)


def ask_again(evening: Evening, state: Engaged, _: Verdict) -> State:
    return prompts.again(evening, state)


# Doubts and misses


def ask_back(evening: Evening, state: Waiting, verdict: Verdict) -> State | None:
    question = state.open.question
    if verdict.meaning == "command" and verdict.answer not in evening.language.lexicon.checked:
        return keep_waiting(evening, state, verdict)
    if verdict.meaning == "answer" and state.open.secret:
        evening.speech.acknowledge(fact("secret-unclear"))
        return _easier_after_misses(evening, state) or prompts.again(evening, state)
    if verdict.meaning == "answer" and verdict.answer not in (*question.choices, *question.unlisted):
        return count_miss(evening, state, verdict)
    if verdict.meaning == "answer" and question.style is Style.ECHO:
        return _accept(evening, state, verdict)
    return Checking(state.open, verdict, prompts.again(evening, state))


def doubt_again(evening: Evening, state: Checking, verdict: Verdict) -> State | None:
    """Doubt twice over is still doubt, as a radio gives it, unless the voice is plainly a player's."""
    if verdict.answer != state.doubt.answer:
        return ask_back(evening, state, verdict)
    return settle_doubt(evening, state, _YES) if verdict.near else keep_waiting(evening, state, verdict)


def doubt_correction(evening: Evening, state: Holding, verdict: Verdict) -> State | None:
    question, checked = state.open.question, evening.language.lexicon.checked
    known = checked if verdict.meaning == "command" else (*question.choices, *question.unlisted)
    if evening.scans or verdict.answer == state.answer or verdict.answer not in known:
        return None
    return Checking(state.open, verdict, prompts.again(evening, state))


def count_miss(evening: Evening, state: Waiting, verdict: Verdict) -> State | None:
    """A first miss waits for another try. A child is never left in silence twice running."""
    open = state.open
    if isinstance(state, Asking) and open.question.style in (Style.ECHO, Style.RIDDLE):
        return _move(evening, PASS)
    not_here = verdict.meaning == "miss" and verdict.subject and open.question.style is Style.GUESS
    if not_here:
        evening.speech.remark(fact("no-such-picture", thing=str(verdict.subject)))
    if easier := _easier_after_misses(evening, state):
        return easier
    if not_here:
        return prompts.again(evening, state)
    if open.misses % MISSES == 0:
        evening.speech.remark(prompts.advice(evening, state))
        return prompts.again(evening, state)
    if open.misses == 1 and prompts.patience(evening, state) < NO_LIMIT and not open.moves_on:
        evening.outbox.wait(RETRY_SECONDS)
        return None
    return keep_waiting(evening, state, verdict)


def keep_waiting(evening: Evening, state: Waiting, _: Verdict) -> State | None:
    if evening.errand and isinstance(state, Asking) and state.open.question.cue.kind == ASIDE:
        return _move(evening, PASS)  # whatever a child makes of it will do
    state.open.overheard += 1
    if not state.open.moves_on:  # a radio must not hold those up
        evening.outbox.wait(prompts.patience(evening, state))
    return None


def nudge(evening: Evening, state: Waiting) -> State:
    """After a silence: other words, then help, then sleep."""
    open = state.open
    open.silences += 1
    evening.answering.silences += 1
    if evening.settings.doze_off and evening.answering.silences >= DOZING:
        return Asleep()
    if open.moves_on:
        turns.pick(evening, open.question)
        return MovingOn()
    if open.silences > 2:
        evening.speech.remark(fact("nap"))
        return Asleep()
    can_be_easier = isinstance(prompts.again(evening, state), Asking) and not open.yes_or_no
    if open.silences == 2 and open.overheard and can_be_easier:
        return _make_easier(evening, open)
    if open.silences == 2:
        evening.speech.remark(prompts.advice(evening, state))
    return prompts.again(evening, state)


# The switch


def press_for_yes(evening: Evening, state: Waiting) -> State | None:
    if evening.answer_by == "words":  # only an empty line gets here: a button pauses
        return None
    if isinstance(state, Checking):
        return settle_doubt(evening, state, _YES)
    if isinstance(state, Offering):
        return take_offer(evening, state, _YES)
    return take_answer(evening, state, _YES)


def press_to_pick(evening: Evening, state: Scanning) -> State | None:
    if state.open.secret or evening.speech.before_question:
        _mark(evening, state)
        return None
    return _climb(evening, state, yes=True)


def take_sound(evening: Evening, state: Scanning, _: Verdict) -> State | None:
    return None if state.open.secret or evening.answer_by == "key" else press_to_pick(evening, state)


def mark_secret(evening: Evening, state: Scanning) -> None:
    if evening.answer_by == "switch":
        _mark(evening, state)


def _mark(evening: Evening, state: Scanning) -> None:
    if state.open.secret and not evening.speech.before_question:
        state.ladder = state.ladder.mark()


def scan_on(evening: Evening, state: Scanning) -> State:
    return _climb(evening, state, yes=False)


def _take_words(evening: Evening, state: Waiting, verdict: Verdict) -> State | None:
    if verdict.answer is None:
        return None
    evening.answering.fluent.add(state.open.question.player)
    return _accept(evening, state, verdict)


def _accept(evening: Evening, state: Engaged, verdict: Verdict) -> State:
    assert verdict.answer is not None
    question, answers = state.open.question, (verdict.answer, *verdict.more)
    match = None if evening.errand else evening.playing
    evening.answering.last, evening.answering.last_question = verdict.answer, question
    if match and match.last and match.last.question and verdict.answer in match.second_thoughts():
        earlier = Asking(OpenQuestion(match.last.question))
        take_back(evening)
        return _accept(evening, earlier, verdict)
    if barred := [answer for answer in answers if answer in question.barred]:
        evening.speech.remark(question.barred[barred[0]])
        return prompts.again(evening, state)
    if question.reveals:
        return Holding(state.open, verdict.answer)
    evening.speech.acknowledge(prompts.opener(question, verdict.answer))
    return _move(evening, ",".join(answers), verdict.follow_up)


def _move(evening: Evening, answer: str, follow_up: str | None = None) -> State:
    menu = None if evening.errand else evening.menu
    turns.take(evening, answer, tried=True)
    question = evening.question
    if follow_up and question and question.style is Style.GUESS and follow_up in question.choices:
        evening.save()
        return Holding(OpenQuestion(question), follow_up)
    goes_back = menu and menu.question is None and isinstance(menu.outcome, Match)
    return MovingOn("again" if goes_back else "")


def _easier_after_misses(evening: Evening, state: Waiting) -> State | None:
    state.open.misses += 1
    state.open.overheard += 1
    in_words = isinstance(prompts.again(evening, state), Asking)
    return _make_easier(evening, state.open) if state.open.misses == MISSES and in_words else None


def _make_easier(evening: Evening, open: OpenQuestion) -> State:
    open.silences = 0
    evening.speech.remark(fact("help-yes" if open.yes_or_no else "easier"))
    return Asking(open, "again") if open.yes_or_no else Offering(open, prompts.ladder(evening, open.question))


def _climb(evening: Evening, state: Offering, yes: bool) -> State:
    question = state.open.question
    step = state.ladder.reply(yes or question.style is Style.ECHO)
    if step == PASS:
        return _move(evening, PASS)
    if isinstance(step, str):
        first, *more = step.split(",") if state.open.secret else (step,)
        return _accept(evening, state, Verdict("accepted", "answer", first, tuple(more)))
    state.open.silences = 0
    if isinstance(state, Scanning) and step.rounds >= SCAN_ROUNDS:
        evening.speech.remark(fact(f"paused-{evening.answer_by}"))
        return Paused()
    if step.rounds > state.ladder.rounds:
        evening.speech.remark(fact("once-more" if len(question.choices) > 1 else "no-hurry"))
    return replace(state, ladder=step, tone=None)
