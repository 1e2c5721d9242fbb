"""Weighs the vote into one verdict: accepted, unsure or ignored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from voice_games.hearing import thresholds as t
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.examples import Likeness
from voice_games.hearing.recogniser import Transcript
from voice_games.hearing.votes import Tally, Votes, cast, sharpened, tallied, with_examples, with_nearest
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import ANY_SOUND, CHATTER, MISS, Matcher, Reading


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    complete: bool = False  # plainly a whole reply: there is no need to wait for more
    unfinished: bool = False  # plainly half of one
    talk: bool = False  # it has too many unexpected words to be the start of a reply
    doubtful: bool = False  # a second opinion could change the verdict
    obscure: bool = False  # a word in poor sound, which is worth decoding against the answers alone
    recognised: str | None = None  # what the recogniser made out, where any sound would have done


class Judge:
    def __init__(self, expectation: Expectation, language: Language) -> None:
        self._expectation = expectation
        self._checked = language.lexicon.checked
        self._matcher = Matcher(replace(expectation, any_sound=False), language)

    def read(self, text: str) -> Reading:
        return self._matcher.read(text)

    def is_talk(self, text: str) -> bool:
        """Whether these first words are already too unexpected to be the start of a reply."""
        return self._matcher.read(text).strangers >= t.TALK_WORDS

    def weigh(
        self,
        opinions: Sequence[Sequence[Transcript]],
        conditions: Conditions,
        likenesses: Mapping[str, Likeness] | None = None,
        nearest: Sequence[Transcript] = (),
    ) -> Judgement:
        reconsidered = len(opinions) > 1
        votes = cast(opinions, self._matcher.read)
        if (phrasing := self._expectation.phrasing) and phrasing.otherwise:
            votes = sharpened(votes, phrasing.otherwise)
        # The recogniser hears no word at all in a voice that a room or a telephone has smeared.
        smeared = any(opinion and not opinion[0].text for opinion in opinions)
        conditions = replace(conditions, smeared=smeared)
        if nearest:
            part = t.NEAREST_FACTOR * t.WORD_SHARE[self._expectation.stakes]
            votes = with_nearest(votes, cast([nearest], self._matcher.read), part)
        if likenesses:
            votes = with_examples(votes, likenesses)
        judgement = self._reply(votes, conditions, reconsidered) or self._no_reply(votes, conditions)
        if self._expectation.any_sound:
            return self._as_any_sound(judgement, conditions)
        talk = bool(votes) and votes[0][0].strangers >= t.TALK_WORDS
        unsettled = judgement.verdict.outcome != "accepted" and not talk and bool(self._expectation.answers)
        short = bool(votes) and votes[0][0].length <= t.SHORT_WORDS
        vague = short and (smeared or votes[0][1] < t.VAGUE_SHARE)
        return replace(
            judgement,
            talk=talk,
            doubtful=not reconsidered and _in_doubt(votes, talk),
            obscure=unsettled and vague and conditions.poor and conditions.is_attempt,
        )

    def _as_any_sound(self, judgement: Judgement, conditions: Conditions) -> Judgement:
        """Any voice counts: it acts as a switch, or a player is teaching their own sound for a word."""
        verdict, teaching = judgement.verdict, self._expectation.teaches is not None
        recognised = verdict.answer if verdict.outcome == "accepted" else None
        if recognised and (not teaching or (verdict.meaning, recognised) == ("command", "stop")):
            return judgement
        if conditions.voice < t.CLEAR_PROBABILITY and not recognised:
            return Judgement(CHATTER)
        return Judgement(ANY_SOUND, complete=not teaching, recognised=recognised)

    def _reply(self, votes: Votes, conditions: Conditions, reconsidered: bool) -> Judgement | None:
        tallies = tallied(votes)
        likely = [key for key, tally in tallies.items() if tally.total >= _least_share(key, conditions)]
        if not likely:
            return None
        reply = max(likely, key=lambda key: _ranked_share(key, tallies[key]))
        tally = tallies.pop(reply)
        # "Not the fish" and "ball or fish" are rivals too.
        withheld = sum(share for r, share in votes if r.names and not r.strangers and not r.verdict.answer)
        clear = conditions.voice >= t.CLEAR_PROBABILITY
        if withheld > tally.support or (not clear and tally.plain < t.ASK_UNCLEAR_SHARE):
            return None
        off_list = _other_thing(votes) / t.OFF_LIST_FACTOR
        rival = max([withheld, off_list, *map(_ranked_share, tallies, tallies.values())])
        short = votes[0][0].length <= t.SHORT_WORDS
        if reply.meaning == "command":
            sure = self._command_is_sure(reply, tally, conditions)
        else:
            sure = self._answer_is_sure(tally, short, conditions) and tally.total >= t.LEAD_FACTOR * rival
        verdict, whole = _with_details(reply, tally)
        unfinished = tally.mostly(lambda reading: reading.unfinished)
        if sure and whole and (clear or tally.plain >= t.UNCLEAR_SHARE):
            opening = tally.mostly(lambda reading: reading.opening)
            plain = tally.plain >= (t.WHOLE_WORD_SHARE if short else t.WHOLE_SENTENCE_SHARE)
            urgent = reconsidered and short and reply.answer == "stop"  # the host is still talking
            return Judgement(verdict, (plain or urgent) and not (unfinished or opening), unfinished)
        if self._worth_asking(reply, tally, short, conditions):
            return Judgement(replace(verdict, outcome="unsure"), unfinished=unfinished)
        return None

    def _answer_is_sure(self, tally: Tally, short: bool, conditions: Conditions) -> bool:
        if not conditions.near:
            return tally.plain >= t.ASIDE_SHARE
        word = t.WORD_SHARE[self._expectation.stakes] * (t.SMEARED_FACTOR if conditions.smeared else 1)
        # "Salad" can pass for "say one": an answer heard mostly after a stray word is part of a longer one.
        if short and tally.plain >= max(word, tally.ending):
            return True
        needed = t.TWO_WORD_SHARE if short else t.SENTENCE_SHARE
        needed += t.STRICT_SHARE * self._expectation.strict
        return tally.plain >= t.PLAIN_SHARE or tally.support >= needed

    def _command_is_sure(self, reply: Verdict, tally: Tally, conditions: Conditions) -> bool:
        if reply.answer == "stop":
            muffled = conditions.poor and conditions.near and tally.plain >= t.MUFFLED_STOP_SHARE
            return muffled or tally.total >= t.STOP_SHARE
        one_word = max(tally.readings, key=tally.readings.__getitem__).length == 1
        needed = t.WORD_COMMAND_SHARE if one_word else t.PHRASE_COMMAND_SHARE
        needed = t.WAKE_SHARE if reply.answer == "wake" else needed
        return tally.support >= needed + t.STRICT_SHARE * (self._expectation.strict or not conditions.near)

    def _worth_asking(self, reply: Verdict, tally: Tally, short: bool, conditions: Conditions) -> bool:
        if not self._expectation.answers or (
            reply.meaning == "command" and reply.answer not in self._checked
        ):
            return False
        if conditions.smeared and not conditions.surely_near:
            return False
        if not conditions.near:
            return tally.plain >= t.ASK_ASIDE_SHARE
        if tally.mostly(lambda reading: reading.length > t.LONG_WORDS):
            return False
        return tally.total >= (t.ASK_WORD_SHARE if short else t.ASK_SENTENCE_SHARE)

    def _no_reply(self, votes: Votes, conditions: Conditions) -> Judgement:
        if not votes or conditions.voice < t.CLEAR_PROBABILITY or not self._expectation.answers:
            return Judgement(CHATTER)
        shares: dict[Verdict, float] = defaultdict(float)
        for reading, share in votes:
            verdict = reading.verdict
            if verdict.answer or verdict.meaning in ("several", "denial"):
                talk = reading.strangers >= t.TALK_WORDS
                verdict = CHATTER if talk else MISS if verdict.answer else verdict
            shares[verdict] += share
        unfinished = sum(share for r, share in votes if r.unfinished and r.strangers < t.TALK_WORDS)
        needed = t.WAIT_WORD_SHARE if votes[0][0].length <= t.SHORT_WORDS else t.WAIT_SENTENCE_SHARE
        verdict = max(shares, key=shares.__getitem__) if conditions.near else CHATTER
        if verdict.meaning == "miss" and not conditions.is_attempt:
            verdict = CHATTER
        return Judgement(verdict, unfinished=unfinished >= needed)


def _in_doubt(votes: Votes, talk: bool) -> bool:
    tallies = tallied(votes)
    promising = any(
        tally.total >= t.PROMISING_SHARE or (reply.meaning == "answer" and not talk)
        for reply, tally in tallies.items()
    )
    certain = any(
        tally.plain >= t.CERTAIN_SHARE or tally.plain + tally.ending >= t.CERTAIN_IN_TALK_SHARE
        for tally in tallies.values()
    )
    return promising and not certain


def _least_share(reply: Verdict, conditions: Conditions) -> float:
    if reply.meaning == "answer":
        return 0.0
    if reply.answer == "stop":
        return t.ASK_MUFFLED_STOP_SHARE if conditions.poor else t.ASK_STOP_SHARE
    return t.ASK_COMMAND_SHARE


def _ranked_share(reply: Verdict, tally: Tally) -> float:
    """A command about an answer, as in "what's under the pond?", is no mishearing of it."""
    full = reply.meaning == "answer" or reply.answer == "stop" or tally.mostly(lambda reading: reading.names)
    return tally.total * (1 if full else t.COMMAND_FACTOR)


def _other_thing(votes: Votes) -> float:
    """The share of the likeliest thing that was not on offer: "coat", where "goat" is."""
    shares: dict[str, float] = defaultdict(float)
    for reading, share in votes:
        if reading.other_thing:
            shares[reading.other_thing] += share
    return max(shares.values(), default=0.0)


def _with_details(reply: Verdict, tally: Tally) -> tuple[Verdict, bool]:
    """The reply with the details that most of its votes agree on, and whether those are enough to act on."""
    details: dict[Verdict, float] = defaultdict(float)
    for reading, share in tally.readings.items():
        details[reading.verdict if reading.verdict.answer else reply] += share
    verdict, share = max(details.items(), key=lambda item: item[1])
    if share >= t.MAJORITY_SHARE * sum(details.values()):
        return verdict, True
    # A doubtful follow-up is simply asked for in its turn.
    return replace(verdict, follow_up=None), not any(each.more or each.subject for each in details)
