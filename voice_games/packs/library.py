"""Picture packs for Dog: a shipped one by name, a parent's own file, or a pasted list."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from voice_games.errors import UsageError
from voice_games.games.pictures import Picture
from voice_games.packs.checks import checked_pictures
from voice_games.packs.lines import Mistake, content_of, read_lines, without_html
from voice_games.packs.rows import RowReader
from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import LARGEST, clean_lines, mistake, nearest, on_line, quoted, read_text
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)

FEWEST, MOST = 8, 500
_MOST_LINES = 2 * MOST + 100  # room for headings; a longer list need not be parsed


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
    """A shipped pack or a file. Raises UsageError as `parse_pack` does."""
    path = _find(name_or_path, language)
    return parse_pack(read_text(path), language, str(path))


def parse_pack(text: str, language: Language, source: str = "The list") -> Pack:
    """Raises UsageError, naming the source, the line and the mend, for a list that cannot be played."""
    too_many = UsageError(
        f"{source} has over {MOST} pictures, which is the limit. Split it into smaller packs."
    )
    if len(text) > LARGEST:
        raise UsageError(f"{source} is over 1 MB, which is the limit. Shorten it.")
    raw, reader = clean_lines(source, without_html(text)), RowReader()
    if len(content := content_of(raw)) > _MOST_LINES:
        raise too_many
    try:
        rows = reader.read(list(read_lines(content, raw)), Path(source).stem)
        if len(rows) > MOST:
            raise too_many
        pictures = checked_pictures(rows, language)
    except Mistake as error:
        raise mistake(source, *error.args) from None
    notes = tuple(on_line(source, *note) for note in reader.notes)
    if (count := len(pictures)) < FEWEST:
        has = f"only {count} of the {FEWEST} pictures that Dog needs" if count else "no pictures"
        problem = f"{source} has {has}. Add {FEWEST - count} more, one on each line."
        raise UsageError("\n".join((problem, *notes[:5])))
    return Pack(pictures, notes)


def means_shipped(name: str, own: Path) -> bool:
    """Whether this name is a shipped pack's. A family's own file of that name, at `own`, comes first."""
    return name in file_words()["shipped"] and not _own_file(str(own))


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
