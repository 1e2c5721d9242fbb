"""Reads the prompt files: one book for the host, and one for each game."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from voice_games.games.pictures import Picture
from voice_games.resources import PROMPTS

USUAL = "usual"
_MEANING = "meaning-"
# The wordings of one line, by the occasion that each is for.
Entry = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Book:
    say: Mapping[str, Entry]
    ask: Mapping[str, Entry]
    words: Mapping[str, list[str]] = field(default_factory=dict)
    forms: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    grammar: Mapping[str, Any] = field(default_factory=dict)
    pictures: tuple[Picture, ...] = ()

    @property
    def explained(self) -> tuple[str, ...]:
        """The words that have a `meaning-WORD` line."""
        return tuple(key.removeprefix(_MEANING) for key in self.say if key.startswith(_MEANING))


def load_book(name: str, path: Path | None = None) -> Book:
    return _read(path or PROMPTS / f"{name}.toml")


@cache
def _read(path: Path) -> Book:
    data = _tables(path)
    for table in ("say", "ask"):
        data[table] = {key: _entry(value) for key, value in data.get(table, {}).items()}
    data["pictures"] = tuple(
        _picture(name, data.get("words", {}).get(name, ()), clues)
        for name, clues in data.get("pictures", {}).items()
    )
    return Book(**data)


def _tables(path: Path) -> dict[str, Any]:
    """A file's own entries, over those of the files that it `uses`."""
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    for name in data.pop("uses", ()):
        for table, entries in _tables(path.parent / name).items():
            data[table] = entries | data.get(table, {})
    return data


def _picture(name: str, other_names: Sequence[str], clues: list[str] | dict[str, list[str]]) -> Picture:
    if isinstance(clues, list):
        return Picture(name, tuple(other_names), tuple(clues))
    levelled = {clue: level for level, texts in clues.items() for clue in texts}
    return Picture(name, tuple(other_names), tuple(levelled), levels=tuple(levelled.values()))


def _entry(value: Any) -> Entry:
    occasions = value if isinstance(value, dict) else {USUAL: value}
    return {name: (texts,) if isinstance(texts, str) else tuple(texts) for name, texts in occasions.items()}
