"""Cuts a line into the phrases that mean something for one question. The longest phrase wins."""

from dataclasses import dataclass, replace
from functools import cache

from voice_games.language.expectation import Expectation, Phrases
from voice_games.language.lexicon import Lexicon, Words


@dataclass(frozen=True, slots=True)
class Token:
    """A phrase, with everything it could mean: "no" may be both an answer and a retraction."""

    length: int = 1
    role: str | None = None
    command: str | None = None
    answer: str | None = None  # a true answer, or a barred one
    follow_up: str | None = None
    subject: str | None = None
    other: bool = False  # "the other one"
    weak: bool = False  # an answer that is more often a filler, such as "okay" or "go"

    @property
    def strange(self) -> bool:
        return self is _STRANGE


_STRANGE = Token()
_Table = dict[Words, Token]


@cache
def _shared_table(commands: tuple[str, ...], lexicon: Lexicon) -> _Table:
    table: _Table = {}
    for role, phrases in lexicon.roles.items():
        for words in map(lexicon.words, phrases):
            table[words] = Token(len(words), role=role)
    for command in commands:
        for words in map(lexicon.words, lexicon.plain.get(command, ())):
            table[words] = replace(table.get(words, Token(len(words))), command=command)
    return table


class Tokeniser:
    def __init__(self, expectation: Expectation, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._table = dict(_shared_table(expectation.commands, lexicon))
        self._add("answer", expectation.answers)
        self._add("answer", expectation.barred)
        if expectation.ordered:
            self._add_ordinals(list(expectation.answers))
        self._add("follow_up", expectation.follow_ups)
        self._add("answer", lexicon.nicknames_of(expectation.answers))
        self._add("follow_up", lexicon.nicknames_of(expectation.follow_ups))
        self._add("subject", expectation.subjects)
        for command in expectation.commands:
            for sentence, subject in self._lexicon.framed(command, expectation):
                words = self._lexicon.words(sentence)
                self._table.setdefault(words, Token(len(words), command=command, subject=subject))
        self._longest: dict[str, int] = {}
        for words in self._table:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def cut(self, words: Words) -> list[Token]:
        tokens = []
        start = 0
        while start < len(words):
            token = self._longest_at(words, start)
            tokens.append(token)
            start += token.length
        return tokens

    def _longest_at(self, words: Words, start: int) -> Token:
        for length in range(self._longest.get(words[start], 0), 0, -1):
            if token := self._table.get(words[start : start + length]):
                return token
        return _STRANGE

    def _add(self, field: str, phrases: Phrases) -> None:
        # Keys go first, so that one answer's plural or other name never takes another's own name.
        named = [(self._lexicon.words(key), key) for key in phrases]
        named += [(self._lexicon.words(phrase), key) for key in phrases for phrase in phrases[key]]
        for words, key in named:
            if words:
                self._mark(words, field, key)
        for words, key in named:
            if words and key not in self._lexicon.answers:
                possessive = (*words[:-1], words[-1] + self._lexicon.possessive)
                known = self._table.get(possessive)
                if known is None or not (known.role or known.command):
                    self._mark(possessive, field, key)

    def _mark(self, words: Words, field: str, key: str) -> None:
        token = self._table.get(words, Token(len(words)))
        if getattr(token, field) is not None:
            return
        if field == "answer":
            filler = token.role in ("opener", "lead", "padding")
            plain = key not in self._lexicon.answers or self._is_plain_yes(words, key)
            token = replace(token, answer=key, weak=filler and not plain)
        elif field == "follow_up":
            token = replace(token, follow_up=key)
        else:
            token = replace(token, subject=key)
        self._table[words] = token

    def _is_plain_yes(self, words: Words, key: str) -> bool:
        """The key and its first wording ("yes", "yeah") are never mere fillers."""
        return words in (self._lexicon.words(key), self._lexicon.words(self._lexicon.answers[key][0]))

    def _add_ordinals(self, answers: list[str]) -> None:
        for position, phrases in self._lexicon.ordinals.items():
            for words in map(self._lexicon.words, phrases):
                if position == "other":
                    self._table.setdefault(words, Token(len(words), other=True))
                elif abs(index := int(position)) <= len(answers):
                    self._mark(words, "answer", answers[index - 1 if index > 0 else index])
