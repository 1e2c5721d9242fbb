"""What the host does when players answer, correct themselves, mumble, or say nothing."""

from dataclasses import replace

from voice_games.games.questions import NO, PASS, YES, Question, Style, fact
from voice_games.host import prompts, resting, saving, triggers, turns, undo
from voice_games.host.commands.table import obey
from voice_games.host.context import Context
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
_NO_SUCH = {Style.GUESS: "no-such-picture", Style.LIST: "no-such-item"}
_YES = Verdict("accepted", "answer", YES)


# Answers


def take_answer(ctx: Context, state: Asking, verdict: Verdict) -> State | None:
    question = state.open.question
    if question.cue.kind == LEARN:
        return _move(ctx, question.choices[0])
    if verdict.answer not in (YES, NO):
        return _take_words(ctx, state, verdict)
    if verdict.answer in (*question.choices, *question.unlisted):
        return _accept(ctx, state, verdict)
    # A player who had been answering in words would like the options again.
    ctx.answering.note_yes_or_no(question.player)
    offering = Offering(state.open, prompts.search(ctx, question))
    return _narrow(ctx, offering, verdict.answer == YES) if len(question.choices) == 1 else offering


def take_offer(ctx: Context, state: Offering, verdict: Verdict) -> State | None:
    if verdict.answer not in (YES, NO):
        return _take_words(ctx, state, verdict)
    # A yes cannot be about an offer that has not been made yet.
    return None if ctx.speech.before_question else _narrow(ctx, state, verdict.answer == YES)


def settle_doubt(ctx: Context, state: Checking, verdict: Verdict) -> State | None:
    if verdict.answer not in (YES, NO):
        return _take_words(ctx, state, verdict)
    if ctx.speech.before_question:
        return None
    if verdict.answer == NO:
        ctx.speech.acknowledge(fact("sorry"))
        return _easier_after_misses(ctx, state) or prompts.again(ctx, state)
    meant = replace(state.doubt, outcome="accepted")
    if meant.meaning == "answer":
        return _accept(ctx, state, meant)
    return (resting.stop if triggers.is_stop(meant) else obey)(ctx, state, meant)


def correct(ctx: Context, state: Holding, verdict: Verdict) -> State | None:
    return None if verdict.answer == state.answer else _accept(ctx, state, verdict)


def reveal(ctx: Context, state: Holding) -> State:
    return _move(ctx, state.answer)


def ask_for_one(ctx: Context, state: Engaged, _: Verdict) -> State:
    ctx.speech.remark(fact("just-one"))
    return prompts.again(ctx, state)


def ask_again(ctx: Context, state: Engaged, _: Verdict) -> State:
    return prompts.again(ctx, state)


# Doubts and misses


def ask_back(ctx: Context, state: Waiting, verdict: Verdict) -> State | None:
    question = state.open.question
    if verdict.meaning == "command" and verdict.answer not in ctx.language.lexicon.checked:
        return keep_waiting(ctx, state, verdict)
    if verdict.meaning == "answer" and state.open.secret:
        ctx.speech.acknowledge(fact("secret-unclear"))
        return _easier_after_misses(ctx, state) or prompts.again(ctx, state)
    if verdict.meaning == "answer" and not question.takes(verdict.answer):
        return count_miss(ctx, state, verdict)
    if verdict.meaning == "answer" and question.style is Style.ECHO:
        return _accept(ctx, state, verdict)
    return Checking(state.open, verdict, prompts.again(ctx, state))


def doubt_again(ctx: Context, state: Checking, verdict: Verdict) -> State | None:
    """A radio can give the same doubtful word twice, so a repeat counts as a yes only from a near voice."""
    if verdict.answer != state.doubt.answer:
        return ask_back(ctx, state, verdict)
    return settle_doubt(ctx, state, _YES) if verdict.near else keep_waiting(ctx, state, verdict)


def doubt_correction(ctx: Context, state: Holding, verdict: Verdict) -> State | None:
    question, checked = state.open.question, ctx.language.lexicon.checked
    known = checked if verdict.meaning == "command" else (*question.choices, *question.unlisted)
    if ctx.prefs.scans or verdict.answer == state.answer or verdict.answer not in known:
        return None
    return Checking(state.open, verdict, prompts.again(ctx, state))


def count_miss(ctx: Context, state: Waiting, verdict: Verdict) -> State | None:
    """A first miss waits for another try. A child is never left in silence twice running."""
    open = state.open
    if isinstance(state, Asking) and open.question.style in (Style.ECHO, Style.RIDDLE):
        return _move(ctx, PASS)
    not_here = verdict.meaning == "miss" and verdict.subject and open.question.style in _NO_SUCH
    if not_here:
        ctx.speech.remark(fact(_NO_SUCH[open.question.style], thing=str(verdict.subject)))
    if not_here and open.question.default == PASS:
        return _move(ctx, PASS)
    if easier := _easier_after_misses(ctx, state):
        return easier
    if not_here:
        return prompts.again(ctx, state)
    if open.misses % MISSES == 0:
        ctx.speech.remark(prompts.advice(ctx, state))
        return prompts.again(ctx, state)
    if open.misses == 1 and prompts.patience(ctx, state) < NO_LIMIT and not open.moves_on:
        ctx.outbox.wait(RETRY_SECONDS)
        return None
    return keep_waiting(ctx, state, verdict)


def keep_waiting(ctx: Context, state: Waiting, _: Verdict) -> State | None:
    state.open.overheard += 1
    if not state.open.moves_on:  # a radio must not hold up a question that silence answers
        ctx.outbox.wait(prompts.patience(ctx, state))
    return None


def nudge(ctx: Context, state: Waiting) -> State:
    """After a silence: other words, then help, then sleep."""
    open = state.open
    open.silences += 1
    listening = ctx.activity.top is ctx.activity.match() and open.question.optional  # as to a story
    if ctx.prefs.settings.doze_off and not listening and ctx.answering.count_silence() >= DOZING:
        return Asleep()
    if open.moves_on or (open.question.default == PASS and not open.misses):
        turns.pick(ctx, open.question)
        return MovingOn()
    if open.silences > 2:
        ctx.speech.remark(fact("nap"))
        return Asleep()
    can_be_easier = isinstance(prompts.again(ctx, state), Asking) and not open.yes_or_no
    if open.silences == 2 and open.overheard and can_be_easier:
        return _make_easier(ctx, open)
    if open.silences == 2:
        ctx.speech.remark(prompts.advice(ctx, state))
    return prompts.again(ctx, state)


# The switch


def press_for_yes(ctx: Context, state: Waiting) -> State | None:
    if ctx.prefs.answer_by == "words":  # only an empty line gets here: a button pauses
        return None
    if isinstance(state, Checking):
        return settle_doubt(ctx, state, _YES)
    if isinstance(state, Offering):
        return take_offer(ctx, state, _YES)
    return take_answer(ctx, state, _YES)


def press_to_pick(ctx: Context, state: Scanning) -> State | None:
    if state.open.secret or ctx.speech.before_question:
        _mark(ctx, state)
        return None
    return _narrow(ctx, state, yes=True)


def take_sound(ctx: Context, state: Scanning, _: Verdict) -> State | None:
    return None if state.open.secret or ctx.prefs.answer_by == "key" else press_to_pick(ctx, state)


def mark_secret(ctx: Context, state: Scanning) -> None:
    if ctx.prefs.answer_by == "switch":
        _mark(ctx, state)


def _mark(ctx: Context, state: Scanning) -> None:
    if state.open.secret and not ctx.speech.before_question:
        state.search = state.search.mark()


def scan_on(ctx: Context, state: Scanning) -> State:
    return _narrow(ctx, state, yes=False)


def _take_words(ctx: Context, state: Waiting, verdict: Verdict) -> State | None:
    if verdict.answer is None:
        return None
    ctx.answering.note_words(state.open.question.player)
    return _accept(ctx, state, verdict)


def _accept(ctx: Context, state: Engaged, verdict: Verdict) -> State:
    assert verdict.answer is not None
    question, answers = state.open.question, (verdict.answer, *verdict.more)
    match = None if ctx.activity.side_dialog else ctx.activity.match()
    ctx.answering.note_answer(question, verdict.answer)
    if match and match.last and match.last.question and verdict.answer in match.second_thoughts():
        earlier = Asking(OpenQuestion(match.last.question))
        undo.take_back(ctx)
        return _accept(ctx, earlier, verdict)
    if barred := [answer for answer in answers if answer in question.barred]:
        ctx.speech.remark(question.barred[barred[0]])
        return prompts.again(ctx, state)
    if question.reveals:
        return Holding(state.open, verdict.answer)
    ctx.speech.acknowledge(prompts.opener(question, verdict.answer))
    following = _move(ctx, ",".join(answers), verdict.follow_up)
    return MovingOn(None) if isinstance(state, Asking) and _is_mid_list(ctx, question) else following


def _is_mid_list(ctx: Context, asked: Question) -> bool:
    """The list is right so far, so the player goes on in peace."""
    now = ctx.activity.question
    if not (asked.recital and now and now.recital and now.recital.left) or ctx.speech.has_lines:
        return False
    return now.default == PASS or now == asked  # otherwise there is a new clue to give


def _move(ctx: Context, answer: str, follow_up: str | None = None) -> State:
    menu = None if ctx.activity.side_dialog else ctx.activity.menu
    player = ctx.activity.question.player if ctx.activity.question else None
    turns.take(ctx, answer, tried=True)
    question = ctx.activity.question
    is_their_guess = question and question.reveals and question.player == player
    if follow_up and question and is_their_guess and question.takes(follow_up):
        saving.save(ctx)
        return Holding(OpenQuestion(question), follow_up)
    goes_back = menu and menu.question is None and isinstance(menu.outcome, Match)
    return MovingOn("again" if goes_back else "")


def _easier_after_misses(ctx: Context, state: Waiting) -> State | None:
    state.open.misses += 1
    state.open.overheard += 1
    in_words = isinstance(prompts.again(ctx, state), Asking)
    return _make_easier(ctx, state.open) if state.open.misses == MISSES and in_words else None


def _make_easier(ctx: Context, open: OpenQuestion) -> State:
    open.silences = 0
    ctx.speech.remark(fact("help-yes" if open.yes_or_no else "easier"))
    return Asking(open, "again") if open.yes_or_no else Offering(open, prompts.search(ctx, open.question))


def _narrow(ctx: Context, state: Offering, yes: bool) -> State:
    question = state.open.question
    step = state.search.reply(yes or question.style is Style.ECHO)
    if step == PASS:
        return _move(ctx, PASS)
    if isinstance(step, str):
        first, *more = step.split(",") if state.open.secret else (step,)
        return _accept(ctx, state, Verdict("accepted", "answer", first, tuple(more)))
    state.open.silences = 0
    if isinstance(state, Scanning) and step.rounds >= SCAN_ROUNDS:
        ctx.speech.remark(fact(f"paused-{ctx.prefs.answer_by}"))
        return Paused()
    if step.rounds > state.search.rounds:
        ctx.speech.remark(fact("once-more" if len(question.choices) > 1 else "no-hurry"))
    return replace(state, search=step, tone=None)
