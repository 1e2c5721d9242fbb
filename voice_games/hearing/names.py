"""Hears a name. A thousand names would spoil every other answer, so they get a pass of their own."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from voice_games.audio.samples import Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.grammar import Decoding, weights
from voice_games.hearing.recogniser import Grammar, Recogniser, Transcript
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import Matcher

_CONSULTED = 5  # the first pass's best transcripts, in which an announcement is looked for
_NAMING_SHARE = 0.5  # of the votes must announce a name, whichever it is
_WORDS_PER_NAME = 3  # one misheard name can turn into this many
_NAMING = ("call_me", "i_am", "join", "players_are", "wrong_name")


def second_pass(
    verdict: Verdict, transcripts: Sequence[Transcript], sound: Callable[[], Samples], decoding: Decoding
) -> Verdict:
    """The verdict as it was, unless the words announce a name and one can be made out."""
    expectation, recogniser, language = decoding.expectation, decoding.recogniser, decoding.language
    if verdict.outcome == "accepted" and verdict.meaning == "answer":
        return verdict
    settled = verdict.outcome == "accepted" and (verdict.subject or verdict.answer not in _NAMING)
    if settled or expectation.names or "call_me" not in expectation.commands:
        return verdict
    frames = _announcements(transcripts[:_CONSULTED], expectation.occasion, language)
    if not frames:
        return verdict
    decoder = recogniser.decoder(_grammar(frames, expectation.not_names, recogniser, language))
    decoder.feed(sound())
    heard = _likeliest_name(decoder.finish(), Matcher(expectation, language))
    return replace(heard, near=verdict.near) if heard else verdict


def _announcements(transcripts: Sequence[Transcript], occasion: str, language: Language) -> tuple[str, ...]:
    """The announcing sentences that some transcript fits, with anything at all where the name goes."""
    heard = [language.lexicon.words(each.text) for each in transcripts]
    fitting = []
    book = language.lexicon.phrasebook
    for frame in (*book.people["announcing"], *book.announcing_at.get(occasion, ())):
        before, *between, after = map(language.lexicon.words, frame.split("*"))
        most = len(language.lexicon.words(frame)) + _WORDS_PER_NAME * frame.count("*")
        if any(
            len(before + after) < len(words) <= most
            and before in (words[: len(before)], words[1 : len(before) + 1])
            and words[len(words) - len(after) :] == after
            and all(word in words for part in between for word in part)
            for words in heard
        ):
            fitting.append(frame)
    return tuple(fitting)


@lru_cache(maxsize=2)
def _grammar(
    frames: tuple[str, ...], ruled_out: tuple[str, ...], recogniser: Recogniser, language: Language
) -> Grammar:
    lexicon = language.lexicon
    names = [name.casefold() for group in language.first_names.without(ruled_out) for name in group]
    # Ordinary words take the name's place too, or "I'm cold" could only be "I'm Cole".
    fillers = [word for word in (*names, *lexicon.decoys, *lexicon.things) if recogniser.knows(word)]
    framed = [(frame.replace("*", word), 1) for frame in frames for word in dict.fromkeys(fillers)]
    commands = Expectation(commands=tuple(lexicon.commands_for("")))
    return (*weights(commands, recogniser.knows, language), *framed)


def _likeliest_name(transcripts: Sequence[Transcript], matcher: Matcher) -> Verdict | None:
    best = max((each.score for each in transcripts), default=0.0)
    shares: dict[Verdict, float] = defaultdict(float)
    for each in transcripts:
        shares[matcher.read(each.text).verdict] += math.exp((each.score - best) / t.TEMPERATURE)
    named = {
        verdict: share
        for verdict, share in shares.items()
        if verdict.answer in _NAMING and (verdict.names or verdict.subject)
    }
    if not named or sum(named.values()) < _NAMING_SHARE * sum(shares.values()):
        return None
    return max(named, key=named.__getitem__)
