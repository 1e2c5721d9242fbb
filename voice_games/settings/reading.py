"""Reads all that it can of a settings file's lines, and lists the mistakes."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

from voice_games.errors import UsageError
from voice_games.settings.model import Names
from voice_games.settings.player_names import fold
from voice_games.settings.syntax import WORDS, Key, Statement, flatten, parse_value, statements
from voice_games.settings.values import TYPES, layers, read_value, takes_any_text
from voice_games.storage.text_file import nearest, on_line, quoted

TEMPLATE = Path(__file__).with_name("template.toml")

_MOST_TITLES = 5
_MOST_FAULTS = 50  # with more, it is some other kind of file
_SPELLINGS = {
    re.sub("[ _]", "", each): name for name in TYPES for each in (name, *WORDS["also"].get(name, ()))
}
_SINGLE_VALUED = [name for name in TYPES if len(layers(name)) == 1]
# TOML takes "new\toys.txt" to have a tab in it.
_WINDOWS_PATH = str.maketrans({"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t"})


@dataclass
class Reading:
    values: dict[Key, Any] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # lines taken for a title that may be something else

    def chosen(self) -> dict[str, Any]:
        """The values as `Settings` takes them. Names are spelt as in `players`, wherever they stand."""
        spellings = {fold(name): name for name in self.values.get(("players",), ())}
        chosen: dict[str, Any] = {}
        for (name, *rest), value in self.values.items():
            if TYPES[name] == Names:
                value = tuple(spellings.get(fold(each), each) for each in value)
            if not rest:
                chosen[name] = value
                continue
            table, player = chosen.setdefault(name, {}), spellings.setdefault(fold(rest[0]), rest[0])
            table[player] = table.get(player, {}) | {rest[1].lower(): value} if rest[1:] else value
        return chosen


def read_settings(path: Path, lines: Sequence[str]) -> Reading:
    reading, found = Reading(), statements(lines)
    top = list(islice(found, _MOST_TITLES + 1))
    titles = list(takewhile(_may_be_title, top))
    if titles == top:  # words, but no setting: some other kind of file
        titles = []
    for title in titles:
        rest, usual = re.subn(WORDS["title"], "", title.text.lower())
        if not usual or _setting_meant(rest):
            remark = 'was taken for a title. Start it with #, or write a setting like mode = "car".'
            reading.doubts.append(on_line(path, title.line, f"{quoted(title.text)} {remark}"))
    set_on: dict[Key, int] = {}
    for statement in chain(top[len(titles) :], found):
        try:
            for key, typed in _entries(statement):
                if line := set_on.get(folded(key)):
                    raise ValueError(f"{quoted(key[-1])} is also set on line {line}. Keep only one.")
                set_on[folded(key)] = statement.line
                reading.values |= read_entry(key, typed, path.parent)
        except (ValueError, UsageError) as error:
            reading.faults.append(on_line(path, statement.line, str(error)))
            if len(reading.faults) == _MOST_FAULTS:
                break
    return reading


def read_entry(key: Key, typed: Any, folder: Path) -> dict[Key, Any]:
    """The key with its checked value, or nothing if it is left unset. Raises ValueError or UsageError."""
    name = key[0]
    _check_key(key)
    if name in ("pack", "voice") and isinstance(typed, str):
        typed = typed.translate(_WINDOWS_PATH)
    if typed in ("", None):
        return {}
    value = read_value(name, typed)
    if isinstance(value, str) and len(key) == 1 and value.lower() in ("", "default"):
        return {}
    return {key: _beside(folder, name, value) if name in ("pack", "voice") else value}


def whole_key(section: Key, key: Key) -> Key:
    """The setting's own name, and then the keys under it."""
    # A setting added at the foot of the file is meant as one, whatever heading stands above it.
    stands_alone = len(key) == 1 and _setting_name(key[0]) in _SINGLE_VALUED
    if not stands_alone and _setting_name(" ".join(section)) not in WORDS["plain_sections"]:
        key = section + key
    return (*map(_setting_name, key[:1]), *key[1:])


def folded(key: Key) -> Key:
    return tuple(map(fold, key))


def _entries(statement: Statement) -> list[tuple[Key, Any]]:
    if statement.is_heading:
        return []
    if not statement.key:
        example = _setting_meant(statement.text) or 'mode = "car"'
        mend = "Add the ]." if statement.text[0] == "[" else f"Write it like {example}, or start it with #."
        raise ValueError(f"{quoted(statement.text)} is not a setting. {mend}")
    entries = flatten(statement.key, parse_value(statement.value))
    return [(whole_key(statement.section, key), value) for key, value in entries]


def _check_key(key: Key) -> None:
    if key[0] in TYPES and len(key) == len(layers(key[0])):
        return
    if example := re.search(rf"# (\[{re.escape(key[0])}[].].*)\n# (.*)", TEMPLATE.read_text("utf-8")):
        mend = f"Under {example[1]}, write lines such as: {example[2]}"
        raise ValueError(f"this is not how {key[0]} is written. {mend}")
    near = nearest(key[0], TYPES) or nearest(_setting_name(key[-1]), TYPES)
    mend = f"Did you mean {near}?" if near else f"The settings are {', '.join(TYPES)}."
    raise ValueError(f"there is no setting called {quoted('.'.join(key))}. {mend}")


def _beside(folder: Path, setting: str, value: str) -> str:
    """A file is found from the settings file, not from wherever the program was started."""
    path = folder / os.path.expanduser(value)  # noqa: PTH111 (never raises)
    if setting == "voice":
        return str(path) if value.lower().endswith(".onnx") else value
    from voice_games.packs.library import means_shipped

    return value.lower() if means_shipped(value.lower(), path) else str(path)


def _setting_name(key: str) -> str:
    """One spelling for "Sleep timer", "sleep-timer" and "sleepTimer"."""
    name = re.sub(r"[\s_-]+", "_", key.strip().lower())
    return _SPELLINGS.get(name.replace("_", ""), name)


def _may_be_title(statement: Statement) -> bool:
    if statement.key or statement.text[0] == "[" or statement.section:
        return False
    words = re.findall(r"\w+", line := statement.text.lower())
    starts_with_setting = any("".join(words[:count]) in _SPELLINGS for count in (1, 2))
    return bool(re.search(WORDS["title"], line)) or not (starts_with_setting or _setting_meant(line))


def _setting_meant(line: str) -> str | None:
    """The setting in words such as "max volume 30" or "bedtime mode", as it should be written."""
    words = re.findall(r"[\w%.-]+", line.lower())[:12]
    for length in (2, 1):
        for at in range(len(words) - length + 1):
            name, after = _setting_name(" ".join(words[at : at + length])), words[at + length :]
            if name in _SINGLE_VALUED and not takes_any_text(name):
                for value in (" ".join(after), *after, *reversed(words[:at])):
                    with suppress(ValueError):
                        read_value(name, value)
                        return f'{name} = "{value}"'
    return None
