"""Which lines of a pack are a title or a heading, and not a picture."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal

from voice_games.packs.lines import Line
from voice_games.storage.file_words import PackWords


def headings(lines: Sequence[Line]) -> set[Line]:
    """The lines that name a group: they end in a colon, or stand out alike from those beneath them."""
    lone = [line for line in lines if len(line.filled) == 1]
    found = {line for line in lone if line.filled[0].endswith(":") or line.underlined}
    beneath = dict(pairwise(lines))
    apart = {*lines[:1], *(below for above, below in beneath.items() if below.number > above.number + 1)}
    unlisted = [line for line in lines if not line.listed]
    capitals = [line for line in lines if line.filled[0].isupper()]
    openers = [line for line in lines if line.filled[0][0].isupper()]
    for odd in (unlisted, capitals, openers if apart.issuperset(openers) else []):
        if 2 <= len(odd) <= len(lines) // 3 and all(
            len(line.filled) == 1 and line in beneath and (beneath[line] not in odd or line == lines[0])
            for line in odd
        ):
            # Two names in capitals, such as TV and DVD, are no headings: those start at the top.
            found.update(odd if lines[0] in odd else ())
    return found


def first_line(lines: Sequence[Line], path: Path, words: PackWords) -> Literal["title", "picture", "either"]:
    top, *rest = lines
    first, names = top.filled[0], [line.filled[0] for line in rest]
    if top.listed:
        return "picture"
    one_word = first.isalpha()
    stands_out = _case(first) not in map(_case, names[:20])
    plural = bool(words.plural.search(first))
    if (
        len(first.split()) > 4
        or words.label.match(first)
        or (words.title.search(first) and (not one_word or stands_out or (plural and first.istitle())))
    ):
        return "title"
    if len(top.filled) > 1:
        return "picture"
    set_apart = rest[0].number > top.number + 1 and rest[-1].number - rest[0].number < len(rest)
    like_file = re.sub(r"[\W_]+", " ", path.stem).casefold() == first.casefold()
    lacks_clues = all(len(line.filled) > 1 for line in rest)
    if (
        all(line.listed for line in rest)
        or (set_apart and (plural or not one_word or len(rest) == 1 or lacks_clues))
        or (like_file and (plural or stands_out))
        or (lacks_clues and (len(rest) == 1 or (first[0].isupper() and (plural or stands_out))))
    ):
        return "title"
    odd_plural = plural and sum(bool(words.plural.search(name)) for name in names) * 2 < len(names)
    hints = (
        stands_out,
        odd_plural,
        set_apart,
        like_file,
        words.topic.search(first),
        words.title.search(first),
    )
    return "either" if any(hints) else "picture"


def _case(text: str) -> tuple[bool, bool]:
    return text[0].isupper(), text.isupper()
