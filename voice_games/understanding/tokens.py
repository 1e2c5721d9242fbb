"""Cuts a line into the phrases that mean something for one question. The longest phrase wins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from voice_games.understanding.expectation import Expectation, Phrases
from voice_games.understanding.lexicon import Lexicon, Words


class Token(NamedTuple):
    """A phrase, with everything it could mean: "no" may be both an answer and a retraction."""

    length: int = 1
    role: str | None = None
    command: str | None = None
    answer: str | None = None  # a true answer, or a barred one
    follow_up: str | None = None
    subject: str | None = None
    other: bool = False  # "the other one"
    ordinal: bool = False  # an answer that is a bare "first" or "last", as other talk has too
    weak: bool = False  # an answer that is more often a filler, such as "okay" or "go"

    @property
    def strange(self) -> bool:
        """A word that means nothing at this question."""
        return self is _STRANGE


@dataclass(frozen=True)
class Line:
    """One utterance, cut into words and phrases."""

    words: Words
    tokens: list[Token]
    written: Mapping[str, str] | None  # each word's own spelling, if any word may come; None from a grammar
    exact: bool  # no word was misheard
    durations: Mapping[int, tuple[int, int]]  # the end and the minutes of each, by its start

    @cached_property
    def at_word(self) -> list[Token]:
        """The token that each word is part of."""
        return [token for token in self.tokens for _ in range(token.length)]


_STRANGE = Token()
_Keys = dict[Words, str]
_Rows = tuple[tuple[str, tuple[str, ...]], ...]


class Tokeniser:
    def __init__(self, expectation: Expectation, lexicon: Lexicon) -> None:
        self._lexicon, self._shared = lexicon, _shared_table(expectation.commands, lexicon)

        def keys(phrases: Phrases) -> _Keys:
            return _keys(tuple(phrases.items()), expectation.commands, lexicon)

        # In each union, the later table wins.
        named = keys(expectation.barred) | keys(expectation.answers)
        places, others = _ordinals(list(expectation.answers), lexicon) if expectation.ordered else ({}, set())
        self._others = others - self._shared.keys() - named.keys()
        self._answers = keys(lexicon.nicknames_of(expectation.answers)) | places | named
        self._follow_ups = keys(lexicon.nicknames_of(expectation.follow_ups)) | keys(expectation.follow_ups)
        self._subjects = keys(expectation.subjects)
        self._phrases = {*self._shared, *self._others, *self._answers, *self._follow_ups, *self._subjects}
        self._longest = max(map(len, self._phrases))

    def line(self, words: Words, written: Mapping[str, str] | None = None, exact: bool = False) -> Line:
        durations = {start: (end, n) for start, end, n in self._lexicon.phrasebook.durations.find(words)}
        return Line(words, self._cut(words), written, exact, durations)

    def _cut(self, words: Words) -> list[Token]:
        tokens = []
        start = 0
        while start < len(words):
            token = self._longest_at(words, start)
            tokens.append(token)
            start += token.length
        return tokens

    def _longest_at(self, words: Words, start: int) -> Token:
        for end in range(min(start + self._longest, len(words)), start, -1):
            if (phrase := words[start:end]) in self._phrases:
                return self._token(phrase)
        return _STRANGE

    def _token(self, words: Words) -> Token:
        shared, answer = self._shared.get(words, _STRANGE), self._answers.get(words)
        filler = shared.role in ("opener", "lead", "padding")
        return Token(
            len(words),
            shared.role,
            shared.command,
            answer,
            self._follow_ups.get(words),
            self._subjects.get(words),
            other=words in self._others,
            ordinal=answer not in (None, words[0]) and words in _bare_ordinals(self._lexicon),
            weak=filler and answer is not None and not self._is_main_wording(words, answer),
        )

    def _is_main_wording(self, words: Words, key: str) -> bool:
        """Whether it is a thing's name, or one of a shared answer's first two wordings: "yes", "yeah"."""
        wordings = self._lexicon.answers.get(key)
        return wordings is None or words in map(self._lexicon.words, (key, wordings[0]))


@cache
def _shared_table(commands: tuple[str, ...], lexicon: Lexicon) -> dict[Words, Token]:
    table = {}
    for role, phrases in lexicon.roles.items():
        for words in map(lexicon.words, phrases):
            table[words] = Token(len(words), role=role)
    for command in commands:
        for words in map(lexicon.words, lexicon.plain.get(command, ())):
            table[words] = table.get(words, Token(len(words)))._replace(command=command)
    return table


@lru_cache(maxsize=64)  # most questions share their subjects with the one before
def _keys(rows: _Rows, commands: tuple[str, ...], lexicon: Lexicon) -> _Keys:
    # Keys go first, so that one answer's plural or other name never takes another's own name.
    phrases = [(key, key) for key, _ in rows] + [(phrase, key) for key, row in rows for phrase in row]
    named = [(words, key) for phrase, key in phrases if (words := lexicon.words(phrase))]
    owned = [((*w[:-1], w[-1] + lexicon.possessive), key) for w, key in named if key not in lexicon.answers]
    shared = _shared_table(commands, lexicon)
    return dict(reversed(named + [(words, key) for words, key in owned if words not in shared]))


@cache
def _bare_ordinals(lexicon: Lexicon) -> set[Words]:
    return {
        words for row in lexicon.ordinals.values() for words in map(lexicon.words, row) if len(words) == 1
    }


def _ordinals(answers: list[str], lexicon: Lexicon) -> tuple[_Keys, set[Words]]:
    """The answer that each of "the first one" and its like points to, and the ways to say "the other"."""
    places: _Keys = {}
    for position, phrases in lexicon.ordinals.items():
        if position != "other" and abs(index := int(position)) <= len(answers):
            answer = answers[index - 1 if index > 0 else index]
            places = dict.fromkeys(map(lexicon.words, phrases), answer) | places
    return places, set(map(lexicon.words, lexicon.ordinals["other"]))
