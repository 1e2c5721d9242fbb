"""Splits a settings file into statements, forgiving what people type in place of TOML.

Lines are split here because `tomllib` refuses missing quotes, `configparser` joins an indented line to
the one above, and neither tells which line a key was on.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import quoted

Key = tuple[str, ...]

WORDS = file_words()["settings"]
BETWEEN_NAMES = rf"(?i)(?:[,;]\s*|\s)(?:{WORDS['joiner']})\s|[,;]"  # as in "Mia, Sam, and Leo"

_DOUBLE = '"\u201c\u201d\u201e'
_SINGLE = "'\u2018\u2019"
# A quote opens only at the start of a word, and a single one closes only at its end: O'Neil is a name.
# An unclosed single quote gives up at the next opening one, so that a line full of them is read quickly.
_STRING = re.compile(
    rf"""(?<![^\s\[{{,;=:.])(?> "(?:[^"\\]|\\.)*" | [{_DOUBLE}][^{_DOUBLE}]*[{_DOUBLE}]
                              | [{_SINGLE}](?:(?!\W[{_SINGLE}]\w).)*?[{_SINGLE}](?!\w) )""",
    re.VERBOSE,
)
_COMMENT = r"(?:^|(?<=[\s\]}\0\d%])|(?<=true)|(?<=false))#|^\s*(?:;|//)"
# "Room 2#B" and "USB Audio #2" are whole names, even without their quotes.
_UNQUOTED_NAME = r"(?i)\s*(?:speaker|mic|microphone|button|pack|voice)\s*[=:]\s*[^\s\0#]"
_COMMENT_AFTER_NAME = r"#(?=\s|$)|(?<=\s)#(?!\d|[A-Z]\s*$)"
_LONGEST_LIST = 10_000  # characters


@dataclass(frozen=True)
class Statement:
    """A heading, a key with its value, or some other words."""

    line: int
    last_line: int
    text: str  # without its comments
    section: Key = ()  # the heading that it is, or that it stands under
    is_heading: bool = False
    key: Key = ()
    value: str = ""  # as it was typed


def statements(lines: Sequence[str]) -> Iterator[Statement]:
    section: Key = ()
    for first, last, joined in _join_lists(lines):
        for part in _split(joined, ";(?=[^;=]*=)"):
            text = part.rstrip(" \t,;")
            sign = re.search("=", _mask(text))
            if text.startswith("[") and text.endswith("]") and not sign:
                section = _key(text[1:-1])
                yield Statement(first, last, text, section, is_heading=True)
            elif not text.strip(" =-"):  # a title's underline
                continue
            elif sign := sign or re.search(r"[:;,\t]", _mask(text)):
                key, value = _key(text[: sign.start()]), text[sign.end() :].strip()
                yield Statement(first, last, text, section, key=key, value=value)
            else:
                yield Statement(first, last, text, section)


def parse_value(text: str) -> Any:
    """What TOML makes of it, or else a text or a list of texts. Raises ValueError if it is ambiguous."""
    # Quoting anew mends curly quotes, and the single backslashes of a Windows path.
    for attempt in (text, _STRING.sub(lambda string: json.dumps(string[0][1:-1], ensure_ascii=False), text)):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {attempt}")["value"]
    if _open_brackets(text) > 0:
        raise ValueError("a [ is never closed. Add the ].")
    if re.search(rf"[{_DOUBLE}]|(?<!\w)[{_SINGLE}]", _mask(text)):
        raise ValueError(f"a quotation mark has no partner in {quoted(text)}. Add the other one.")
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].strip(" ,;")
    if not _STRING.search(text):
        return text
    items = [item for item in _split(text, BETWEEN_NAMES) if item]
    if any(_STRING.search(item) and not _STRING.fullmatch(item) for item in items):
        raise ValueError(f"there is text beside the quotes in {quoted(text)}. Add a comma, or remove it.")
    return [_unquote(item) for item in items]


def flatten(key: Key, value: Any) -> Iterator[tuple[Key, Any]]:
    """Each value in a table of any depth, with its whole key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from flatten((*key, name), inner)
    else:
        yield key, value


def split_comment(line: str) -> tuple[str, str]:
    masked = _mask(line)
    comment = re.search(_COMMENT_AFTER_NAME if re.match(_UNQUOTED_NAME, masked) else _COMMENT, masked)
    return (line[: comment.start()], line[comment.start() :]) if comment else (line, "")


def _join_lists(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each line without its comment, after its first and last number: a list may run over several."""
    first, last, text, depth = 0, 0, "", 0
    for number, line in enumerate(lines, 1):
        if not (line := split_comment(line)[0].strip()):
            continue
        # A list that is never closed ends at the next setting or heading.
        if depth > 0 and "=" not in _mask(line) and line[0] != "[" and len(text) < _LONGEST_LIST:
            last, text, depth = number, f"{text} {line}", depth + _open_brackets(line)
        else:
            yield first, last, text
            first, last, text, depth = number, number, line, _open_brackets(line)
    yield first, last, text


def _open_brackets(text: str) -> int:
    masked = _mask(text)
    return masked.count("[") - masked.count("]")


def _mask(text: str) -> str:
    """The text with whatever is in quotes blanked out, so that its punctuation can be searched."""
    return _STRING.sub(lambda string: "\0" * len(string[0]), text)


def _split(text: str, separator: str) -> list[str]:
    cuts = [0, *(end for match in re.finditer(separator, _mask(text)) for end in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _key(text: str) -> Key:
    # Only a dot between two words divides: "../x" and "Mr. Bear" are names.
    return tuple(map(_unquote, _split(text, r"(?<=[\w\0])\.(?=[\w\0])")))


def _unquote(text: str) -> str:
    return str(parse_value(text)) if _STRING.fullmatch(text) else text
