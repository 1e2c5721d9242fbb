"""Settings as people type them: TOML, with its usual slips forgiven.

`tomllib` reads each value. Lines are split here, because it neither forgives nor tells on which
line a key was.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import LONGEST_LINE, quoted

_DOUBLE = '"\u201c\u201d\u201e'
_SINGLE = "'\u2018\u2019"
# A quote opens only at the start of a word, and a single one closes only at its end: O'Neil is a name.
_STRING = re.compile(
    rf"""(?<![^\s\[{{,;=:.])(?> "(?:[^"\\]|\\.)*" | [{_DOUBLE}][^{_DOUBLE}]*[{_DOUBLE}]
                              | [{_SINGLE}].*?[{_SINGLE}](?!\w) )""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?:^|(?<=[\s\]}\0\d%])|(?<=true)|(?<=false))#|^\s*(?:;|//)")
# "Room 2#B" and "USB Audio #2" are whole names, even without their quotes.
_BARE_NAME = re.compile(r"\s*(?:speaker|mic|microphone|button|pack|voice)\s*[=:]\s*[^\s\0#]", re.IGNORECASE)
_COMMENT_AFTER_NAME = re.compile(r"#(?=\s|$)|(?<=\s)#(?!\d|[A-Z]\s*$)")
_NEXT_SETTING = re.compile(r";(?=[^;=]*=)")
_NAME_KEYS = ("players", "player", "warmup")
_FILE_KEYS = ("pack", "voice")


@dataclass(frozen=True)
class Statement:
    line: int
    last_line: int
    text: str  # without its comments


@dataclass(frozen=True)
class Entry:
    statement: Statement
    section: tuple[str, ...]
    key: tuple[str, ...]
    value: Any = None  # None when the line is not `key = value`, and `key` is all of it
    problem: str = ""


def read_entries(lines: Sequence[str]) -> Iterator[Entry]:
    """Every entry. One that cannot be read has a `problem`, and costs no other."""
    section: tuple[str, ...] = ()
    for statement in _statements(lines):
        text = statement.text
        if _depth(text) > 0:
            yield Entry(statement, section, (text,), problem="a [ is never closed. Add the ].")
        elif is_heading(text):
            section = _key(text[1:-1])
        elif not (start := value_start(text)):
            yield Entry(statement, section, (text,))
        else:
            key = _key(text[: start - 1])
            try:
                value = _value(text[start:].strip(), key[-1].lower())
            except ValueError as error:
                yield Entry(statement, section, key, "", str(error))
            else:
                yield from (Entry(statement, section, *pair) for pair in _flatten(key, value))


def value_start(text: str) -> int:
    """Where the value of a statement begins, or 0 if it has none."""
    masked = _mask(text)
    sign = re.search("=", masked) or re.search(r"[:;,\t]", masked)
    return sign.end() if sign else 0


def is_heading(text: str) -> bool:
    return text.startswith("[") and text.endswith("]") and "=" not in _mask(text)


def cut_comment(line: str) -> tuple[str, str]:
    masked = _mask(line)
    comment = (_COMMENT_AFTER_NAME if _BARE_NAME.match(masked) else _COMMENT).search(masked)
    return (line[: comment.start()], line[comment.start() :]) if comment else (line, "")


def _statements(lines: Sequence[str]) -> Iterator[Statement]:
    """Each setting or heading. Only a list may run over several lines."""
    start, text, depth = 0, "", 0
    for number, line in enumerate(lines, 1):
        if not (line := cut_comment(line)[0].strip()):
            continue
        if depth and ("=" in _mask(line) or line.startswith("[") or len(text) > LONGEST_LINE):
            yield Statement(start, number - 1, text)
            depth = 0
        start, text = (start, f"{text} {line}") if depth else (number, line)
        depth = max(0, depth + _depth(line))
        if not depth:
            parts = (part.rstrip(" \t,;") for part in _split(text, _NEXT_SETTING))
            yield from (Statement(start, number, part) for part in parts if part.strip(" =-"))
    if depth:
        yield Statement(start, len(lines), text)


def _depth(text: str) -> int:
    masked = _mask(text)
    return masked.count("[") - masked.count("]")


def _mask(text: str) -> str:
    """The text with whatever is in quotes blanked out, so that its punctuation can be searched."""
    return _STRING.sub(lambda string: "\0" * len(string[0]), text)


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    cuts = [0, *(end for match in separator.finditer(_mask(text)) for end in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def between_names() -> re.Pattern[str]:
    """What divides "Mia, Sam, and Leo"."""
    joiner = file_words()["settings"]["joiner"]
    return re.compile(rf"(?:[,;]\s*|\s)(?:{joiner})\s|[,;]", re.IGNORECASE)


def _key(text: str) -> tuple[str, ...]:
    # Only a dot between two words divides: "../x" and "Mr. Bear" are names.
    return tuple(_unquote(part) for part in _split(text, re.compile(r"(?<=[\w\0])\.(?=[\w\0])")))


def _unquote(text: str) -> str:
    if not _STRING.fullmatch(text):
        return text
    parsed = _toml(text)
    return parsed if isinstance(parsed, str) else text[1:-1]


def _value(text: str, key: str) -> Any:
    value = _toml(text)
    # "C:\new\toys.txt" is good TOML, for a text with a line break and a tab in it.
    if key in _FILE_KEYS and isinstance(value, str) and not value.isprintable():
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
        divider = between_names() if re.sub(r"[\W_]", "", key) in _NAME_KEYS else re.compile("[,;]")
        items = _split(text[1:-1] if bracketed else text, divider)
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
