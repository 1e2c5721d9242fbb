"""The kinds of sentence in prompts/sentences.toml, and those of the remarks."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from voice_games.understanding.durations import Durations
from voice_games.understanding.patterns import Choice, Node, Parser, first_wording, words_in
from voice_games.understanding.remarks import Remark

# Meanings that are neither a command nor an answer.
THINKING, ASIDE, MISSED, IDLE = NO_COMMANDS = ("thinking", "aside", "miss", "chatter")


@dataclass(frozen=True, eq=False)
class Row:
    meaning: str
    pattern: Choice
    at: tuple[str, ...] = ()  # the occasions that it is for, if not all
    keys: tuple[Choice, ...] = ()  # key words that may come in any order, among others


class Phrasebook:
    def __init__(self, path: Path, remarks: Mapping[str, Remark], resting: tuple[str, ...]) -> None:
        """On a `resting` occasion only that occasion's own rows are listened for."""
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        parse = Parser(data["classes"]).parse
        tables = [(tuple(at.split()), table) for at, table in data["at"].items()]
        tables += [((), data["anywhere"])]
        tables += [(remark.at, {name: remark.triggers}) for name, remark in remarks.items()]

        def row(meaning: str, text: str, at: tuple[str, ...]) -> Row:
            keys = [f"({key})" for key in text.split("&")]
            return Row(meaning, parse(" ".join(keys)), at, tuple(map(parse, keys)) if len(keys) > 1 else ())

        rows = [row(name, text, at) for at, table in tables for name in table for text in table[name]]
        self.rows = tuple(rows)
        self.address: Mapping[str, list[str]] = data["address"]
        self.people: Mapping[str, list[str]] = data["people"]
        self.announcing_at: Mapping[str, list[str]] = data["announcing_at"]
        self.requests: Mapping[str, list[str]] = data["requests"]
        self.numbers: Mapping[str, int] = data["numbers"]
        self.durations = Durations(**data["minutes"])
        settings = data["settings"]  # each is explained in the file
        self.exact = frozenset(settings["exact"])
        self.statements = self.exact | frozenset(settings["statements"])
        self.with_subject = frozenset(settings["with_subject"])
        self.with_detail = frozenset(settings["with_detail"])
        self.patient = frozenset(settings["patient"])
        self.overheard = frozenset(settings["overheard"])
        self.slight = frozenset(settings["slight"])
        self.tell_about: list[str] = settings["tell_about"]
        self.counting: str = settings["counting"]
        groups = [tuple(group.replace("'", "").split()) for group in settings["alike"]]
        self.alike = {word: group for group in groups for word in group}
        self.meanings = frozenset(row.meaning for row in rows)
        self._long = {word: parse("|".join(ways)) for word, ways in data["long"].items()}
        self._own_commands = (*data["anywhere"], *settings["only_at"], *remarks)
        self._resting = resting

    def wordings(self) -> dict[str, tuple[str, ...]]:
        """Each command that has sentences here, and a plain way to say it."""
        general_first = sorted(self.rows, key=lambda row: bool(row.at))
        firsts = {row.meaning: row.pattern for row in reversed(general_first)}
        return {
            name: (first_wording(firsts[name]),) for name in self._own_commands if name not in NO_COMMANDS
        }

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for row in self.rows for word in words_in(row.pattern))

    @cached_property
    def bare_vocabulary(self) -> frozenset[str]:
        """Without apostrophes, as words are compared."""
        return frozenset(word.replace("'", "") for word in self.vocabulary)

    @cache  # noqa: B019  (a phrasebook lasts as long as the program)
    def rows_at(self, occasion: str) -> Mapping[int, Row]:
        general = occasion not in self._resting
        return {n: row for n, row in enumerate(self.rows) if (occasion in row.at if row.at else general)}

    @cache  # noqa: B019
    def tree(self, occasion: str) -> Node:
        rests = [(number, (row.pattern,)) for number, row in self.rows_at(occasion).items() if not row.keys]
        return Node(rests, self._long)

    @cached_property
    def keys(self) -> tuple[Choice, ...]:
        return tuple(dict.fromkeys(key for row in self.rows for key in row.keys))

    @cached_property
    def key_tree(self) -> Node:
        return Node([(number, (key,)) for number, key in enumerate(self.keys)], self._long)
