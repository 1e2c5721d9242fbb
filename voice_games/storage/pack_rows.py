"""The rows of a picture pack, from a plain list or a spreadsheet's CSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from voice_games.storage.text_file import clean_lines, mistake, quoted, read_text

_MOST_LINES = 1000  # well past the most pictures, so that the rest of a huge file need not be parsed
_HEADINGS = {
    "name": re.compile(r"(picture |spelling )?(name|picture|word|thing|item)s?"),
    "other": re.compile(
        r"(other( ?(name|word)s?)?|others|also( called)?|alias(es)?|synonyms?|nicknames?)( ?\d+)?"
    ),
    "clue": re.compile(r"(clue|hint)s?( ?\d+)?"),
}
_BULLET = re.compile(r"^(?:\d{1,3}[.)]\s*(?=\D)|[-*\u2022\u2013]\s+)")
_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u201d\u2019]?$")
_TITLE_WORD = re.compile(r"\b(pack|pictures|words|things|list|spellings?|week|export(ed)?)\b|\d{4}|:$", re.I)


@dataclass(frozen=True)
class Row:
    line: int
    name: str
    other_names: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()


Cells = tuple[int, list[str]]  # a line's number and its cells


def read_rows(path: Path) -> list[Row]:
    rows = list(_cells(path))
    # One heading alone could be a picture, such as the spelling word "name", so it counts only at the top.
    headed = (at for at, (_, cells) in enumerate(rows[:10]) if len(set(_column_kinds(cells)) - {""}) > 1)
    del rows[: next(headed, 0)]
    while len(rows) > 1:
        if kinds := _column_kinds(rows[0][1]):
            return [_by_heading(path, kinds, *row) for row in rows[1:] if row[1] != rows[0][1]]
        if not _starts_with_title(_without_gaps(rows), path):
            break
        del rows[0]
    rows = _without_gaps(rows)
    if len(rows) == 1:  # everything on one line
        return [Row(rows[0][0], cell) for cell in rows[0][1]]
    return [_by_look(path, *row) for row in rows]


def _without_gaps(rows: list[Cells]) -> list[Cells]:
    return [(line, [cell for cell in cells if cell]) for line, cells in rows]


def _cells(path: Path) -> Iterator[Cells]:
    numbered = enumerate(clean_lines(path, read_text(path)), 1)
    lines = dict(islice(((n, line) for n, line in numbered if _has_content(line)), _MOST_LINES))
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines.values()]
    # What follows the first cell is the divider, whatever punctuation the clues hold.
    firsts = [match[0] for line in bare if (match := re.search(r"[,;\t|]", line.strip(" ")))]
    delimiter = max(",;\t|", key=firsts.count)
    numbers = list(lines)
    reader = csv.reader(
        (f"{_straighten(line)}\n" for line in lines.values()), delimiter=delimiter, skipinitialspace=True
    )
    start = 0
    try:
        for raw in reader:
            if reader.line_num - start > 5 or (raw and raw[0].count("\n")):
                raise csv.Error
            cells = [" ".join(cell.strip().replace("\n", "|").split()) for cell in raw]
            if any(cells):
                yield numbers[start], cells
            start = reader.line_num
    except csv.Error:
        problem = "a quotation mark has no partner on this line. Add it, or remove the line break."
        raise mistake(path, numbers[start], problem) from None


def _has_content(line: str) -> bool:
    """Not blank, a comment, an underline or Excel's note of its divider."""
    is_comment = line.lstrip(' \t"').startswith("#") and not re.match(r"#[,;\t]\s*name", line, re.I)
    return bool(line.strip(" \t,;|=-_*")) and not is_comment and not re.fullmatch(r'"?sep=.?"?\s*', line)


def _straighten(line: str) -> str:
    return line if '"' in line else re.sub("[\u201c\u201d\u201e]", '"', line)


def _column_kinds(cells: list[str]) -> list[str]:
    """What each column holds, if these cells are headings. A column of anything else is passed over."""
    words = [" ".join(re.sub(r"[_:*-]|\((s|optional)\)", " ", cell.lower()).split()) for cell in cells]
    kinds = [next((kind for kind, name in _HEADINGS.items() if name.fullmatch(word)), "") for word in words]
    if "name" not in kinds and any(kinds) and not kinds[0]:
        kinds[0] = "name"  # "Dinosaur, Other names, Clue"
    return kinds if "name" in kinds or (len(kinds) > 1 and all(kinds)) else []


def _by_heading(path: Path, kinds: list[str], line: int, cells: list[str]) -> Row:
    last = next(kind for kind in reversed(kinds) if kind)
    kinds = kinds + [last if last != "name" else ""] * (len(cells) - len(kinds))
    columns: dict[str, list[str]] = {kind: [] for kind in (*_HEADINGS, "")}
    for kind, cell in zip(kinds, cells, strict=False):
        if cell:
            columns[kind].append(cell)
    if not columns["name"]:
        raise mistake(path, line, "this row has no name. Add one, or remove the row.")
    name, *more = columns["name"]
    return Row(line, _BULLET.sub("", name), _other_names(more + columns["other"]), _clues(columns["clue"]))


def _by_look(path: Path, line: int, cells: list[str]) -> Row:
    """With no headings, the clues start at the first cell that looks like a sentence."""
    cells = cells[1:] if len(cells) > 1 and cells[0].rstrip(".").isdigit() else cells
    name, *rest = cells
    if _is_sentence(name) and (plain := [cell for cell in rest if not _is_sentence(cell)]) and " " in name:
        raise mistake(path, line, f"a clue comes before the name {quoted(plain[-1])}. Put the name first.")
    split = next((index for index, cell in enumerate(rest) if _is_sentence(cell)), len(rest))
    return Row(line, _BULLET.sub("", name), _other_names(rest[:split]), _clues(rest[split:]))


def _is_sentence(cell: str) -> bool:
    words = re.split(r"[/|;,]", cell)[0].lower().split()
    starts_one = len(words) > 1 and words[0] in ("it", "it's", "its", "you", "they", "we", "he", "she", "i")
    return starts_one or len(words) > 3 or bool(_SENTENCE_END.search(cell))


def _other_names(cells: list[str]) -> tuple[str, ...]:
    return tuple(name.strip() for cell in cells for name in re.split(r"[/|;,]", cell) if name.strip())


def _clues(cells: list[str]) -> tuple[str, ...]:
    clues: list[str] = []
    for part in (part.strip() for cell in cells for part in cell.split("|") if part.strip()):
        # A comma in a clue that has no quotes round it cuts it in two.
        if clues and not _SENTENCE_END.search(clues[-1]) and part[0].islower() and clues[-1][0].isupper():
            clues[-1] += f", {part}"
        else:
            clues.append(part)
    return tuple(clue if _SENTENCE_END.search(clue) else f"{clue}." for clue in clues)


def _starts_with_title(rows: list[Cells], path: Path) -> bool:
    (line, cells), rest = rows[0], rows[1:]
    first = cells[0]
    if any(map(_is_sentence, cells[1:])):
        return False
    if len(first.split()) > 4 or (_TITLE_WORD.search(first) and not (first.isalpha() and first.islower())):
        return True
    if len(cells) > 1 or _BULLET.match(first):
        return False
    names = [row[1][0] for row in rest]
    set_apart = rest[0][0] > line + 1 and rest[-1][0] - rest[0][0] == len(rest) - 1
    return (
        (set_apart and (first.endswith(("s", "S")) or " " in first or len(rest) == 1))
        or re.sub(r"[\W_]+", " ", path.stem).casefold() == first.casefold()
        or all(map(_BULLET.match, names))
        or all(len(row[1]) > 1 for row in rest)
        or (first.endswith("s") and first[0].isupper() and all(name.islower() for name in names))
    )
