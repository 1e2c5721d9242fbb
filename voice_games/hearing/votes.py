"""Counts the vote: each transcript votes, with its share of the likelihood, for what it means."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from voice_games.hearing import thresholds as t
from voice_games.hearing.examples import Likeness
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
        return self.plain + self.ending + self.doubtful * t.DOUBTFUL

    def mostly(self, test: Callable[[Reading], bool]) -> bool:
        return sum(share for reading, share in self.readings.items() if test(reading)) > t.MOST * self.total


def cast(opinions: Sequence[Sequence[Transcript]], read: Callable[[str], Reading]) -> Votes:
    """One opinion or two."""
    says = (1 - t.SECOND_SAY, t.SECOND_SAY) if len(opinions) > 1 else (1.0,)
    votes = []
    for opinion, say in zip(opinions, says, strict=True):
        scores = [each.score + (0 if each.text else t.NOTHING_SAID) for each in opinion]
        weights = [math.exp((score - max(scores)) / t.TEMPERATURE) for score in scores]
        votes += [(read(each.text), say * w / sum(weights)) for each, w in zip(opinion, weights, strict=True)]
    return sorted(votes, key=lambda vote: -vote[1])


def with_nearest(votes: Votes, nearest: Votes, say: float) -> Votes:
    """With a small say for what the word was nearest to, among the answers alone."""
    named = [(reading, share) for reading, share in nearest if reading.verdict.answer and reading.length == 1]
    total = max(sum(share for _, share in named), t.NEAREST_LEAST)
    return sorted(votes + [(reading, say * share / total) for reading, share in named], key=lambda v: -v[1])


def with_examples(votes: Votes, likenesses: Mapping[str, Likeness]) -> Votes:
    """The votes again, each weighted by how like the player's examples of its answer the sound was."""
    unlisted = [
        (
            Reading(Verdict("accepted", "answer", answer), length=1, names=True, ends_with=answer),
            t.UNHEARD_OWN / len(likenesses) if likeness.own else t.UNHEARD,
        )
        for answer, likeness in likenesses.items()
        if likeness.evidence > 0
    ]
    weighted = []
    for reading, share in votes + unlisted:
        verdict = reading.verdict
        likeness = likenesses.get(verdict.answer or "") if verdict.meaning == "answer" else None
        alone = reading.length <= t.SHORT  # an example says nothing about a phrase
        weighted.append((reading, share * math.exp(likeness.evidence) if likeness and alone else share))
    total = sum(share for _, share in weighted)
    return sorted(((reading, share / total) for reading, share in weighted), key=lambda vote: -vote[1])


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
        elif verdict.answer and reading.ends_with and reading.strangers < t.RAMBLING:
            tally.ending += share
        elif reading.ends_with or verdict.meaning == "command":
            tally.doubtful += share
        else:
            tally.doubtful += share * t.MID_SENTENCE
    return tallies
