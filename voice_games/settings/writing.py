"""Changes settings in the user's file, and leaves the rest of it as they wrote it.

The file may not be strict TOML, so it is edited line by line, and tomlkit writes each key and value.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from voice_games.errors import Failure, UsageError
from voice_games.settings.model import NO_LIMIT
from voice_games.settings.reading import TEMPLATE, folded, read_entry, read_settings, whole_key
from voice_games.settings.syntax import Key, Statement, flatten, split_comment, statements
from voice_games.storage import disk, paths
from voice_games.storage.text_file import clean_lines, read_text


def write_settings(changes: Mapping[str, Any], path: Path | None = None) -> Path:
    """Set these, starting from the commented template if there is no file.

    None unsets a setting. A list or a table replaces the one in the file, as in `Settings.but`.
    Raises Failure, with the file untouched, if it cannot be written or a value is not allowed.
    """
    path = path or paths.settings_file()
    target = Path(os.path.realpath(path))  # a link stays a link
    exists = os.path.exists(target)  # noqa: PTH110 (never raises)
    content = read_text(path if exists else TEMPLATE)
    lines = clean_lines(path, content)
    for name, value in changes.items():
        _change(path, lines, name, {} if value is None else dict(flatten((name,), value)))
    line_end = "\r\n" if "\r\n" in content else "\n"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with disk.replacing(target, target.stat().st_mode & 0o777 if exists else disk.SHARED) as file:
            # An empty file would be taken for one that a power cut has emptied.
            file.write((line_end.join(lines) or line_end).encode())
    except OSError as error:
        raise Failure(
            f"Could not write {path}: {error.strerror}. Set VOICE_GAMES_HOME to a folder that can be written."
        ) from None
    return path


def _change(path: Path, lines: list[str], name: str, entries: dict[Key, Any]) -> None:
    expected = {key: value for key, value in read_settings(path, lines).values.items() if key[0] != name}
    try:
        for key, value in entries.items():
            expected |= read_entry(key, value, path.parent)
    except ValueError as error:
        raise UsageError(str(error)) from None
    unwritten = {folded(key): (key, value) for key, value in entries.items() if value is not None}
    for statement in reversed(list(statements(lines))):  # from the foot, so that line numbers hold
        key = whole_key(statement.section, statement.key)
        if statement.key and key[0] == name:
            _replace(lines, statement, unwritten.pop(folded(key), (key, None))[1])
    for key, value in unwritten.values():
        _insert(lines, key, value)
    if _by_folded_key(read_settings(path, lines).values) != _by_folded_key(expected):
        raise Failure(f"Could not change {name} in {path} safely. Change it there in a text editor.")


def _replace(lines: list[str], old: Statement, value: Any) -> None:
    """None removes the statement. Its comments stay either way."""
    start = old.text.removesuffix(old.value) if old.value else f"{old.text} "
    new = "" if value is None else start + _as_toml(value)
    first, *rest = lines[(span := slice(old.line - 1, old.last_line))]
    first = f"{new} {split_comment(first)[1]}" if rest else first.replace(old.text, new, 1)
    comments = (split_comment(line)[1] for line in rest)
    lines[span] = filter(None, [first.rstrip() if new else first.strip(" \t;"), *comments])


def _insert(lines: list[str], key: Key, value: Any) -> None:
    """An entry of a table goes under its heading, and any other setting above the first heading."""
    line = f"{tomlkit.key(key[-1]).as_string()} = {_as_toml(value)}"
    found = list(statements(lines))
    if table := key[:-1]:
        siblings = [each for each in found if folded(whole_key(each.section, ())) == folded(table)]
        if siblings:
            lines.insert(siblings[-1].last_line, line)
        else:
            lines += [f"[{tomlkit.key(table).as_string()}]", line, ""]
        return
    end = next((each.line - 1 for each in found if each.is_heading), len(lines))
    examples = [at for at, text in enumerate(lines[:end]) if re.match(rf"#\s*{key[0]}\s*=", text)]
    while 0 < end < len(lines) and lines[end - 1].startswith("#"):  # these comments are the heading's
        end -= 1
    while end and not lines[end - 1].strip():
        end -= 1
    lines.insert(examples[0] + 1 if examples else end, line)


def _as_toml(value: Any) -> str:
    return str(tomlkit.item("off" if value == NO_LIMIT else value).as_string())


def _by_folded_key(values: dict[Key, Any]) -> dict[Key, Any]:
    return {folded(key): value for key, value in values.items()}
