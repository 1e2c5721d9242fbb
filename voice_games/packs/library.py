"""Picture packs for Dog: a shipped one by name, or a parent's own file."""

import logging
import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from voice_games.errors import UsageError
from voice_games.games.pictures import Picture
from voice_games.packs.lines import MOST_PICTURES, too_many
from voice_games.packs.rows import Row, RowReader
from voice_games.storage.file_words import PackWords, file_words
from voice_games.storage.text_file import has_control_character, mistake, nearest, quoted
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)

FEWEST = 8
LONGEST_NAME = 40
LONGEST_CLUE = 200
MOST_EXTRAS = 10  # other names, clues or groups, for one picture

# These have always meant the shipped packs. A later one gives way to a family's own file of that name.
_FIRST_SHIPPED = ("animals", "food")


@dataclass(frozen=True)
class Pack:
    pictures: tuple[Picture, ...]
    notes: tuple[str, ...]  # whatever was left out of the file, or could have been read another way


def shipped(language: Language) -> Mapping[str, tuple[str, ...]]:
    """Each shipped pack's name, and the words by which a child asks for it."""
    return {name: tuple(phrases) for name, phrases in file_words(language.folder)["shipped"].items()}


def load_pack(name_or_path: str, language: Language) -> tuple[Picture, ...]:
    """The pictures, with any notes logged. Raises UsageError as `read_pack` does."""
    pack = read_pack(name_or_path, language)
    for note in pack.notes:
        log.warning("%s", note)
    return pack.pictures


def read_pack(name_or_path: str, language: Language) -> Pack:
    """Raises UsageError, naming the file, the line and the mend, for a pack that cannot be played."""
    path, words = _find(name_or_path, language), PackWords.read(language.folder)
    reader = RowReader(path, words)
    rows = reader.read()
    if len(rows) > MOST_PICTURES:
        raise too_many(path)
    collection = _Collection(language, words)
    for row in rows:
        try:
            collection.add(row)
        except ValueError as error:
            raise mistake(path, row.line, str(error)) from None
    if (count := len(collection.pictures)) < FEWEST:
        has = f"only {count} of the {FEWEST} pictures that Dog needs" if count else "no pictures"
        problem = f"{path} has {has}. Add {FEWEST - count} more, one on each line."
        raise UsageError("\n".join((problem, *reader.notes[:5])))
    return Pack(tuple(collection.pictures.values()), tuple(reader.notes))


def means_shipped(name: str, own: Path) -> bool:
    """Whether this name is a shipped pack's, given where the family's own file of that name would be."""
    return name in file_words()["shipped"] and (name in _FIRST_SHIPPED or not _own_file(str(own)))


def _own_file(base: str) -> Path | None:
    # Windows hides the ending from its users.
    return next((Path(base + end) for end in ("", ".txt", ".csv") if os.path.isfile(base + end)), None)  # noqa: PTH113 (never raises)


def _find(name_or_path: str, language: Language) -> Path:
    name, base = name_or_path.strip().lower(), os.path.expanduser(name_or_path)  # noqa: PTH111 (never raises)
    if means_shipped(name, Path(base)):
        return language.folder / "packs" / f"{name}.csv"
    if base and (own := _own_file(base) or (os.path.exists(base) and Path(base))):  # noqa: PTH110 (never raises)
        return own
    guess = f"Did you mean {near}? " if (near := nearest(Path(base).name.lower(), shipped(language))) else ""
    shown = name_or_path if name_or_path.isprintable() else quoted(name_or_path)
    raise UsageError(
        f"There is no picture pack at {shown}. "
        f"{guess}Give the path of a text or CSV file, or one of: {', '.join(shipped(language))}."
    )


class _Collection:
    """The pictures so far. `add` raises ValueError for one that cannot join them."""

    def __init__(self, language: Language, words: PackWords) -> None:
        self.pictures: dict[Row, Picture] = {}
        self._lexicon, self._words = language.lexicon, words
        self._reserved = set(map(self._as_heard, (*self._lexicon.reserved, *words.reserved)))
        self._owners: dict[str, Row] = {}

    def add(self, row: Row) -> None:
        if max(map(len, (row.other_names, row.clues, row.groups))) > MOST_EXTRAS:
            raise ValueError(
                f"a picture may have {MOST_EXTRAS} each of other names, clues and groups. Remove some."
            )
        for clue in row.clues:
            _check_text("clue", clue, LONGEST_CLUE)
        groups = tuple(dict.fromkeys(self._tidy("group", group) for group in row.groups))
        name, *others = (self._tidy("name", name) for name in (row.name, *row.other_names))
        first = self._owners.get(self._as_heard(name), row)
        known = self.pictures.get(first)
        if known and known.name == name and groups and not others and not set(groups) & set(known.groups):
            # A duck may stand under both "Farm" and "Birds".
            clues = tuple(dict.fromkeys(known.clues + row.clues))
            self.pictures[first] = replace(known, clues=clues, groups=known.groups + groups)
        else:
            names = [each for each in (name, *others) if self._claim(each, row)]
            self.pictures[row] = Picture(names[0], tuple(names[1:]), row.clues, groups)

    def _claim(self, name: str, row: Row) -> bool:
        """False if the row has this name already."""
        if self._as_heard(name) in self._reserved:
            raise ValueError(f"{quoted(name)} is a word that players say to the host. Choose another.")
        is_new = self._owners.get(self._as_heard(name)) is not row
        for phrase in self._lexicon.phrases(name):  # "dog" and "dogs" are one answer
            if (owner := self._owners.setdefault(self._as_heard(phrase), row)) is not row:
                raise ValueError(
                    f"{quoted(name)} clashes with {quoted(owner.name)} on line {owner.line}. Keep only one."
                )
        return is_new

    def _tidy(self, kind: str, text: str) -> str:
        _check_text(kind, text, LONGEST_NAME)
        # The voice would read an emoji's name, and the host adds its own "a" or "the".
        text = " ".join("".join(" " if _is_ornament(char) else char for char in text).lower().split())
        text = self._words.article.sub("", text.replace("\u2019", "'")).rstrip(" .,;:!")
        if not self._as_heard(text):
            raise ValueError(f"this {kind} has no letters, so nobody could say it. Write it as a word.")
        return text

    def _as_heard(self, name: str) -> str:
        """The same for "ice cream" and "ice-cream", which nobody can tell apart by ear."""
        return "".join(self._lexicon.words(name))


def _is_ornament(char: str) -> bool:
    return unicodedata.category(char) in ("So", "Sk") or char in "\ufe0f\u200d"


def _check_text(kind: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise ValueError(f"the {kind} {quoted(text)} is over {longest} characters. Shorten it.")
    if has_control_character(text):
        raise ValueError(f"the {kind} {quoted(text)} has a hidden character in it. Type it again.")
