"""Settings as people type them: TOML, with its usual slips forgiven.

`tomllib` reads each value. Lines are split here, because it neither forgives nor tells on which
line a key was.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_games.storage.text_file import LONGEST_LINE, mistake, quoted, read_lines

_DOUBLE = '"\u201c\u201d\u201e'
_SINGLE = "'\u2018\u2019"
# A quote opens only at the start of a word, and a single one closes only at its end: O'Neil is a name.
_STRING = re.compile(
    rf"""(?<![^\s\[{{,;=:.])(?> "(?:[^"\\]|\\.)*" | [{_DOUBLE}][^{_DOUBLE}]*[{_DOUBLE}]
                              | [{_SINGLE}].*?[{_SINGLE}](?!\w) )""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?:^|(?<=[\s\]}\0\d]))#|^\s*(?:;|//)")
_NEXT_SETTING = re.compile(r";(?=[^;=]*=)")
_FILE_KEYS = ("pack", "voice")


@dataclass(frozen=True)
class Entry:
    line: int
    section: tuple[str, ...]
    key: tuple[str, ...]
    value: Any  # None when the line is not `key = value`, and `key` is all of it


def read_entries(path: Path) -> Iterator[Entry]:
    section: tuple[str, ...] = ()
    for number, text in _statements(path):
        masked = _mask(text)
        sign = re.search("=", masked) or re.search(r"[:;,\t]", masked)
        if text.startswith("[") and text.endswith("]") and "=" not in masked:
            section = _key(text[1:-1])
        elif not sign:
            yield Entry(number, section, (text,), None)
        else:
            key = _key(text[: sign.start()])
            try:
                value = _value(text[sign.end() :].strip(), key[-1].lower() in _FILE_KEYS)
            except ValueError as error:
                raise mistake(path, number, str(error)) from None
            yield from (Entry(number, section, *pair) for pair in _flatten(key, value))


def _statements(path: Path) -> Iterator[tuple[int, str]]:
    """Each setting or heading, without comments, with the line on which it starts."""
    start, text, depth = 0, "", 0
    for number, line in enumerate(read_lines(path), 1):
        if comment := _COMMENT.search(_mask(line)):
            line = line[: comment.start()]
        masked = _mask(line)
        start, text = start if depth else number, f"{text} {line}".strip()
        depth = max(0, depth + masked.count("[") - masked.count("]"))
        if len(text) > LONGEST_LINE:
            break
        if not depth:
            parts = (part.rstrip(" \t,;") for part in _split(text, _NEXT_SETTING))
            yield from ((start, part) for part in parts if part.strip(" =-"))
            text = ""
    if text:
        raise mistake(path, start, "a [ is never closed. Add the ].")


def _mask(text: str) -> str:
    """The text with whatever is in quotes blanked out, so that its punctuation can be searched."""
    return _STRING.sub(lambda string: "\0" * len(string[0]), text)


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    cuts = [match.start() for match in separator.finditer(_mask(text))]
    return [text[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _key(text: str) -> tuple[str, ...]:
    # Only a dot between two words divides: "../x" and "Mr. Bear" are names.
    return tuple(_unquote(part) for part in _split(text, re.compile(r"(?<=[\w\0])\.(?=[\w\0])")))


def _unquote(text: str) -> str:
    if not _STRING.fullmatch(text):
        return text
    parsed = _toml(text)
    return parsed if isinstance(parsed, str) else text[1:-1]


def _value(text: str, names_file: bool) -> Any:
    value = _toml(text)
    # "C:\new\toys.txt" is good TOML, for a text with a line break and a tab in it.
    if names_file and isinstance(value, str) and not value.isprintable():
        return text[1:-1]
    if value is not None:
        return value
    if _STRING.fullmatch(text):
        return text[1:-1]
    straightened = _STRING.sub(lambda string: f'"{string[0][1:-1]}"', text)
    if text.startswith("{") and (value := _toml(straightened)) is not None:
        return value
    masked = _mask(text)
    if re.search(rf"[{_DOUBLE}]|(?<!\w)[{_SINGLE}]", masked):
        raise ValueError(f"a quotation mark has no partner in {quoted(text)}. Add the other one.")
    bracketed = text.startswith("[") and text.endswith("]")
    if bracketed or "\0" in masked:
        items = _split(text[1:-1] if bracketed else text, re.compile("[,;]"))
        if any("\0" in _mask(item) and not _STRING.fullmatch(item) for item in items):
            raise ValueError(f"there is text beside the quotes in {quoted(text)}. Add a comma, or remove it.")
        return [_unquote(item) for item in items if item]
    return text


def _toml(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return None


def _flatten(key: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten((*key, name), inner)
    else:
        yield key, value
