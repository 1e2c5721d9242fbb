"""Counts the vote: each transcript votes, with its share of the likelihood, for what it means."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from voice_games.hearing import thresholds as t
from voice_games.hearing.recogniser import Transcript
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import Reading

Votes = list[tuple[Reading, float]]  # the largest share first


@dataclass
class Tally:
    """The votes for one answer or command."""

    readings: dict[Reading, float] = field(default_factory=lambda: defaultdict(float))
    plain: float = 0.0  # nothing else was said
    ending: float = 0.0  # it ends a sentence with other words in it
    doubtful: float = 0.0  # it ends a jumble of answers or a long ramble, or stands in mid-sentence

    @property
    def total(self) -> float:
        return self.plain + self.ending + self.doubtful

    @property
    def support(self) -> float:
        return self.plain + self.ending + self.doubtful * t.DOUBTFUL_FACTOR

    def mostly(self, test: Callable[[Reading], bool]) -> bool:
        return (
            sum(share for reading, share in self.readings.items() if test(reading))
            > t.MAJORITY_SHARE * self.total
        )


def _ranked(votes: Votes) -> Votes:
    return sorted(votes, key=lambda vote: -vote[1])


def cast(opinions: Sequence[Sequence[Transcript]], read: Callable[[str], Reading]) -> Votes:
    """An opinion is the transcripts of one pass of the recogniser. There are one or two."""
    parts = (1 - t.SECOND_PASS_SHARE, t.SECOND_PASS_SHARE) if len(opinions) > 1 else (1.0,)
    votes = []
    for opinion, part in zip(opinions, parts, strict=True):
        scores = [each.score + (0 if each.text else t.EMPTY_SCORE) for each in opinion]
        weights = [math.exp((score - max(scores)) / t.TEMPERATURE) for score in scores]
        votes += [(read(one.text), part * w / sum(weights)) for one, w in zip(opinion, weights, strict=True)]
    return _ranked(votes)


def sharpened(votes: Votes, otherwise: str) -> Votes:
    """The votes, with most of the sentences' share given to the likeliest of them.

    Most mishearings of a game's own sentence fit no pattern, and would together outvote what was said.
    """
    weights = {
        at: share**t.MOVE_POWER * (t.NO_MOVE_FACTOR if reading.verdict.answer == otherwise else 1)
        for at, (reading, share) in enumerate(votes)
        if reading.verdict.meaning == "answer" and reading.length > t.SHORT_WORDS
    }
    scale = sum(votes[at][1] for at in weights) / (sum(weights.values()) or 1)
    return _ranked(
        [(r, weights[at] * scale if at in weights else share) for at, (r, share) in enumerate(votes)]
    )


def tallied(votes: Votes) -> dict[Verdict, Tally]:
    tallies: dict[Verdict, Tally] = {}
    for reading, share in votes:
        verdict = reading.verdict
        # In a long sentence the recogniser forces stray words into answers and denials.
        answer = verdict.answer or (reading.ends_with if reading.strangers else None)
        if answer is None:
            continue
        reply = Verdict("accepted", "command" if verdict.meaning == "command" else "answer", answer)
        tally = tallies.setdefault(reply, Tally())
        tally.readings[reading] += share
        if verdict.answer and not reading.strangers:
            tally.plain += share
        elif verdict.answer and reading.ends_with and reading.strangers < t.RAMBLE_WORDS:
            tally.ending += share
        elif reading.ends_with or verdict.meaning == "command":
            tally.doubtful += share
        else:
            tally.doubtful += share * t.MID_SENTENCE_FACTOR
    return tallies
