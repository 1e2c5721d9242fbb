"""Weighs the vote into one verdict: accepted, unsure or ignored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from voice_games.hearing import thresholds as t
from voice_games.hearing.chances import WEIGHTS, Cues, Weights, chances, cues
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.likeness import Likeness
from voice_games.hearing.recogniser import Transcript
from voice_games.hearing.votes import Tally, Votes, cast, sharpened, tallied
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import ANY_SOUND, CHATTER, MISS, Matcher, Reading

_STOP = Verdict("accepted", "command", "stop")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    complete: bool = False  # plainly a whole reply: there is no need to wait for more
    unfinished: bool = False  # plainly half of one
    talk: bool = False  # it has too many unexpected words to be the start of a reply
    doubtful: bool = False  # a second opinion could change the verdict
    obscure: bool = False  # it is worth decoding against the answers alone
    recognised: str | None = None  # what the recogniser made out, where any sound would have done


@dataclass(frozen=True)
class Evidence:
    opinions: Sequence[Sequence[Transcript]]  # of the first pass, and perhaps a second
    conditions: Conditions
    likenesses: Mapping[str, Likeness] = field(default_factory=dict)
    shortlisted: Sequence[Transcript] | None = None  # of the pass that was offered only the answers

    @property
    def stage(self) -> str:
        return "before_shortlist" if self.shortlisted is None else "after_shortlist"

    @property
    def best_shortlisted(self) -> str:
        return self.shortlisted[0].text if self.shortlisted else ""

    @property
    def smeared(self) -> bool:
        """The recogniser hears no word at all in a voice that a room or a telephone has smeared."""
        return any(opinion and not opinion[0].text for opinion in self.opinions)

    @property
    def wordless(self) -> bool:
        return not any(opinion and opinion[0].text for opinion in self.opinions)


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

    def cues(self, evidence: Evidence) -> dict[str, Cues]:
        """For each answer that anything speaks for."""
        first = self._votes(evidence)
        other_thing = sum(share for r, share in first if r.verdict.meaning == "miss" and r.verdict.subject)
        heard, shortlisted = (
            {reply.answer: tally for reply, tally in tallied(votes).items() if reply.meaning == "answer"}
            for votes in (first, cast([evidence.shortlisted or ()], self.read))
        )
        return {
            answer: cues(
                heard.get(answer, Tally()),
                shortlisted.get(answer, Tally()),
                evidence.likenesses.get(answer),
                other_thing,
                evidence.smeared,
                len(self._expectation.answers),
            )
            for answer in (*heard, *shortlisted, *evidence.likenesses)
            if answer is not None
        }

    def weigh(self, evidence: Evidence, weights: Weights = WEIGHTS) -> Judgement:
        asked, votes, reconsidered = self._expectation, self._votes(evidence), len(evidence.opinions) > 1
        conditions = replace(evidence.conditions, smeared=evidence.smeared)
        likely = chances(self.cues(evidence), weights[evidence.stage])
        answer = max(likely, key=likely.__getitem__, default=None)
        chance, likeness = likely.get(answer or "", 0.0), evidence.likenesses.get(answer or "")
        tallies = tallied(votes)
        if likeness and likeness.evidence > 0:
            # The examples vote as well, since the recogniser may find anything in a player's own sound.
            tally = tallies.setdefault(Verdict("accepted", "answer", answer), Tally())
            tally.plain = max(tally.plain, chance)
        elif len(asked.answers) == 1 and evidence.wordless:
            # With no other answer to lose to, "roll" is found in music and in any murmur.
            chance = 0.0 if conditions.blip else min(chance, t.ASK_CHANCE)
        stop_leads = _STOP in tallies and self.read(evidence.best_shortlisted).verdict == _STOP
        if evidence.wordless and evidence.shortlisted and not stop_leads:
            tallies.pop(_STOP, None)  # any hiss has a trace of it, and so has the host's own echo
        judgement = self._reply(votes, tallies, answer, chance, conditions, reconsidered)
        judgement = judgement or self._no_reply(votes, conditions)
        if stop_leads and conditions.is_attempt and judgement.verdict.outcome != "accepted":
            # Without its "s", the word goes to "the" and "that" until there are no decoys.
            judgement = Judgement(replace(_STOP, outcome="unsure"))
        if asked.any_sound:
            return self._as_any_sound(judgement, conditions)
        talk = bool(votes) and votes[0][0].strangers >= t.TALK_WORDS
        own_sound = likeness is not None and likeness.nearest.own and likeness.evidence > 0
        commanded = (judgement.verdict.outcome, judgement.verdict.meaning) == ("accepted", "command")
        settled = chance >= t.CERTAIN_CHANCE or judgement.complete or own_sound or commanded
        hopeful = chance >= t.ASK_CHANCE or (
            conditions.is_attempt and not talk and (bool(likely) or conditions.poor)
        )
        return replace(
            judgement,
            talk=talk,
            doubtful=not reconsidered and _in_doubt(votes, talk),
            obscure=hopeful and not settled and bool(asked.answers) and not asked.phrasing,
        )

    def _votes(self, evidence: Evidence) -> Votes:
        votes, phrasing = cast(evidence.opinions, self.read), self._expectation.phrasing
        return sharpened(votes, phrasing.otherwise) if phrasing and phrasing.otherwise else votes

    def _as_any_sound(self, judgement: Judgement, conditions: Conditions) -> Judgement:
        """Any voice counts: it acts as a switch, or a player is teaching their own sound for a word."""
        verdict, teaching = judgement.verdict, self._expectation.teaches is not None
        recognised = verdict.answer if verdict.outcome == "accepted" else None
        if recognised and (not teaching or (verdict.meaning, recognised) == ("command", "stop")):
            return judgement
        if conditions.voice < t.CLEAR_PROBABILITY and not recognised:
            return Judgement(CHATTER)
        return Judgement(ANY_SOUND, complete=not teaching, recognised=recognised)

    def _reply(
        self,
        votes: Votes,
        tallies: Mapping[Verdict, Tally],
        answer: str | None,
        chance: float,
        conditions: Conditions,
        reconsidered: bool,
    ) -> Judgement | None:
        """The likeliest answer, which has that chance, or else a command that has more of the vote."""
        rivals = {
            reply: _ranked_share(reply, tally)
            for reply, tally in tallies.items()
            if reply.meaning == "command" and tally.total >= _least_share(reply, conditions)
        }
        reply = Verdict("accepted", "answer", answer)
        share = tallies.get(reply, Tally()).total
        if rivals and max(rivals.values()) > share:
            reply = max(rivals, key=rivals.__getitem__)
        tally = tallies.get(reply, Tally())
        # "Not the fish" and "ball or fish" are rivals too.
        withheld = sum(share for r, share in votes if r.names and not r.strangers and not r.verdict.answer)
        if reply.answer is None or withheld > tally.support:
            return None
        short = not votes or votes[0][0].length <= t.SHORT_WORDS
        if reply.meaning == "command":
            clear = conditions.voice >= t.CLEAR_PROBABILITY
            audible = clear or tally.plain >= t.UNCLEAR_SHARE
            sure = audible and self._command_is_sure(reply, tally, conditions)
            worth_asking = reply.answer in self._checked and (clear or tally.plain >= t.ASK_UNCLEAR_SHARE)
        else:
            leads = share > t.LEAD_FACTOR * max([withheld, *rivals.values()])
            sure = leads and self._answer_is_sure(tally, chance, short, conditions)
            worth_asking = chance >= (t.ASK_CHANCE if short else t.ASK_SENTENCE_CHANCE)
        verdict, whole = _with_details(reply, tally)
        unfinished = tally.mostly(lambda reading: reading.unfinished)
        if sure and whole:
            opening = tally.mostly(lambda reading: reading.opening)
            plain = tally.plain >= (t.WHOLE_WORD_SHARE if short else t.WHOLE_SENTENCE_SHARE)
            plain = plain and (reply.meaning == "command" or chance >= t.WHOLE_CHANCE)
            urgent = reconsidered and short and reply.answer == "stop"  # the host is still talking
            return Judgement(verdict, (plain or urgent) and not (unfinished or opening), unfinished)
        if worth_asking and self._expectation.answers and _meant_for_host(tally, conditions):
            return Judgement(replace(verdict, outcome="unsure"), unfinished=unfinished)
        return None

    def _answer_is_sure(self, tally: Tally, chance: float, short: bool, conditions: Conditions) -> bool:
        """The recordings hold no talk that merely mentions an answer, so rules deal with that."""
        if not conditions.near and tally.plain < t.ASIDE_SHARE:
            return False
        # "Salad" can pass for "say one": an answer heard mostly after a stray word is part of a longer one.
        if short and tally.plain < tally.ending and tally.support < t.TWO_WORD_SHARE:
            return False
        if short and conditions.brief:
            unclear = conditions.voice < t.CLEAR_PROBABILITY
            extra = max(t.NARROW_CHANCE * conditions.narrow, t.UNCLEAR_CHANCE * unclear)
            return chance >= t.WORD_CHANCE[self._expectation.stakes] + extra
        jumbled = tally.doubtful > t.JUMBLE_FACTOR * (tally.plain + tally.ending)
        return chance >= t.SENTENCE_CHANCE and not jumbled

    def _command_is_sure(self, reply: Verdict, tally: Tally, conditions: Conditions) -> bool:
        if reply.answer == "stop":
            muffled = conditions.poor and conditions.near and tally.plain >= t.MUFFLED_STOP_SHARE
            return muffled or tally.total >= t.STOP_SHARE
        one_word = max(tally.readings, key=tally.readings.__getitem__).length == 1
        needed = t.WORD_COMMAND_SHARE if one_word else t.PHRASE_COMMAND_SHARE
        needed = t.WAKE_SHARE if reply.answer == "wake" else needed
        return tally.support >= needed + t.STRICT_SHARE * (self._expectation.strict or not conditions.near)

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


def _meant_for_host(tally: Tally, conditions: Conditions) -> bool:
    if conditions.smeared and not conditions.surely_near:
        return False
    if not conditions.near:
        return tally.plain >= t.ASK_ASIDE_SHARE
    return not tally.mostly(lambda reading: reading.length > t.LONG_WORDS)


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
    if reply.answer == "stop":
        return t.ASK_MUFFLED_STOP_SHARE if conditions.poor else t.ASK_STOP_SHARE
    return t.ASK_COMMAND_SHARE


def _ranked_share(reply: Verdict, tally: Tally) -> float:
    """A command about an answer, as in "what's under the pond?", is no mishearing of it."""
    full = reply.answer == "stop" or tally.mostly(lambda reading: reading.names)
    return tally.total * (1 if full else t.COMMAND_FACTOR)


def _with_details(reply: Verdict, tally: Tally) -> tuple[Verdict, bool]:
    """The reply with the details that most of its votes agree on, and whether those are enough to act on."""
    details: dict[Verdict, float] = defaultdict(float)
    for reading, share in tally.readings.items():
        details[reading.verdict if reading.verdict.answer else reply] += share
    verdict, share = max(details.items(), key=lambda item: item[1], default=(reply, 0.0))
    if share >= t.MAJORITY_SHARE * sum(details.values()):
        return verdict, True
    # A doubtful follow-up is simply asked for in its turn.
    return replace(verdict, follow_up=None), not any(each.more or each.subject for each in details)
