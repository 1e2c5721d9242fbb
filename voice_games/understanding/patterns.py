"""Sentence patterns, as the prompts write them: "(i'm|i feel) [<very>] tired", "where's {player}"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from voice_games.errors import Failure


@dataclass(frozen=True)
class Slot:
    name: str


@dataclass(frozen=True, eq=False)
class Choice:
    ways: tuple["Pattern", ...]


Pattern = tuple[str | Slot | Choice, ...]

_PART = re.compile(r"<[^>]*>|\{[^}]*\}|[()\[\]|]|[^\s()\[\]|<{]+")
_CLOSING = {"(": ")", "[": "]"}


class Parser:
    def __init__(self, classes: Mapping[str, str]) -> None:
        self._classes = classes
        self._parsed: dict[str, Choice] = {}

    def parse(self, text: str) -> Choice:
        if text not in self._parsed:
            self._parsed[text] = self._choice(iter(_PART.findall(text.casefold())), None, text)
        return self._parsed[text]

    def _choice(self, parts: Iterator[str], closing: str | None, text: str) -> Choice:
        ways: list[list[str | Slot | Choice]] = [[]]
        while (part := next(parts, None)) != closing:
            if part is None or part in _CLOSING.values():
                raise Failure(f'The brackets do not pair up in "{text}". Mend that line of the prompts.')
            if part == "|":
                ways.append([])
            elif part in _CLOSING:
                ways[-1].append(self._choice(parts, _CLOSING[part], text))
            elif part.startswith("<"):
                if part[1:-1] not in self._classes:
                    raise Failure(f'"{text}" uses {part}. Add it to [classes] in sentences.toml.')
                ways[-1].append(self.parse(self._classes[part[1:-1]]))
            else:
                ways[-1].append(Slot(part[1:-1]) if part.startswith("{") else part)
        return Choice((*map(tuple, ways), *([()] if closing == "]" else [])))


def examples(choice: Choice) -> list[tuple[str | Slot, ...]]:
    """A few sentences that between them take every way through the pattern's brackets."""
    found = []
    for way in choice.ways:
        parts = [examples(part) if isinstance(part, Choice) else [(part,)] for part in way]
        for turn in range(max(map(len, parts), default=1)):
            found.append(tuple(word for part in parts for word in part[turn % len(part)]))
    return found


@cache
def words_in(choice: Choice) -> frozenset[str]:
    parts = [part for way in choice.ways for part in way]
    inner = (words_in(part) for part in parts if isinstance(part, Choice))
    return frozenset(part for part in parts if isinstance(part, str)).union(*inner)


def first_wording(choice: Choice) -> str:
    """The plainest way to say it: no optional words, and no slots."""
    if () in choice.ways:
        return ""
    words = (first_wording(part) if isinstance(part, Choice) else part for part in choice.ways[0])
    return " ".join(word for word in words if word and isinstance(word, str))


@dataclass(frozen=True)
class _Edges:
    words: Mapping[str, "Node"]
    slots: Mapping[str, "Node"]
    ends: tuple[int, ...]


class Node:
    """A node of the prefix tree of all the patterns. Its children are built when a line first reaches it."""

    def __init__(self, rests: Iterable[tuple[int, Pattern]], long: Mapping[str, Choice]) -> None:
        """`rests` is what is left of each pattern. `long` has the long forms of words such as "i'm"."""
        self._rests, self._long = rests, long

    @cached_property
    def edges(self) -> _Edges:
        words: dict[str, list[tuple[int, Pattern]]] = {}
        slots: dict[str, list[tuple[int, Pattern]]] = {}
        ends = set()
        waiting = list(dict.fromkeys(self._rests))
        for number, rest in waiting:
            if not rest:
                ends.add(number)
            elif isinstance(head := rest[0], Choice):
                waiting += [(number, way + rest[1:]) for way in head.ways]
            elif isinstance(head, Slot):
                slots.setdefault(head.name, []).append((number, rest[1:]))
            else:
                words.setdefault(head.replace("'", ""), []).append((number, rest[1:]))
                if head in self._long:
                    waiting.append((number, (self._long[head], *rest[1:])))
        return _Edges(
            {word: Node(rests, self._long) for word, rests in words.items()},
            {name: Node(rests, self._long) for name, rests in slots.items()},
            tuple(sorted(ends)),
        )
