"""Hears a sentence again with Moonshine, which knows every word and makes other mistakes than Vosk does.

Alone it is no better than Vosk. So its search leans towards the word pairs that the host expects and that
Vosk heard, and then the transcripts of both vote for what they mean.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, resampled
from voice_games.hearing import moonshine
from voice_games.hearing.grammar import Decoding
from voice_games.hearing.recogniser import Grammar, Transcript
from voice_games.hearing.reverb import without_echoes
from voice_games.hearing.utterance import Utterance
from voice_games.understanding.expectation import Expectation, Reading, Verdict
from voice_games.understanding.matcher import CHATTER, ROLL, Matcher

_LEAST_FRAMES, _MOST_FRAMES = 60, 600  # anything shorter is a word, and anything longer is talk
_LEAST_WORDS = 3  # Moonshine is poor at a word or two
_WORD_FRAMES, _SLACK_FRAMES = 45, 35  # speech that lasts longer than its words account for was squeezed
_SKIPPED = 15 * FRAME  # of the quiet before the voice: with more, Moonshine often writes nothing
_PITCH = 0.92  # it too learnt from adults

# Scores are added to log-probabilities. These four are for each word in the search.
_ANY_WORD, _EXPECTED_WORD, _EXPECTED_PAIR, _HEARD_PAIR = -5.5, 3.0, 3.0, 2.0
_MISSING_WORD = -2.5  # Moonshine is apt to break off where the sound is poor
_CONSULTED = 10  # of each recogniser's transcripts
_BIAS_KEPT = 0.5  # in the vote; with all of it, any talk can be bent into a long command
_MAKES_SENSE, _STRAY_WORD = 2.0, -1.0
_OTHER_TALK = -5.0  # the score of all that the search did not find
_TEMPERATURE, _VOSK_TEMPERATURE = 1.5, 2.0
_VOSK_SHARE = 0.45  # under half, so that Vosk alone can never carry the vote
_SQUEEZE = 3  # where Moonshine hears over so many words for each of Vosk's, Vosk has no vote
_AS_LIKELY = 1.5  # the bias alone can put a text so far ahead
_SURE_SHARE, _MOVE_SHARE, _UPHELD_SHARE = 0.5, 0.25, 0.3


def is_worth_checking(
    verdict: Verdict, complete: bool, heard: Sequence[Transcript], utterance: Utterance, asked: Expectation
) -> bool:
    """Whether it may be a sentence that Vosk could not place, or squeezed into a short reply."""
    if asked.secret or asked.any_sound or asked.left or asked.occasion == "asleep":
        return False
    if not (utterance.conditions().near and _LEAST_FRAMES <= utterance.length <= _MOST_FRAMES):
        return False
    words = _word_count(heard)
    if verdict.answer == ROLL and words > 1 and not _says_roll(heard):
        return True  # however plain "it's my go" seems, it may have been "it's Leo's go"
    if words >= _LEAST_WORDS or verdict.outcome != "accepted" or (verdict.answer == ROLL and not complete):
        return not complete
    squeezed = utterance.length > _WORD_FRAMES * max(words, 1) + _SLACK_FRAMES
    return squeezed and verdict.answer != "stop"


@dataclass(frozen=True)
class Check:
    """All that is needed to hear one utterance again, on any thread."""

    verdict: Verdict  # Vosk's
    heard: Sequence[Transcript]
    sound: Samples
    decoding: Decoding

    def run(self) -> Verdict:
        texts = self._transcribe()
        verdict = self._decide(texts)
        if (verdict.outcome, verdict.answer) != ("accepted", ROLL) or _word_count(texts) < _LEAST_WORDS:
            return verdict
        return verdict if self._means_roll(texts) else replace(verdict, outcome="unsure")

    def _means_roll(self, texts: list[Transcript]) -> bool:
        """As "go" and "ready" are ways to roll, and turn up in any talk, the whole sentence must mean it."""
        read = self.decoding.judge.read
        readings = [read(each.text) for each in texts]
        if _says_roll(self.heard) and _is_only_roll(read(self.heard[0].text)):
            return any(_is_only_roll(each) and each.length >= _LEAST_WORDS for each in readings)
        close = sum(each.score > texts[0].score - _AS_LIKELY for each in texts)
        return _is_only_roll(readings[0]) and all(each.verdict.answer == ROLL for each in readings[:close])

    def _decide(self, texts: list[Transcript]) -> Verdict:
        verdict, shares = self.verdict, self._vote(texts)
        sentence = max(_word_count(self.heard), _word_count(texts)) >= _LEAST_WORDS
        best = self._winner(shares) if sentence else None
        # Where they agree, Vosk's details stand: it has a pass of its own for names.
        if best and (verdict.outcome, verdict.answer) != ("accepted", best.answer):
            return replace(best, near=verdict.near)
        backing = sum(share for each, share in shares.items() if each.answer == verdict.answer)
        if backing >= _UPHELD_SHARE or verdict.outcome == "ignored":
            return verdict
        readings = [self.decoding.judge.read(each.text) for each in texts]
        if self._names_a_choice():
            confirmed = any(verdict.answer in (each.verdict.answer, each.ends_with) for each in readings)
            return verdict if confirmed or not sentence else replace(verdict, outcome="unsure")
        if sentence:
            whole = (each for each in readings if each.length >= _LEAST_WORDS and not each.strangers)
            confirmed = verdict.outcome == "accepted" and verdict in (each.verdict for each in whole)
            return verdict if confirmed else replace(CHATTER, near=verdict.near)
        # A sentence that a room has smeared sounds more like "roll" than like anything else.
        return replace(verdict, outcome="unsure") if verdict.answer == ROLL else verdict

    def _winner(self, shares: dict[Verdict, float]) -> Verdict | None:
        """A game's own sentence needs less, since it is said back and costs nothing if it was misheard."""
        phrasing = self.decoding.expectation.phrasing
        no_move = phrasing and phrasing.otherwise

        def is_enough(verdict: Verdict) -> bool:
            move = no_move and verdict.meaning == "answer" and verdict.answer != no_move
            return verdict.outcome == "accepted" and shares[verdict] >= (_MOVE_SHARE if move else _SURE_SHARE)

        return max(filter(is_enough, shares), key=shares.__getitem__, default=None)

    def _names_a_choice(self) -> bool:
        """Vosk seldom finds a picture in other talk, as it does "roll" or "no", so it needs less backing."""
        answer, decoding = self.verdict.answer, self.decoding
        return answer in decoding.expectation.answers and answer not in decoding.language.lexicon.answers

    def _transcribe(self) -> list[Transcript]:
        expected_pairs, expected_words = _expected(self.decoding.grammar)
        heard_pairs = _pairs(each.text for each in self.heard[:_CONSULTED])
        least, spoken = _word_count(self.heard) - 1, cache(self.decoding.language.lexicon.spoken)

        @cache
        def bias(text: str) -> float:
            head, space, word = text.rstrip().rpartition(" ")
            if text.endswith(" "):  # the word is whole, so it can be spelled Vosk's way: "3" as "three"
                word = " ".join(spoken(word) or [word]) + " "
            pair = f"{(spoken(head.rpartition(' ')[2]) or ['.'])[-1]} {word}"
            missing = max(least - len(head.split()), 0) if text.endswith(moonshine.END) else 0
            return (
                (bias(head + space) if head else 0.0)
                + _ANY_WORD
                + _EXPECTED_WORD * _starts_one(word, expected_words)
                + _EXPECTED_PAIR * _starts_one(pair, expected_pairs)
                + _HEARD_PAIR * _starts_one(pair, heard_pairs)
                + _MISSING_WORD * missing
            )

        lowered = resampled(without_echoes(self.sound)[_SKIPPED:], HEARING_RATE * _PITCH, HEARING_RATE)
        found = moonshine.transcribe(lowered, self.decoding.recogniser.models_folder, bias)
        kept = (Transcript(text.words, text.fit + _BIAS_KEPT * (text.score - text.fit)) for text in found)
        return sorted(kept, key=lambda each: -each.score)[:_CONSULTED]

    def _vote(self, texts: list[Transcript]) -> dict[Verdict, float]:
        asked = self.decoding.expectation
        matcher = Matcher(asked, self.decoding.language)
        no_reply = None, asked.phrasing and asked.phrasing.otherwise
        shares: dict[Verdict, float] = defaultdict(float)

        def cast(transcripts: Sequence[Transcript], temperature: float, part: float) -> None:
            weights = []
            for each in transcripts:
                reading, score = matcher.read(each.text, "transcript"), each.score
                if reading.verdict.answer not in no_reply:
                    score += _MAKES_SENSE + _STRAY_WORD * reading.strangers
                weights.append((reading.verdict, score / temperature))
            top = max(weight for _, weight in weights)
            total = sum(math.exp(weight - top) for _, weight in weights)
            for verdict, weight in weights:
                shares[verdict] += part * math.exp(weight - top) / total

        cast([*texts, Transcript("", _OTHER_TALK)], _TEMPERATURE, 1 - _VOSK_SHARE)
        if self.heard and _word_count(texts) <= _SQUEEZE * max(_word_count(self.heard), 1):
            cast(self.heard[:_CONSULTED], _VOSK_TEMPERATURE, _VOSK_SHARE)
        return shares


def _word_count(transcripts: Sequence[Transcript]) -> int:
    return len(transcripts[0].text.split()) if transcripts else 0


def _says_roll(transcripts: Sequence[Transcript]) -> bool:
    return bool(transcripts) and ROLL in transcripts[0].text.split()


def _is_only_roll(reading: Reading) -> bool:
    return (reading.verdict.outcome, reading.verdict.answer, reading.strangers) == ("accepted", ROLL, 0)


@lru_cache(maxsize=4)
def _expected(grammar: Grammar) -> tuple[list[str], list[str]]:
    words = {word for phrase, _ in grammar for word in phrase.split()}
    return _pairs(phrase for phrase, _ in grammar), sorted(f"{word} " for word in (*words, "."))


def _pairs(phrases: Iterable[str]) -> list[str]:
    """In order. A full stop stands for a phrase's start and for its end."""
    return sorted({f"{a} {b} " for phrase in phrases for a, b in pairwise((".", *phrase.split(), "."))})


def _starts_one(start: str, ordered: list[str]) -> bool:
    at = bisect_left(ordered, start)
    return at < len(ordered) and ordered[at].startswith(start)
