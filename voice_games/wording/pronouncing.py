"""Names as the voice can say them. Left alone, it spells out "Jr.", and any other alphabet."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from typing import Any

from voice_games.resources import PROMPTS

_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|[&+/]")
_LONGEST_INITIALS = 3


@lru_cache(maxsize=256)
def speakable(name: str) -> str:
    """The name to give to the voice. An ordinary one comes back as it is."""
    words = _words(name) or _WORD.findall(_romanised(name)) or [_rules()["nameless"]]
    return " ".join(filter(None, (_said(words, at) for at in range(len(words)))))


def name_problem(name: str) -> str | None:
    """For a grown-up: why the voice may get this name wrong, and the mend. None for an ordinary name."""
    said = speakable(name)
    if any(map(_is_spelt_out, said.split())):
        problem = f'The voice will spell out "{name}" letter by letter, as "{said}".'
    elif _letters(said) != _letters(name) or any(unicodedata.category(char) == "So" for char in name):
        problem = f'The voice will say "{name}" as "{said}".'
    else:
        return None
    return f'{problem} To change that, respell it under [pronounce] in the settings: "{name}" = "{said}"'


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads((PROMPTS / "pronouncing.toml").read_text(encoding="utf-8"))


def _words(name: str) -> list[str]:
    """In letters that the voice reads, and without decoration."""
    rules, chars = _rules(), []
    for char in unicodedata.normalize("NFKC", name.replace("\u2122", "")).replace("\u2019", "'"):
        kind = unicodedata.category(char)
        if char.isascii() or char.lower() in rules["letters"]:
            chars.append(char)
        elif kind[0] in "LMN":
            chars.append(_romanised(char).strip("'`"))
        elif kind != "Cf":
            chars.append(" ")
    words = _WORD.findall("".join(chars))
    while words and words[0] in rules["anywhere"]:
        del words[0]
    while words and words[-1] in rules["anywhere"]:
        del words[-1]
    return words


def _romanised(text: str) -> str:
    from anyascii import anyascii

    return anyascii(text)


def _said(words: list[str], at: int) -> str:
    rules, word = _rules(), words[at]
    # "Mai Vi" and "Wang Xi" end in names, not numerals.
    is_name = word.istitle() and word.lower() in ("vi", "xi")
    before = rules["before"] if at < len(words) - 1 else {}
    after = rules["after"] if at and not is_name else {}
    return str({**rules["anywhere"], **before, **after}.get(word.lower(), word))


def _is_spelt_out(word: str) -> bool:
    is_initials = len(word) == 1 or (word.isupper() and len(word) <= _LONGEST_INITIALS)
    return word.isalpha() and not is_initials and not set(_romanised(word).lower()) & set(_rules()["vowels"])


def _letters(text: str) -> list[str]:
    return [char for char in unicodedata.normalize("NFC", text) if char.isalnum()]
