"""Weighs the recogniser's ranked transcripts into one verdict: accepted, unsure or ignored.

Each transcript is read by the matcher and votes, with its share of the likelihood, for what it means.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_games.hearing.recogniser import Transcript
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.language import Language
from voice_games.language.matcher import ANY_SOUND, CHATTER, MISS, Matcher, Reading

_TEMPERATURE = 2.0  # the model is far surer of itself than it should be
_SECOND_SAY = 0.6  # the second opinion knows the speaker better
_NOTHING_SAID = -4.0  # Silero heard a voice, so an empty transcript is unlikely

# The shares that are needed. A lone word competes with hundreds of decoys, so a small share says much.
_WORD = {"free": 0.03, "normal": 0.05, "costly": 0.06}
_IN_NOISE = 0.75  # noise spreads the likelihood over more decoys
_LEAD = 2.0  # times the share of the nearest rival
_PHRASE, _TWO_WORDS, _ONE_WORD_COMMAND, _STOP, _WAKE = 0.35, 0.55, 0.6, 0.3, 0.7
_STRICTER = 0.15  # added for all but plain answers and "stop", where a radio or passengers may be talking
_ASK_WORD, _ASK_SENTENCE, _ASK_COMMAND = 0.01, 0.12, 0.2
_MOST = 0.6  # a clear majority
_PROMISE, _CERTAIN, _CERTAIN_IN_TALK = 0.05, 0.7, 0.9  # between these, a second opinion is taken
_OFF_LIST = 6.0  # a thing that is not on offer may be this much likelier, and still be no rival
_RAMBLING = 5  # strange words

_SHORT = 2  # words
_TALK = 2  # strange words
_CLEAR_VOICE = 0.45  # Silero's probability; below it the sound may be a cough or a dish


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    complete: bool = False  # plainly a whole reply: there is no need to wait for more
    unfinished: bool = False  # plainly half of one
    talk: bool = False  # too strange to be the start of a plain reply
    doubtful: bool = False  # a second opinion could change the verdict


@dataclass
class _Tally:
    """The votes for one answer or command."""

    readings: dict[Reading, float]
    plain: float = 0.0  # nothing else was said
    ending: float = 0.0  # it ends a sentence with other words in it
    doubtful: float = 0.0  # it ends a jumble of answers or a long ramble, or stands in mid-sentence

    @property
    def total(self) -> float:
        return self.plain + self.ending + self.doubtful

    @property
    def support(self) -> float:
        """Doubtful votes can tip the balance, and never suffice alone."""
        return self.plain + self.ending + self.doubtful / 5


class Judge:
    def __init__(self, expectation: Expectation, language: Language | None = None) -> None:
        self._expectation = expectation
        self._matcher = Matcher(replace(expectation, any_sound=False), language)

    def is_talk(self, text: str) -> bool:
        """Whether these first words are already too strange to be the start of a plain reply."""
        return self._matcher.read(text).strangers >= _TALK

    def weigh(self, opinions: Sequence[Sequence[Transcript]], voice: float, noisy: bool) -> Judgement:
        """One opinion or two. `voice` is how sure Silero was that somebody spoke."""
        reconsidered = len(opinions) > 1
        says = (1 - _SECOND_SAY, _SECOND_SAY) if reconsidered else (1.0,)
        votes = [
            (reading, share * say)
            for opinion, say in zip(opinions, says, strict=True)
            for reading, share in self._votes(opinion)
        ]
        votes.sort(key=lambda vote: -vote[1])
        judgement = self._reply(votes, voice, noisy, reconsidered) or self._no_reply(votes, voice)
        if self._expectation.any_sound and judgement.verdict.outcome != "accepted":
            return Judgement(ANY_SOUND, complete=True) if voice >= _CLEAR_VOICE else Judgement(CHATTER)
        talk = bool(votes) and votes[0][0].strangers >= _TALK
        return replace(judgement, talk=talk, doubtful=not reconsidered and _in_doubt(votes, talk))

    def _votes(self, transcripts: Sequence[Transcript]) -> list[tuple[Reading, float]]:
        scored = sorted(
            ((t.score + (0 if t.text else _NOTHING_SAID), t.text) for t in transcripts), reverse=True
        )
        weights = [math.exp((score - scored[0][0]) / _TEMPERATURE) for score, _ in scored]
        total = sum(weights)
        return [(self._matcher.read(text), w / total) for (_, text), w in zip(scored, weights, strict=True)]

    def _reply(
        self, votes: list[tuple[Reading, float]], voice: float, noisy: bool, reconsidered: bool
    ) -> Judgement | None:
        tallies = _tally(votes)
        # There are so many commands that one of them resembles any mumble.
        likely = [
            key for key, tally in tallies.items() if key.meaning == "answer" or tally.total >= _ASK_COMMAND
        ]
        if not likely:
            return None
        reply = max(likely, key=lambda key: _standing(key, tallies[key]))
        tally = tallies.pop(reply)
        # "Not the fish" and "ball or fish" are rivals too.
        withheld = sum(share for r, share in votes if r.names and not r.strangers and not r.verdict.answer)
        if withheld > tally.total or (voice < _CLEAR_VOICE and tally.plain < _ASK_SENTENCE):
            return None
        rival = max([withheld, _other_thing(votes) / _OFF_LIST, *map(_standing, tallies, tallies.values())])
        short = votes[0][0].length <= _SHORT
        if reply.meaning == "command":
            sure = self._command_is_sure(reply, tally)
        else:
            sure = self._answer_is_sure(tally, short, noisy) and tally.total >= _LEAD * rival
        verdict, whole = _with_details(reply, tally)
        unfinished = sum(n for r, n in tally.readings.items() if r.unfinished) > _MOST * tally.total
        if sure and whole and (voice >= _CLEAR_VOICE or tally.plain >= _MOST):
            opening = sum(n for r, n in tally.readings.items() if r.opening) > _MOST * tally.total
            plain = tally.plain >= (_PHRASE if short else _MOST)
            urgent = reconsidered and short and reply.answer == "stop"  # the host talks on meanwhile
            return Judgement(verdict, (plain or urgent) and not (unfinished or opening), unfinished)
        if self._expectation.answers and tally.total >= (_ASK_WORD if short else _ASK_SENTENCE):
            return Judgement(replace(verdict, outcome="unsure"), unfinished=unfinished)
        return None

    def _answer_is_sure(self, tally: _Tally, short: bool, noisy: bool) -> bool:
        word = _WORD[self._expectation.stakes] * (_IN_NOISE if noisy else 1)
        # "Salad" can pass for "say one": an answer that leans on a strange word is part of another word.
        if short and tally.plain >= max(word, tally.ending):
            return True
        needed = (_TWO_WORDS if short else _PHRASE) + _STRICTER * self._expectation.strict
        return tally.plain >= _PHRASE or tally.support >= needed

    def _command_is_sure(self, reply: Verdict, tally: _Tally) -> bool:
        if reply.answer == "stop":
            return tally.total >= _STOP
        one_word = max(tally.readings, key=tally.readings.__getitem__).length == 1
        needed = _WAKE if reply.answer == "wake" else _ONE_WORD_COMMAND if one_word else _PHRASE
        return tally.support >= needed + _STRICTER * self._expectation.strict

    def _no_reply(self, votes: list[tuple[Reading, float]], voice: float) -> Judgement:
        if not votes or voice < _CLEAR_VOICE or not self._expectation.answers:
            return Judgement(CHATTER)
        shares: dict[Verdict, float] = defaultdict(float)
        for reading, share in votes:
            verdict = reading.verdict
            if verdict.answer or verdict.meaning in ("several", "denial"):
                verdict = CHATTER if reading.strangers >= _TALK else MISS if verdict.answer else verdict
            shares[verdict] += share
        unfinished = sum(
            share for reading, share in votes if reading.unfinished and reading.strangers < _TALK
        )
        # Waiting costs less than talking over a child, so a phrase needs only a hint of more to come.
        needed = _PHRASE if votes[0][0].length <= _SHORT else _ASK_SENTENCE
        return Judgement(max(shares, key=shares.__getitem__), unfinished=unfinished >= needed)


def _tally(votes: list[tuple[Reading, float]]) -> dict[Verdict, _Tally]:
    tallies: dict[Verdict, _Tally] = {}
    for reading, share in votes:
        verdict = reading.verdict
        # In a long sentence the recogniser forces stray words into answers and denials.
        answer = verdict.answer or (reading.ends_with if reading.strangers else None)
        if answer is None:
            continue
        reply = Verdict("accepted", "command" if verdict.meaning == "command" else "answer", answer)
        tally = tallies.setdefault(reply, _Tally(defaultdict(float)))
        tally.readings[reading] += share
        if verdict.answer and not reading.strangers:
            tally.plain += share
        elif verdict.answer and reading.ends_with and reading.strangers < _RAMBLING:
            tally.ending += share
        else:
            tally.doubtful += share if reading.ends_with or verdict.meaning == "command" else share / 3
    return tallies


def _in_doubt(votes: list[tuple[Reading, float]], talk: bool) -> bool:
    """Talk is dear to hear twice, and any mumble resembles a command, so those must show some promise."""
    tallies = _tally(votes)
    promising = any(
        tally.total >= _PROMISE or (reply.meaning == "answer" and not talk)
        for reply, tally in tallies.items()
    )
    certain = any(t.plain >= _CERTAIN or t.plain + t.ending >= _CERTAIN_IN_TALK for t in tallies.values())
    return promising and not certain


def _standing(reply: Verdict, tally: _Tally) -> float:
    """Where a word could be either, an answer beats any command but "stop"."""
    return tally.total / (1 if reply.meaning == "answer" or reply.answer == "stop" else 3)


def _other_thing(votes: list[tuple[Reading, float]]) -> float:
    """The share of the likeliest thing that was not on offer: "coat", where "goat" is."""
    shares: dict[str, float] = defaultdict(float)
    for reading, share in votes:
        if reading.other_thing:
            shares[reading.other_thing] += share
    return max(shares.values(), default=0.0)


def _with_details(reply: Verdict, tally: _Tally) -> tuple[Verdict, bool]:
    """The reply with the details that most of its votes agree on, and whether those are enough to act on."""
    details: dict[Verdict, float] = defaultdict(float)
    for reading, share in tally.readings.items():
        details[reading.verdict if reading.verdict.answer else reply] += share
    verdict, share = max(details.items(), key=lambda item: item[1])
    if share >= _MOST * sum(details.values()):
        return verdict, True
    # A doubtful follow-up is simply asked for in its turn.
    return replace(verdict, follow_up=None), not any(each.more or each.subject for each in details)
