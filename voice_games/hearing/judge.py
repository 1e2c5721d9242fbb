"""Weighs the recogniser's ranked transcripts into one verdict: accepted, unsure or ignored."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_games.hearing.recogniser import Transcript
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.matcher import ANY_SOUND, CHATTER, MISS, Matcher, Reading

TEMPERATURE = 2.0


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    complete: bool = False  # plainly the whole reply: there is no need to wait for more
    unfinished: bool = False


class Judge:
    def __init__(self, expectation: Expectation) -> None:
        self._expectation = expectation
        self._matcher = Matcher(replace(expectation, any_sound=False))

    def is_chatter(self, text: str) -> bool:
        return self._matcher.read(text).strangers >= 2

    def weigh(self, transcripts: Sequence[Transcript]) -> Judgement:
        judgement = self._weigh(transcripts)
        if self._expectation.any_sound and judgement.verdict.outcome != "accepted":
            return Judgement(ANY_SOUND)
        return judgement

    def _weigh(self, transcripts: Sequence[Transcript]) -> Judgement:
        if not transcripts:
            return Judgement(CHATTER)
        top = max(each.score for each in transcripts)
        weights = [math.exp((each.score - top) / TEMPERATURE) for each in transcripts]
        readings = [self._matcher.read(each.text) for each in transcripts]
        shares: dict[tuple[str, str], float] = defaultdict(float)
        best: dict[tuple[str, str], Reading] = {}
        for reading, weight in zip(readings, weights, strict=True):
            if reading.verdict.answer is not None:
                key: tuple[str, str] = (reading.verdict.meaning, reading.verdict.answer)
                shares[key] += weight / sum(weights)
                best.setdefault(key, reading)
        if shares:
            key = max(shares, key=shares.__getitem__)
            reading, share = best[key], shares[key]
            accept, ask = (
                (0.7, 0.4) if key[0] == "command" else (0.8, 0.5) if reading.strangers else (0.5, 0.2)
            )
            if share >= accept:
                complete = not reading.strangers and not reading.unfinished
                return Judgement(reading.verdict, complete, reading.unfinished)
            if share >= ask and self._expectation.answers:
                return Judgement(replace(reading.verdict, outcome="unsure"), False, reading.unfinished)
        first = readings[0]
        if first.verdict.outcome == "accepted":
            return Judgement(MISS if self._expectation.answers and not first.strangers else CHATTER)
        return Judgement(first.verdict, False, first.unfinished)
