"""The pictures in a word list as they were written: in named columns, or else one to a line."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from voice_games.packs import titles
from voice_games.packs.lines import Line, Mistake, pattern
from voice_games.storage.text_file import quoted

_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u201d\u2019]?$")
_BEFORE_CLUE = re.compile(r"(?<=\S)(?:\s*:(?!\d)|\s+(?:-+>?|=>?)|-+\s|\s*[\u2013\u2014\u2192])\s*(?=\S)")
_DASH = re.compile(r" ?[-\u2013\u2014] ?")
_BRACKETS = re.compile(r"(.*\w)\s*\(([^()]{2,})\)")
_SMALLEST_GROUP = 3  # "Farm: cow, pig, hen" is a group; with fewer it is a name and its clue


@dataclass(frozen=True)
class Row:
    line: int
    name: str
    other_names: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


class RowReader:
    def __init__(self) -> None:
        self.notes: list[tuple[int, str]] = []  # whatever was left out, or could be read another way

    def read(self, lines: list[Line], file_name: str) -> list[Row]:
        lines = self._with_hyphens(lines)
        if len(lines) > 1 and _is_total(lines[-1]):
            self._leave_out(lines.pop(), "a total")
        kinds = self._take_top(lines, file_name)
        headings = titles.headings(lines)
        items = [line for line in lines if line not in headings]
        groups = self._groups(lines, headings)
        rows = self._by_columns(kinds, items) if kinds else self._by_look(items)
        return [replace(row, groups=row.groups or groups[row.line]) for row in rows]

    def _with_hyphens(self, lines: list[Line]) -> list[Line]:
        """A dash in "yo - yo" or "ice - cream" is a hyphen, and brings in no clue."""

        def joined(cell: str) -> str:
            return pattern("hyphenated").sub(lambda name: _DASH.sub("-", name[0]), cell)

        lines = [replace(line, cells=tuple(map(joined, line.cells))) for line in lines]
        # Any other words with a dash between them are one name if no other line has a clue like that.
        dashed = [line for line in lines if _BEFORE_CLUE.search(line.filled[0])]
        for line in dashed if len(dashed) == 1 else ():
            word, *rest = _DASH.split(line.filled[0])
            if word.isalpha() and rest and all(each.isalpha() and each.islower() for each in rest):
                self._note(line, "was read as one name. If it has a clue, put a colon before that.")
                cells = tuple(_DASH.sub("-", cell) if cell == line.filled[0] else cell for cell in line.cells)
                lines[lines.index(line)] = replace(line, cells=cells)
        return lines

    def _take_top(self, lines: list[Line], file_name: str) -> list[str]:
        """Remove the titles and the columns' names, and give what each column holds."""
        # One column's name alone could be a picture, such as the word "name", so it counts only at the top.
        named = (at for at, line in enumerate(lines[:10]) if len(set(titles.column_kinds(line)) - {""}) > 1)
        for _ in range(next(named, 0)):
            self._leave_out(lines.pop(0), "a title")
        while lines:
            top = lines[0]
            if kinds := titles.column_kinds(top):
                lines[:] = [line for line in lines if line.cells != top.cells]
                return self._columns(top, kinds, lines)
            if len(lines) == 1 or top in titles.headings(lines) or _has_clue_or_group(top):
                break
            verdict = titles.first_line(lines, file_name)
            if verdict == "either":
                self._note(top, "was kept as a picture. If it is a title, start it with #.")
            if verdict != "title":
                break
            self._leave_out(lines.pop(0), "a title")
        return []

    def _columns(self, top: Line, kinds: list[str], lines: Sequence[Line]) -> list[str]:
        if len(top.filled) == 1:
            self._leave_out(top, "the column's name")
            return []
        for at, (kind, cell) in enumerate(zip(kinds, top.cells, strict=True)):
            if not kind and any("".join(line.cells[at : at + 1]) for line in lines):
                known = f"Those that are read are: {', '.join(titles.COLUMNS)}."
                self.notes.append((top.number, f"the column {quoted(cell)} was left out. {known}"))
        return kinds

    def _groups(self, lines: list[Line], headings: set[Line]) -> dict[int, tuple[str, ...]]:
        """The group that each line stands under. A heading over all the list, or none, is a title."""
        above, heading = {}, None
        for line in lines:
            if line in headings:
                heading = line
            else:
                above[line.number] = heading
        used = set(above.values()) if len(set(above.values())) > 1 else set()
        for line in filter(headings.__contains__, lines):
            if line not in used:
                self._leave_out(line, "a title")
            elif not line.filled[0].endswith(":"):
                self._note(line, "was taken for a heading. If it is one, end it with a colon.")
        return {
            number: (line.filled[0].rstrip(": "),) if line and used else () for number, line in above.items()
        }

    def _by_columns(self, kinds: list[str], lines: Iterable[Line]) -> Iterator[Row]:
        last = next(filter(None, reversed(kinds)))
        for line in lines:
            columns = defaultdict(list)
            for at, cell in enumerate(line.cells):
                if cell and at >= len(kinds) and last == "name":
                    self._note(line, f"has {quoted(cell)} under no column, which was left out.")
                elif cell:
                    columns[kinds[at] if at < len(kinds) else last].append(cell)
            if not columns["name"]:
                raise Mistake(line.number, "this row has no name. Add one, or remove the row.")
            name, *more = columns["name"]
            others, groups = _each(more + columns["other"]), _each(columns["group"])
            yield Row(line.number, name, others, _clues(columns["clue"]), groups)

    def _by_look(self, lines: Sequence[Line]) -> list[Row]:
        if len(lines) == 1:
            names = _group_on(lines[0])[1]
            return self._several(lines[0], names if len(names) > 1 else lines[0].filled)
        has_groups = any(len(_group_on(line)[1]) >= _SMALLEST_GROUP for line in lines)
        bracketed = Counter(found[2] for line in lines if (found := _BRACKETS.fullmatch(line.filled[0])))
        rows = []
        for line in lines:
            heading, names = _group_on(line)
            if has_groups and len(names) > 1:
                self._note(line, f"was read as {len(names)} pictures under a heading.")
                rows += self._several(line, names, (heading,) if heading else ())
            else:
                rows.append(_one_picture(line, bracketed))
        crowded = [row for row in rows if row.other_names and not row.clues]
        if len(crowded) * 2 > len(rows):
            row = crowded[0]
            remark = f"{quoted(row.other_names[0])} was read as another name for {quoted(row.name)}."
            self.notes.append((row.line, f"{remark} Each picture needs a line of its own."))
        return rows

    def _several(self, line: Line, names: list[str], groups: tuple[str, ...] = ()) -> list[Row]:
        last = list(filter(None, pattern("joiner").split(names[-1], maxsplit=1)))
        if len(last) > 1:
            remark = f"{quoted(names[-1])} was read as two pictures. If it is one, move it from the end."
            self.notes.append((line.number, remark))
        return [Row(line.number, name, groups=groups) for name in (*names[:-1], *last)]

    def _leave_out(self, line: Line, what: str) -> None:
        self._note(line, f"was taken for {what}, and left out. If it is one, start it with #.")

    def _note(self, line: Line, remark: str) -> None:
        self.notes.append((line.number, f"{quoted(', '.join(line.filled))} {remark}"))


def _one_picture(line: Line, bracketed: Counter[str]) -> Row:
    names, clues = _names_and_clues(line.filled)
    if not clues and " " in names[0] and _is_sentence(names[0]) and len(names) > 1:
        raise Mistake(line.number, f"a clue comes before the name {quoted(names[-1])}. Put the name first.")
    if found := _BRACKETS.fullmatch(names[0]):
        # "rabbit (bunny)" gives another name. "cat (pet)" does not, beside "dog (pet)".
        names[0], aside = found.groups()
        if bracketed[aside] > 1 or _is_sentence(aside):
            clues.insert(0, aside)
        else:
            names.insert(1, aside)
    name, *others = re.split(r"(?<=[^\W\d])\s*/\s*(?=[^\W\d])", names[0])
    return Row(line.number, name, _each([*others, *names[1:]]), _clues(clues))


def _names_and_clues(cells: list[str]) -> tuple[list[str], list[str]]:
    """The clues start after a colon or a dash, or at the first cell that looks like a sentence."""
    for at, cell in enumerate(cells):
        left, *right = _BEFORE_CLUE.split(cell, maxsplit=1)
        if at and _is_sentence(left):
            return cells[:at], cells[at:]
        if right and not _is_sentence(left):
            return [*cells[:at], left], [right[0][0].upper() + right[0][1:], *cells[at + 1 :]]
    return cells, []


def _group_on(line: Line) -> tuple[str, list[str]]:
    """The heading and the names of a line such as "Farm: cow, pig, hen"."""
    heading, colon, first = line.filled[0].partition(":")
    names = [name for name in (first.strip(), *line.filled[1:]) if name]
    return (
        (heading, names) if colon and not any(_is_sentence(name.rstrip(".")) for name in names) else ("", [])
    )


def _has_clue_or_group(line: Line) -> bool:
    names, clues = _names_and_clues(line.filled)
    is_label = pattern("title").search(names[0]) or pattern("label").match(line.filled[0])
    has_sentence = any(map(_is_sentence, line.filled[1:]))
    return has_sentence or bool(clues and not is_label) or len(_group_on(line)[1]) >= _SMALLEST_GROUP


def _is_total(line: Line) -> bool:
    is_lone_word = len(line.cells) == 1 and line.cells[0].isalpha()
    return bool(pattern("total").fullmatch(" ".join(line.filled))) and not is_lone_word


def _is_sentence(cell: str) -> bool:
    start = re.split(r"[/|;,]", cell)[0].strip()
    return bool(pattern("sentence").match(start) or len(start.split()) > 3 or _SENTENCE_END.search(cell))


def _each(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.strip() for cell in cells for name in re.split(r"[/|;,]", cell) if name.strip())


def _clues(cells: Iterable[str]) -> tuple[str, ...]:
    clues: list[str] = []
    for part in (part.strip() for cell in cells for part in cell.split("|") if part.strip()):
        # A comma in a clue that has no quotes round it cuts it in two.
        if clues and not _SENTENCE_END.search(clues[-1]) and part[0].islower() and clues[-1][0].isupper():
            clues[-1] += f", {part}"
        else:
            clues.append(part)
    return tuple(clue if _SENTENCE_END.search(clue) else f"{clue}." for clue in clues)
