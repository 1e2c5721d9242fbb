"""Which lines of a word list are a title, a heading or the columns' names, and so no picture."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from voice_games.packs.lines import Line, pattern
from voice_games.storage.file_words import file_words

COLUMNS: dict[str, str] = file_words()["packs"]["columns"]


def column_kinds(line: Line) -> list[str]:
    """What each column holds, with "" for an unknown one. Empty unless this line names the columns."""
    names = (" ".join(re.sub(r"[_:*-]|\(\w*\)", " ", cell).lower().split()) for cell in line.cells)
    kinds = [next((kind for kind in COLUMNS if re.fullmatch(COLUMNS[kind], name)), "") for name in names]
    unknown = [at for at, cell in enumerate(line.cells[:2]) if cell and not kinds[at]]
    if any(kinds) and unknown and "name" not in kinds:
        kinds[unknown[0]] = "name"  # "Dinosaur, Other names, Clue"
    is_list = line.listed or (len(line.filled) > 6 and sum(map(bool, kinds)) == 1)
    return kinds if not is_list and ("name" in kinds or (len(kinds) > 1 and all(kinds))) else []


def headings(lines: Sequence[Line]) -> set[Line]:
    """The lines that name a group: they end in a colon, or stand out alike from those beneath them."""
    found = {
        line for line in lines if len(line.filled) == 1 and (line.filled[0][-1] == ":" or line.underlined)
    }
    beneath = dict(pairwise(lines))
    after_gap = {*lines[:1], *(below for above, below in beneath.items() if below.number > above.number + 1)}
    unlisted = {line for line in lines if not line.listed}
    in_capitals = {line for line in lines if line.filled[0].isupper()}
    capitalised = {line for line in lines if line.filled[0][0].isupper()}
    for odd in (unlisted, in_capitals, capitalised if capitalised <= after_gap else set()):
        # Headings start at the top, unlike two names in capitals such as TV and DVD.
        if 2 <= len(odd) <= len(lines) // 3 and lines[0] in odd and lines[-1] not in odd:
            in_a_row = any(beneath[line] in odd for line in odd - {lines[0]})
            if not in_a_row and all(len(line.filled) == 1 for line in odd):
                found |= odd
    return found


def first_line(lines: Sequence[Line], file_name: str) -> Literal["title", "picture", "either"]:
    top, *rest = lines
    first, names = top.filled[0], [line.filled[0] for line in rest]
    if top.listed:
        return "picture"
    stands_out = _case(first) not in map(_case, names[:20])
    plural, title_word = pattern("plural").search(first), pattern("title").search(first)
    is_like_title = not first.isalpha() or stands_out or (plural and first.istitle())
    if len(first.split()) > 4 or pattern("label").match(first) or (title_word and is_like_title):
        return "title"
    if len(top.filled) > 1:
        return "picture"
    set_apart = rest[0].number > top.number + 1 and rest[-1].number - rest[0].number < len(rest)
    like_file = re.sub(r"[\W_]+", " ", file_name).casefold() == first.casefold()
    lacks_clues = all(len(line.filled) > 1 for line in rest)
    if (
        all(line.listed for line in rest)
        or (set_apart and (plural or not first.isalpha() or len(rest) == 1 or lacks_clues))
        or (like_file and (plural or stands_out))
        or (lacks_clues and (len(rest) == 1 or (first[0].isupper() and (plural or stands_out))))
    ):
        return "title"
    odd_plural = plural and sum(bool(pattern("plural").search(name)) for name in names) * 2 < len(names)
    hints = (stands_out, odd_plural, set_apart, like_file, title_word, pattern("topic").search(first))
    return "either" if any(hints) else "picture"


def _case(text: str) -> tuple[bool, bool]:
    return text[0].isupper(), text.isupper()
