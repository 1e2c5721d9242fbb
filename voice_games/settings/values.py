"""What each setting may be. A reader raises ValueError, whose message says what would do."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, get_args

from voice_games.settings.model import MODES, NO_LIMIT, AnswerBy, Level
from voice_games.settings.syntax import between_names
from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import has_control_character, nearest

Reader = Callable[[Any], Any]

_YES, _NO, _ENDLESS = (tuple(file_words()["settings"][kind]) for kind in ("yes", "no", "endless"))
_AMOUNT = re.compile(r"(\d{1,6}(?:[.,]\d*)?|[.,]\d+)\s*([a-z%]*)")
_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
}


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or has_control_character(str(value)):
        raise ValueError("Write one piece of plain text, in quotes.")
    return str(value).strip()


def texts(value: Any) -> list[str]:
    """A list, or one text with commas or semicolons in it."""
    items = value if isinstance(value, list) else re.split("[,;]", text(value))
    try:
        return [text(item) for item in items]
    except ValueError:
        raise ValueError('Write a list of plain texts, such as ["one", "two"].') from None


def _names(value: Any) -> list[str]:
    return texts(value if isinstance(value, list) else between_names().split(text(value)))


def _word(value: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(value)).lower().split()).rstrip(".")


def _flag(value: Any) -> bool:
    if _word(value) not in _YES + _NO:
        raise ValueError("Write true or false.")
    return _word(value) in _YES


def _one_of(*choices: str) -> Reader:
    def read(value: Any) -> str:
        word = re.sub(r"[\s_/-]+(?:(?:or|and) )?", "-", _word(value))
        for choice in choices:
            if choice.replace("-", "") == word.replace("-", ""):
                return choice
        guess = f'Did you mean "{near}"? ' if (near := nearest(word, choices)) else ""
        raise ValueError(f"{guess}Choose from {', '.join(choices)}.")

    return read


def _amount(value: Any, mend: str) -> tuple[float, str]:
    if not (match := _AMOUNT.fullmatch(_word(value))):
        raise ValueError(mend)
    return float(match[1].replace(",", ".")), match[2]


def _share(least: float, most: float, words: Mapping[str, float]) -> Reader:
    mend = f'Write a number from {least:g} to {most:g}, or from "{least:.0%}" to "{most:.0%}".'

    def read(value: Any) -> float:
        if _word(value) in words:
            return words[_word(value)]
        number, unit = _amount(value, mend)
        # A bare 80 can only be per cent. A bare 8 could be out of ten, so it is refused.
        if unit in ("%", "percent") or (not unit and number > 10):
            number /= 100
        if unit not in ("", "x", "%", "percent") or not least <= number <= most:
            raise ValueError(mend)
        return number

    return read


def _duration(unit: str, least: float, most: float, endless: tuple[str, ...] = ()) -> Reader:
    mend = f"Write a number of {unit} from {least:g} to {most:g}" + (', or "off".' if endless else ".")

    def read(value: Any) -> float:
        if _word(value) in endless:
            return NO_LIMIT
        number, given = _amount(value, mend)
        if given and given not in _SECONDS:
            raise ValueError(mend)
        number = number * _SECONDS[given or unit] / _SECONDS[unit]
        if not least <= number <= most:
            raise ValueError(mend)
        return number

    return read


def _unless_default(value: Any) -> str | None:
    return None if text(value).lower() in ("", "default") else text(value)


_FLAGS = """hints talk_over learn_words second_try word_summary strict_hearing even_speech calm fade
offer_again doze_off plain"""

level = _one_of(*get_args(Level))

READERS: Mapping[str, Reader] = {
    "mode": _one_of(*MODES),
    "players": _names,
    "warm_up": _names,
    "voice": _unless_default,
    "speed": _share(0.5, 2, {"slow": 0.85, "normal": 1.0, "fast": 1.15}),
    "volume": _share(0.05, 1, {}),
    "volume_limit": _share(0.05, 1, dict.fromkeys(_ENDLESS, 1.0)),
    "patience": _duration("seconds", 1, 3600, _ENDLESS),
    "sleep_timer": _duration("minutes", 0.01, 1440, (*_ENDLESS, "0", "0.0")),
    "companion": _one_of("gentle", "sharp"),
    "pack": _unless_default,
    "speaker": _unless_default,
    "microphone": _unless_default,
    "button": _unless_default,
    "answer_by": _one_of(*get_args(AnswerBy)),
    "scan_seconds": _duration("seconds", 0.5, 60),
    "lead_in": _duration("seconds", 0, 3),
    **dict.fromkeys(_FLAGS.split(), _flag),
}
