"""Judges a list that is said from memory. The next things are expected, and a wrong one must be plain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

from voice_games.hearing.judge import Judgement
from voice_games.hearing.votes import Votes
from voice_games.understanding.expectation import Expectation, Reading, Verdict
from voice_games.understanding.lists import UNHEARD
from voice_games.understanding.matcher import CHATTER, MISS

LONGER_FACTOR = 3  # times the usual limit on an utterance, for twelve things at a child's pace
NEW_THING_FRAMES = 120  # after the last thing, a new one may follow within this
_RIGHT_SHARE = 0.03  # small, as the doubts about each word of a list multiply
# So much must agree on one wrong thing. It brings a clue at first, and after the clue it costs a slip.
_WRONG_SHARE, _SLIP_SHARE = 0.5, 0.8
_NEW_SHARE = 0.6  # with less, the new thing is simply asked for
_MORE_SHARE = 0.5  # must hear that something more was said, or is to come
_STRAY_WORDS = 2  # more than this beyond the things themselves, and it is talk


def weigh(usual: Judgement, votes: Votes, asked: Expectation, near: bool) -> Judgement:
    """`usual` is the judgement that any other question would get."""
    left = asked.left
    if usual.verdict.meaning == "command" and usual.verdict.outcome == "accepted":
        return usual
    lists = [(reading, share) for reading, share in votes if _is_list(reading)]
    reached = next(
        count
        for count in range(len(left), -1, -1)
        if not count
        or sum(share for reading, share in lists if _right(reading, left) >= count) >= _RIGHT_SHARE
    )
    lists = [(reading, share) for reading, share in lists if _right(reading, left) >= reached]
    total = sum(share for _, share in lists) if reached else 1.0
    following: dict[str | None, float] = defaultdict(float)
    for reading, share in lists:
        following[(*_said(reading), reading.verdict.follow_up)[reached]] += share / total
    more = sum(share for thing, share in following.items() if thing) >= _MORE_SHARE
    thing, share = max(following.items(), key=lambda item: item[1], default=(None, 0.0))
    said, follow_up, waits = list(left[:reached]), None, more
    if reached == len(left):
        follow_up = thing if share >= _NEW_SHARE else None
        waits = sum(share for reading, share in lists if reading.unfinished) >= _MORE_SHARE * total
    elif thing and near and share >= (_SLIP_SHARE if asked.stakes == "costly" else _WRONG_SHARE):
        said.append(thing)
    elif more and reached:
        said.append(UNHEARD)
    if said:
        verdict = Verdict("accepted", "answer", said[0], tuple(said[1:]), follow_up)
        return Judgement(verdict, unfinished=waits, doubtful=more and not follow_up)
    if near and (more or usual.verdict.meaning in ("answer", "several", "miss")):
        return Judgement(MISS, unfinished=True, doubtful=True)
    return replace(usual, verdict=CHATTER, complete=False) if usual.verdict.meaning == "answer" else usual


def awaits_new_thing(verdict: Verdict, asked: Expectation) -> bool:
    return (verdict.answer, *verdict.more) == asked.left and not verdict.follow_up


def _is_list(reading: Reading) -> bool:
    accepted = (reading.verdict.outcome, reading.verdict.meaning) == ("accepted", "answer")
    return accepted and reading.strangers < _STRAY_WORDS + len(_said(reading))


def _said(reading: Reading) -> list[str]:
    return [reading.verdict.answer or "", *reading.verdict.more]


def _right(reading: Reading, left: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(eq, _said(reading), left))))
