"""A picture for a word, for players who cannot read."""

import tomllib
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

_PICTOGRAPHS = range(0x1F300, 0x1FB00)


@lru_cache(2048)
def emoji(thing: str, folder: Path) -> str:
    """From the prompts' table, or else by its name in Unicode. Empty if there is none."""
    whole = thing.casefold()
    # The last word says what a thing is, as in "polar bear" or "is it a cat".
    for word in (whole, *whole.split()[-1:]):
        for name in (word, word.removesuffix("s")):
            if picture := _table(folder).get(name) or _in_unicode(name):
                return picture
    return ""


@cache
def _table(folder: Path) -> dict[str, str]:
    return tomllib.loads((folder / "emoji.toml").read_text(encoding="utf-8"))


def _in_unicode(name: str) -> str:
    with suppress(KeyError, UnicodeError):
        found = unicodedata.lookup(name)
        # The narrow ones are drawn as plain symbols, or not at all.
        if ord(found[0]) in _PICTOGRAPHS and unicodedata.east_asian_width(found[0]) == "W":
            return found
    return ""
