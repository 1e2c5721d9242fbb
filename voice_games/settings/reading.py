"""All that can be made of the text of a settings file, with its mistakes listed beside it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

from voice_games.errors import UsageError
from voice_games.settings.keys import full_key, is_plainly_title, may_be_title
from voice_games.settings.player_names import check_names, fold
from voice_games.settings.syntax import Entry, Statement, read_entries
from voice_games.settings.values import READERS, level, text, texts
from voice_games.storage.text_file import clean_lines, on_line, quoted

_MOST_TITLES = 5
_MOST_FAULTS = 50  # past this it is some other file


@dataclass
class Reading:
    chosen: dict[str, Any] = field(default_factory=dict)
    places: dict[tuple[str, ...], Statement] = field(default_factory=dict)  # by folded key
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # lines taken for a title that may be something else


def read_settings(path: Path, content: str) -> Reading:
    reading = Reading()
    for entry in _without_titles(path, read_entries(clean_lines(path, content)), reading.doubts):
        try:
            key = full_key(entry)
            if first := reading.places.get(folded := tuple(map(fold, key))):
                raise UsageError(f"{quoted(key[-1])} is also set on line {first.line}. Keep only one.")
            reading.places[folded] = entry.statement
            if entry.problem:
                raise UsageError(entry.problem)
            _choose(reading.chosen, key, entry.value, path.parent)
        except UsageError as error:
            reading.faults.append(on_line(path, entry.statement.line, str(error)))
            if len(reading.faults) == _MOST_FAULTS:
                break
    _spell_names_alike(reading.chosen)
    return reading


def _without_titles(path: Path, entries: Iterable[Entry], doubts: list[str]) -> Iterable[Entry]:
    top = list(islice(entries, _MOST_TITLES + 1))
    titles = list(takewhile(may_be_title, top))
    if len(titles) == len(top):  # words, and no setting at all: this is not a settings file
        return chain(top, entries)
    for title in titles:
        if not is_plainly_title(title):
            remark = 'was taken for a title. Start it with #, or write a setting like mode = "car".'
            doubts.append(on_line(path, title.statement.line, f"{quoted(title.key[0])} {remark}"))
    return chain(top[len(titles) :], entries)


def _choose(chosen: dict[str, Any], key: tuple[str, ...], value: Any, folder: Path) -> None:
    name, *rest = key
    if name == "warm_up" and isinstance(value, bool):
        raise UsageError('warm_up takes names, such as warm_up = ["Mia"].')
    if value == "":
        return
    try:
        if name == "pronounce":
            chosen.setdefault(name, {})[rest[0]] = text(value)
        elif name == "levels":
            chosen.setdefault(name, {})[rest[0]] = level(value)
        elif name == "own_words":
            words = tuple(word.lower() for word in texts(value) if word)
            chosen.setdefault(name, {}).setdefault(rest[0], {})[rest[1].lower()] = words
        elif name in ("players", "warm_up"):
            chosen[name] = check_names(READERS[name](value))
        elif (read := READERS[name](value)) is not None:
            chosen[name] = _beside(folder, name, read) if name in ("pack", "voice") else read
    except ValueError as error:
        raise UsageError(f"{name} cannot be {quoted(value)}. {error}") from None


def _beside(folder: Path, setting: str, value: str) -> str:
    """A file is found from the settings file, not from wherever the program was started."""
    path = folder / os.path.expanduser(value.replace("\\", "/"))  # noqa: PTH111 (never raises)
    if setting == "voice":
        return str(path) if value.lower().endswith(".onnx") else value
    from voice_games.packs.library import means_shipped

    return value.lower() if means_shipped(value.lower(), path) else str(path)


def _spell_names_alike(chosen: dict[str, Any]) -> None:
    """So that [own_words.mia] belongs to the player Mia."""
    spellings = {fold(name): name for name in chosen.get("players", ())}
    if "warm_up" in chosen:
        chosen["warm_up"] = tuple(spellings.get(fold(name), name) for name in chosen["warm_up"])
    for table in {"pronounce", "levels"} & set(chosen):
        chosen[table] = {spellings.get(fold(name), name): value for name, value in chosen[table].items()}
    for name, words in chosen.pop("own_words", {}).items():
        chosen.setdefault("own_words", {}).setdefault(spellings.setdefault(fold(name), name), {}).update(
            words
        )
