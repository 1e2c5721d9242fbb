"""Which of the table's triggers an utterance is."""

from voice_games.games.questions import Style
from voice_games.host.evening import Evening
from voice_games.host.states import Scanning, State, Waiting
from voice_games.understanding.expectation import Verdict

_LEFTOVER = Verdict("ignored", "chatter")


def classify(evening: Evening, state: State, verdict: Verdict) -> tuple[str, Verdict]:
    """Note what was heard, and name the table's trigger for it."""
    over_question = isinstance(state, Waiting) and evening.speech.under_way
    if verdict.meaning != "chatter":
        evening.answering.silences = 0
    if (verdict.outcome, verdict.meaning) == ("accepted", "command"):
        evening.answering.last = None  # the same answer after this is a new one
    if over_question and verdict.meaning == "answer" and _trails_last_answer(evening, verdict):
        verdict = _LEFTOVER
    if verdict.meaning == "command" or not keeps_pace(state):
        hidden = isinstance(state, Waiting) and state.open.secret and verdict.meaning != "command"
        evening.speech.record("heard", outcome=verdict.outcome, answer=None if hidden else verdict.answer)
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


def _trails_last_answer(evening: Evening, verdict: Verdict) -> bool:
    """A word said twice is one answer, and a hider's late second bowl must not be said back as a move."""
    last, now = evening.answering.last_question, evening.question
    if last and now and last.style is Style.SECRET is not now.style:
        return evening.speech.before_question
    return evening.speech.just_replying and verdict.answer == evening.answering.last
