"""Picture packs for Dog: a shipped one by name, or a parent's own file."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from voice_games import resources
from voice_games.errors import UsageError
from voice_games.games.pictures import Picture
from voice_games.language.lexicon import Lexicon
from voice_games.storage.file_words import file_words
from voice_games.storage.pack_rows import Row, read_rows
from voice_games.storage.text_file import has_control_character, mistake, nearest, quoted

FEWEST = 8
MOST = 500
LONGEST_NAME = 40
LONGEST_CLUE = 200
MOST_EXTRAS = 10  # other names, or clues, for one picture

_SHIPPED = resources.PROMPTS / "packs"


def shipped() -> Mapping[str, tuple[str, ...]]:
    """Each shipped pack's name, and the words by which a child asks for it."""
    return {name: tuple(words) for name, words in file_words()["shipped"].items()}


def load_pack(name_or_path: str, language: object = None) -> tuple[Picture, ...]:
    """Raises UsageError, naming the file, the line and the mend, for a pack that cannot be played."""
    path = _find(name_or_path)
    rows = read_rows(path)
    if len(rows) > MOST:
        raise UsageError(f"{path} has over {MOST} pictures, which is the limit. Split it into smaller packs.")
    owners: dict[str, Row] = {}
    pictures = []
    for row in rows:
        try:
            pictures.append(_picture(row, owners))
        except ValueError as error:
            raise mistake(path, row.line, str(error)) from None
    if len(pictures) < FEWEST:
        raise UsageError(
            f"{path} has only {len(pictures)} of the {FEWEST} pictures that Dog needs. "
            f"Add {FEWEST - len(pictures)} more, one on each line."
        )
    return tuple(pictures)


def _find(name_or_path: str) -> Path:
    if name_or_path.strip().lower() in shipped():
        return _SHIPPED / f"{name_or_path.strip().lower()}.csv"
    base = os.path.expanduser(name_or_path)  # noqa: PTH111 (never raises)
    for ending in ("", ".txt", ".csv"):  # Windows hides the ending from its users
        if base and os.path.exists(base + ending):  # noqa: PTH110 (never raises)
            return Path(base + ending)
    guess = f"Did you mean {near}? " if (near := nearest(Path(base).name.lower(), shipped())) else ""
    shown = name_or_path if name_or_path.isprintable() else quoted(name_or_path)
    raise UsageError(
        f"There is no picture pack at {shown}. "
        f"{guess}Give the path of a text or CSV file, or one of: {', '.join(shipped())}."
    )


def _picture(row: Row, owners: dict[str, Row]) -> Picture:
    if max(len(row.other_names), len(row.clues)) > MOST_EXTRAS:
        raise ValueError(
            f"a picture may have {MOST_EXTRAS} other names and {MOST_EXTRAS} clues. Remove some."
        )
    names = []
    for name in map(_tidy_name, (row.name, *row.other_names)):
        if _as_heard(name) in _reserved():
            raise ValueError(f"{quoted(name)} is a word that players say to the host. Choose another.")
        if owners.get(_as_heard(name)) is not row:
            names.append(name)
        for phrase in Lexicon.load().phrases(name):  # "dog" and "dogs" are one answer
            if (owner := owners.setdefault(_as_heard(phrase), row)) is not row:
                raise ValueError(
                    f"{quoted(name)} clashes with {quoted(owner.name)} on line {owner.line}. Keep only one."
                )
    for clue in row.clues:
        _check_text("clue", clue, LONGEST_CLUE)
    return Picture(names[0], tuple(names[1:]), row.clues)


def _tidy_name(name: str) -> str:
    _check_text("name", name, LONGEST_NAME)
    # The host adds its own "a" or "the".
    name = re.sub(r"^(an?|the) ", "", name.lower().replace("\u2019", "'")).rstrip(" .,;!")
    if not _as_heard(name):
        raise ValueError("this name has no letters, so nobody could say it. Write it as a word.")
    return name


def _check_text(kind: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise ValueError(f"the {kind} {quoted(text)} is over {longest} characters. Shorten it.")
    if has_control_character(text):
        raise ValueError(f"the {kind} {quoted(text)} has a hidden character in it. Type it again.")


def _as_heard(name: str) -> str:
    """The same for "ice cream" and "ice-cream", which nobody can tell apart by ear."""
    return "".join(Lexicon.load().words(name))


@cache
def _reserved() -> frozenset[str]:
    # "Play" is no command by itself, and is on many a spelling list.
    commands = (
        each for name, phrases in Lexicon.load().commands.items() if name != "play" for each in phrases
    )
    return frozenset(map(_as_heard, (*commands, "yes", "no")))
