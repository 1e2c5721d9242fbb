"""Which of the table's triggers an utterance is."""

from voice_games.games.questions import Style
from voice_games.host.context import Context
from voice_games.host.states import Scanning, State, Waiting
from voice_games.understanding.expectation import Verdict

_LEFTOVER = Verdict("ignored", "chatter")


def classify(ctx: Context, state: State, verdict: Verdict) -> tuple[str, Verdict]:
    """Note what was heard, and name the table's trigger for it."""
    over_question = isinstance(state, Waiting) and ctx.speech.under_way
    ctx.answering.note_heard(verdict)
    if over_question and verdict.meaning == "answer" and _belongs_to_last_answer(ctx, verdict):
        verdict = _LEFTOVER
    if verdict.meaning == "command" or not keeps_pace(state):
        hidden = isinstance(state, Waiting) and state.open.secret and verdict.meaning != "command"
        ctx.speech.record("heard", outcome=verdict.outcome, answer=None if hidden else verdict.answer)
    if verdict.outcome == "accepted" or verdict.meaning == "several":
        return "stop" if is_stop(verdict) else verdict.meaning, verdict
    if over_question:
        return "murmur", verdict
    if verdict.outcome == "unsure":
        return "doubt", verdict
    return "chatter" if verdict.meaning in ("answer", "command") else verdict.meaning, verdict


def keeps_pace(state: State) -> bool:
    """A secret is being picked by switch, so nothing may show when the pick came."""
    return isinstance(state, Scanning) and state.open.secret


def is_stop(verdict: Verdict) -> bool:
    return (verdict.meaning, verdict.answer) == ("command", "stop")


def _belongs_to_last_answer(ctx: Context, verdict: Verdict) -> bool:
    """A word said twice is one answer, and a hider's late second bowl must not be said back as a move."""
    question = ctx.activity.question
    if ctx.answering.last_was_secret and question and question.style is not Style.SECRET:
        return ctx.speech.before_question
    return ctx.speech.just_replying and ctx.answering.repeats_last(verdict)
