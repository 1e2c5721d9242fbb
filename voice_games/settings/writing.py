"""Changing settings in the user's file, and leaving the rest of it as they wrote it."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from voice_games.errors import Failure, UsageError
from voice_games.settings.file import TEMPLATE
from voice_games.settings.model import NO_LIMIT
from voice_games.settings.reading import read_settings
from voice_games.settings.syntax import Statement, cut_comment, is_heading, value_start
from voice_games.storage import disk, paths
from voice_games.storage.text_file import clean_lines, read_text, split_lines

Value = str | float | bool | Sequence[str] | None


def write_settings(changes: Mapping[str, Value], path: Path | None = None) -> Path:
    """Set these, starting from the commented template if there is no file. None unsets one.

    Raises Failure, with the file untouched, if it cannot be written or a value is not allowed.
    """
    path = path or paths.settings_file()
    target = Path(os.path.realpath(path))  # a link stays a link
    exists = os.path.exists(target)  # noqa: PTH110 (never raises)
    content = read_text(path if exists else TEMPLATE)
    for name, value in changes.items():
        content = _changed(path, content, name, _as_toml(value))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with disk.replacing(target, target.stat().st_mode & 0o777 if exists else disk.SHARED) as file:
            file.write(content.encode())
    except OSError as error:
        raise Failure(
            f"Could not write {path}: {error.strerror}. Set VOICE_GAMES_HOME to a folder that can be written."
        ) from None
    return path


def _as_toml(value: Value) -> str:
    if value is None or value == NO_LIMIT:
        value = "" if value is None else "off"
    return json.dumps(value, ensure_ascii=False)


def _changed(path: Path, content: str, name: str, value: str) -> str:
    wanted = read_settings(path, f"{name} = {value}")
    if wanted.faults:
        raise UsageError(wanted.faults[0].removeprefix(f"{path}, line 1: "))
    before = read_settings(path, content)
    lines, clean = split_lines(content), clean_lines(path, content)
    if place := before.places.get((name,)):
        span = slice(place.line - 1, place.last_line)
        lines[span] = _replaced(clean[span], place, value)
    else:
        lines.insert(_place_for(name, clean), f"{name} = {value}")
    content = ("\r\n" if "\r\n" in content else "\n").join(lines)
    after = read_settings(path, content)
    others = {key: kept for key, kept in before.chosen.items() if key != name}
    # A change of players may respell the names in the tables, and loses nothing by it.
    if after.chosen.get(name) != wanted.chosen.get(name) or others.keys() - after.chosen.keys():
        raise Failure(f"Could not change {path} safely. Put this line in it yourself: {name} = {value}")
    return content


def _replaced(lines: list[str], place: Statement, value: str) -> list[str]:
    key, old = place.text[: (start := value_start(place.text))], place.text[start:]
    statement = key + (old[: len(old) - len(old.lstrip())] or " ") + value
    if len(lines) == 1:
        return [lines[0].replace(place.text, statement, 1)]
    first, *rest = (cut_comment(line)[1] for line in lines)
    return [f"{statement} {first}".rstrip(), *filter(None, rest)]


def _place_for(name: str, lines: list[str]) -> int:
    """Under its commented example, or else above the first heading and that heading's comments."""
    end = next((at for at, line in enumerate(lines) if is_heading(cut_comment(line)[0].strip())), None)
    for at, line in enumerate(lines[:end]):
        if re.match(rf"#\s*{re.escape(name)}\s*=", line):
            return at + 1
    if end is None:
        end = len(lines)
    else:
        while end and lines[end - 1].startswith("#"):
            end -= 1
    while end and not lines[end - 1].strip():
        end -= 1
    return end
