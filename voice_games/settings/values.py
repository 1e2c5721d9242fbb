"""Turns a value as it was typed into the type that its setting has, and checks it."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from voice_games.settings.model import Names, Settings
from voice_games.settings.player_names import check_names
from voice_games.settings.syntax import BETWEEN_NAMES, WORDS
from voice_games.storage.text_file import has_control_character, nearest, quoted

TYPES = get_type_hints(Settings, include_extras=True)
del TYPES["chosen"]

_FLAGS = dict.fromkeys(WORDS["yes"], True) | dict.fromkeys(WORDS["no"], False)
_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
}


def layers(name: str) -> list[Any]:
    """The setting's type and then, if it is a table, the type of each level within it."""
    types = [TYPES[name]]
    while get_origin(types[-1]) is Mapping:
        types.append(get_args(types[-1])[1])
    return types


def takes_any_text(name: str) -> bool:
    return TYPES[name] in (str, str | None, Names)


def read_value(name: str, value: Any) -> Any:
    """For a table, the value is one entry's. Raises ValueError, with a message that says what would do."""
    kind = layers(name)[-1]
    try:
        if kind is bool:
            mend = "Write true or false."
            return _FLAGS[_word(value)]
        if get_origin(kind) is Literal:
            guess = f'Did you mean "{near}"? ' if (near := nearest(_word(value), get_args(kind))) else ""
            mend = f"{guess}Choose from {', '.join(get_args(kind))}."
            return {_letters(choice): choice for choice in get_args(kind)}[_letters(_word(value))]
        if kind == Names:
            mend = 'Write a list of plain texts, such as ["Mia", "Sam"].'
            return check_names(_texts(value, BETWEEN_NAMES))
        if get_origin(kind) is tuple:
            mend = 'Write a list of plain texts, such as ["yeah", "yup"].'
            return tuple(text.lower() for text in _texts(value, "[,;]") if text)
        if kind in (str, str | None):
            mend = "Write one piece of plain text, in quotes."
            return _text(value)
        mend = _range_in_words(get_args(kind)[1])
        return _number(value, kind)
    except (KeyError, ValueError, msgspec.ValidationError):
        raise ValueError(f"{name} cannot be {quoted(value)}. {mend}") from None


def _word(value: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(value)).lower().split()).rstrip(".")


def _letters(choice: str) -> str:
    """One spelling for "yes-no", "yes/no" and "yes or no"."""
    return re.sub(r"[\s_/-]+(?:(?:or|and) )?", "", choice)


def _text(value: Any) -> str:
    text = str(msgspec.convert(value, str | int))
    if has_control_character(text):
        raise ValueError(text)
    return text.strip()


def _texts(value: Any, separator: str) -> list[str]:
    items = value if isinstance(value, list | tuple) else re.split(separator, _text(value))
    return [_text(item) for item in items]


def _number(value: Any, kind: Any) -> float:
    extra = get_args(kind)[1].extra
    words: dict[str, float] = extra["words"]
    if (word := "off" if _word(value) in WORDS["endless"] else _word(value)) in words:
        return words[word]
    if not (match := re.fullmatch(r"([\d.,]{1,25})\s*([a-z%]*)", word)):
        raise ValueError(word)
    number, unit = float(match[1].replace(",", ".")), match[2]
    if extra["unit"] == "%":
        # A bare 80 can only be per cent. A bare 8 could be out of ten, so it is refused.
        number /= {"%": 100, "percent": 100, "x": 1, "": 100 if number > 10 else 1}[unit]
    else:
        number = number * _SECONDS[unit or extra["unit"]] / _SECONDS[extra["unit"]]
    return words["zero"] if number == 0 and "zero" in words else float(msgspec.convert(number, kind))


def _range_in_words(limits: Any) -> str:
    span = f"from {limits.ge:g} to {limits.le:g}"
    if limits.extra["unit"] == "%":
        return f'Write a number {span}, or from "{limits.ge:.0%}" to "{limits.le:.0%}".'
    or_off = ', or "off"' if "off" in limits.extra["words"] else ""
    return f"Write a number of {limits.extra['unit']} {span}{or_off}."
