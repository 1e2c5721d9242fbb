"""What the recogniser is told to expect, and how much. It is built from the expectation alone."""

import time
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from voice_games.audio.samples import Samples
from voice_games.hearing.judge import Judge
from voice_games.hearing.recogniser import Grammar, Recogniser, Transcript, lowered
from voice_games.hearing.reverb import without_echoes
from voice_games.understanding.examples import sentences
from voice_games.understanding.expectation import Expectation, Phrases
from voice_games.understanding.language import Language
from voice_games.understanding.lexicon import Lexicon

# Weights, where a common word has 1. The answers share theirs equally: the fewer, the likelier each.
_ANSWERS, _LEAST_EACH, _MOST_EACH = 3200, 80, 800
_OTHER_NAME_SHARE = 6
_STOP = 200
_COMMAND, _WORDING = 40, 10  # its first wording, and each other
_SECONDARY = 12  # a barred answer, a follow-up, a subject or an ordinal
_THING = 8
_TALK = 4
_RARE = 2  # a plural, or a name in a frame

_HEAD_START_S = 0.1  # for the question's first sound, which the building would hold up
_ANY_SENTENCE = "what is that one called"  # the matcher builds its patterns when it first meets one


class Decoding:
    """An expectation, with the grammars and the judge that hear replies to it."""

    def __init__(self, expectation: Expectation, recogniser: Recogniser, language: Language) -> None:
        self.expectation, self.recogniser, self.language = expectation, recogniser, language
        self.judge = Judge(expectation, language)

    def prepare(self) -> None:
        """Build all that hears the answer while the question is being asked, so that it need not wait."""
        time.sleep(_HEAD_START_S)
        decoder = self.recogniser.decoder(self.grammar)
        decoder.warm_up()
        self.recogniser.give_back(self.grammar, decoder)
        self.judge.read(_ANY_SENTENCE)

    def second_opinion(self, sound: Samples) -> list[Transcript]:
        decoder = self.recogniser.decoder(self.grammar)
        transcripts = decoder.second_opinion(sound)
        self.recogniser.give_back(self.grammar, decoder)
        return transcripts

    def shortlisted(self, sound: Samples) -> list[Transcript]:
        """Such a decoder is quick to build, and is not kept, since it would push out one that is slow."""
        decoder = self.recogniser.decoder(self.shortlist)
        decoder.feed(lowered(without_echoes(sound)))
        return decoder.finish()

    @cached_property
    def grammar(self) -> Grammar:
        return weights(self.expectation, self.recogniser.knows, self.language)

    @cached_property
    def shortlist(self) -> Grammar:
        """The answers and "stop" alone, without the decoy words that could win in their place."""
        answers, lexicon = self.expectation.answers, self.language.lexicon
        other_names = (name for phrases in answers.values() for name in lexicon.singulars(phrases))
        wanted = [*answers, *other_names, *lexicon.plain["stop"][:1]]
        spelled = {_spelled(phrase, lexicon) for phrase in wanted}
        return tuple((phrase, 1) for phrase, _ in self.grammar if phrase in spelled)


@lru_cache(maxsize=8192)
def _spelled(phrase: str, lexicon: Lexicon) -> str:
    return " ".join(lexicon.spoken(phrase))


def weights(expectation: Expectation, knows: Callable[[str], bool], language: Language) -> Grammar:
    """Phrases with a word outside the vocabulary are left out."""
    wanted = _wanted(expectation.from_the_top(), language)
    unknown = {word for word in set(" ".join(phrase for phrase, _ in wanted).split()) if not knows(word)}
    return tuple((phrase, weight) for phrase, weight in wanted if unknown.isdisjoint(phrase.split()))


@lru_cache(maxsize=8)  # a game goes round the same few questions
def _wanted(expectation: Expectation, language: Language) -> Grammar:
    lexicon = language.lexicon
    weighted: dict[str, int] = {}

    def add(phrases: Iterable[str], weight: int) -> None:
        for phrase in (_spelled(each, lexicon) for each in phrases):
            weighted[phrase] = max(weight, weighted.get(phrase, 0))

    def add_names(table: Phrases, own: int, other: int) -> None:
        add(table, own)
        for phrases in table.values():
            add(phrases, _RARE)
            add(lexicon.singulars(phrases), other)

    def frame(kind: str, names: Iterable[str]) -> None:
        add((each.replace("*", name) for name in names for each in lexicon.frames[kind]), _RARE)

    each = min(max(_ANSWERS // max(len(expectation.answers), 1), _LEAST_EACH), _MOST_EACH)
    add_names(expectation.answers, each, each // _OTHER_NAME_SHARE)
    for table in (expectation.barred, expectation.follow_ups, expectation.subjects):
        add_names(table, _SECONDARY, _RARE)
    frame("answer", (name for name in expectation.answers if name not in lexicon.answers))
    frame("follow_up", expectation.follow_ups)
    frame("barred", expectation.barred)
    frame("asked_about", expectation.slots.get("explain", ()))
    for command in (name for name in expectation.commands if name in lexicon.plain):
        phrases = lexicon.plain[command]
        add(phrases[:1], _STOP if command == "stop" else _COMMAND)
        add(phrases, _WORDING)
        add((sentence for sentence, _ in lexicon.framed(command, expectation)), _TALK)
    for nicknames in lexicon.nicknames_of(expectation.answers).values():
        add(nicknames, _SECONDARY)
    for sentence, weight in sentences(expectation, language):
        add([sentence], weight)
    if expectation.ordered:
        for phrases in lexicon.ordinals.values():
            add(phrases, _SECONDARY)
            frame("barred", phrases)
    for phrases in lexicon.roles.values():
        add(phrases, 1)
    add(lexicon.frames["alone"], _SECONDARY)
    add(lexicon.frames["talk"], _TALK)
    add(lexicon.decoys, 1)
    add(lexicon.things, _THING)
    return tuple((phrase, weight) for phrase, weight in weighted.items() if phrase)
