"""The rows of a picture pack, from a plain list or a spreadsheet's CSV."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from voice_games.packs import titles as pack_titles
from voice_games.packs.lines import Line, read_lines
from voice_games.storage.file_words import PackWords
from voice_games.storage.text_file import mistake, on_line, quoted

_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u201d\u2019]?$")
_SIGN = re.compile(
    r"(?<=\S)(?:\s*:(?!\d)|\s+(?:-+>?|=>?)|-+\s|\s*[\u2013\u2014\u2192])\s*(?=\S)"
)  # name: clue
_BRACKETS = re.compile(r"(.*\w)\s*\(([^()]{2,})\)")
_SHORTEST_RUN = 3  # "Farm: cow, pig, hen" is a group; with fewer it is a name and its clue


@dataclass(frozen=True)
class Row:
    line: int
    name: str
    other_names: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


class RowReader:
    def __init__(self, path: Path, words: PackWords) -> None:
        self._path, self._words = path, words
        self.notes: list[str] = []  # whatever was left out, or could have been read another way

    def read(self) -> list[Row]:
        lines = read_lines(self._path)
        if len(lines) > 1 and self._is_total(lines[-1]):
            self._leave_out(lines.pop(), "a total")
        kinds = self._take_top(lines)
        headings = pack_titles.headings(lines)
        items = [line for line in lines if line not in headings]
        runs = len(items) == 1 or any(len(self._run(line)[1]) >= _SHORTEST_RUN for line in items)
        rows: list[Row] = []
        for heading, section in self._sections(lines, headings):
            found = (
                self._by_columns(kinds, section) if kinds else self._by_look(section, runs, len(items) == 1)
            )
            rows += (replace(row, groups=row.groups or heading) for row in found)
        if not kinds:
            self._doubt_other_names(rows)
        return rows

    def _take_top(self, lines: list[Line]) -> list[str]:
        """Remove the titles and the columns' names, and give what each column holds."""
        # One column's name alone could be a picture, such as the word "name", so it counts only at the top.
        named = (at for at, line in enumerate(lines[:10]) if len(set(self._kinds(line)) - {""}) > 1)
        for _ in range(next(named, 0)):
            self._leave_out(lines.pop(0), "a title")
        while lines:
            top = lines[0]
            if kinds := self._kinds(top):
                lines[:] = [line for line in lines if line.cells != top.cells]
                return self._columns(top, kinds, lines)
            if len(lines) == 1 or top in pack_titles.headings(lines) or self._has_clue_or_run(top):
                break
            verdict = pack_titles.first_line(lines, self._path, self._words)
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
                known = ", ".join(self._words.columns)
                remark = f"the column {quoted(cell)} was left out. Those that are read are: {known}."
                self.notes.append(on_line(self._path, top.number, remark))
        return kinds

    def _kinds(self, line: Line) -> list[str]:
        """What each column holds, if this line names them."""
        names = (" ".join(re.sub(r"[_:*-]|\(\w*\)", " ", cell).split()) for cell in line.cells)
        columns = self._words.columns
        kinds = [next((kind for kind in columns if columns[kind].fullmatch(name)), "") for name in names]
        if "name" not in kinds and any(kinds) and len(line.filled) > 1:
            unknown = [at for at, kind in enumerate(kinds) if not kind and line.cells[at]]
            if unknown and unknown[0] <= 1:
                kinds[unknown[0]] = "name"  # "Dinosaur, Other names, Clue"
        is_list = (
            len(line.filled) > 6 and sum(map(bool, kinds)) == 1
        )  # words on one line, with "name" among them
        return (
            kinds
            if not line.listed and not is_list and ("name" in kinds or (len(kinds) > 1 and all(kinds)))
            else []
        )

    def _sections(
        self, lines: Sequence[Line], headings: set[Line]
    ) -> Iterator[tuple[tuple[str, ...], list[Line]]]:
        sections: list[tuple[Line | None, list[Line]]] = [(None, [])]
        for line in lines:
            if line in headings:
                sections.append((line, []))
            else:
                sections[-1][1].append(line)
        divided = sum(bool(section) for _, section in sections) > 1
        for heading, section in sections:
            if heading and not (section and divided):
                self._leave_out(heading, "a title")
            elif heading and not heading.filled[0].endswith(":"):
                self._note(heading, "was taken for a heading. If it is one, end it with a colon.")
            yield (heading.filled[0].rstrip(": "),) if heading and divided else (), section

    def _by_columns(self, kinds: list[str], lines: Iterable[Line]) -> Iterator[Row]:
        last = next(kind for kind in reversed(kinds) if kind)
        for line in lines:
            columns: dict[str, list[str]] = {kind: [] for kind in (*self._words.columns, "")}
            for at, cell in enumerate(line.cells):
                if cell and at >= len(kinds) and last == "name":
                    self._note(line, f"has {quoted(cell)} under no column, which was left out.")
                elif cell:
                    columns[kinds[at] if at < len(kinds) else last].append(cell)
            if not columns["name"]:
                raise mistake(self._path, line.number, "this row has no name. Add one, or remove the row.")
            name, *more = columns["name"]
            others, groups = _each(more + columns["other"]), _each(columns["group"])
            yield Row(line.number, name, others, _clues(columns["clue"]), groups)

    def _by_look(self, lines: Sequence[Line], runs: bool, one_line: bool) -> Iterator[Row]:
        asides = Counter(match[2] for line in lines if (match := _BRACKETS.fullmatch(line.filled[0])))
        for line in lines:
            heading, names = self._run(line) if runs else ("", [])
            if one_line and len(names) < 2:
                heading, names = "", line.filled
            if len(names) > 1:
                if heading:
                    self._note(line, f"was read as {len(names)} pictures under a heading.")
                groups = (heading,) if heading and not one_line else ()
                yield from (Row(line.number, name, groups=groups) for name in self._unjoined(line, names))
            else:
                yield self._one_picture(line, asides)

    def _one_picture(self, line: Line, asides: Counter[str]) -> Row:
        """The clues start after a colon or a dash, or at the first cell that looks like a sentence."""
        names, clues = self._at_sign(line.filled)
        if not clues:
            name, *rest = names
            if (
                " " in name
                and self._is_sentence(name)
                and (plain := [c for c in rest if not self._is_sentence(c)])
            ):
                problem = f"a clue comes before the name {quoted(plain[-1])}. Put the name first."
                raise mistake(self._path, line.number, problem)
            cut = next((at for at, cell in enumerate(rest, 1) if self._is_sentence(cell)), len(names))
            names, clues = names[:cut], names[cut:]
        if match := _BRACKETS.fullmatch(names[0]):
            # "rabbit (bunny)" is another name. "cat (pet)" is not, beside "dog (pet)".
            is_clue = asides[match[2]] > 1 or self._is_sentence(match[2])
            names[0:1], clues = ([match[1]], [match[2], *clues]) if is_clue else ([match[1], match[2]], clues)
        name, *others = re.split(r"(?<=[^\W\d])\s*/\s*(?=[^\W\d])", names[0])
        return Row(line.number, name, _each([*others, *names[1:]]), _clues(clues))

    def _at_sign(self, cells: list[str]) -> tuple[list[str], list[str]]:
        """The cells before a colon or a dash, and those after it."""
        for at, cell in enumerate(cells):
            left, *right = _SIGN.split(cell, maxsplit=1)
            if self._is_sentence(left):
                break
            if right:
                return [*cells[:at], left], [right[0][0].upper() + right[0][1:], *cells[at + 1 :]]
        return cells, []

    def _run(self, line: Line) -> tuple[str, list[str]]:
        """A heading and its pictures on one line."""
        heading, colon, first = line.filled[0].partition(":")
        names = [name for name in (first.strip(), *line.filled[1:]) if name]
        if not colon or not names or any(self._is_sentence(name.rstrip(".")) for name in names):
            return "", []
        return heading, names

    def _unjoined(self, line: Line, names: list[str]) -> list[str]:
        last = [name for name in self._words.joiner.split(names[-1], maxsplit=1) if name]
        if len(last) > 1:
            remark = f"{quoted(names[-1])} was read as two pictures. If it is one, move it from the end."
            self.notes.append(on_line(self._path, line.number, remark))
        return [*names[:-1], *last]

    def _doubt_other_names(self, rows: Sequence[Row]) -> None:
        crowded = [row for row in rows if row.other_names and not row.clues]
        if len(crowded) * 2 > len(rows):
            first = crowded[0]
            remark = f"{quoted(first.other_names[0])} was read as another name for {quoted(first.name)}."
            self.notes.append(
                on_line(self._path, first.line, f"{remark} Each picture needs a line of its own.")
            )

    def _has_clue_or_run(self, line: Line) -> bool:
        names, clues = self._at_sign(line.filled)
        is_labelled = bool(clues) and not (
            self._words.title.search(names[0]) or self._words.label.match(line.filled[0])
        )
        return (
            is_labelled
            or len(self._run(line)[1]) >= _SHORTEST_RUN
            or any(map(self._is_sentence, line.filled[1:]))
        )

    def _is_total(self, line: Line) -> bool:
        return bool(self._words.total.fullmatch(" ".join(line.filled))) and (
            len(line.cells) > 1 or not line.cells[0].isalpha()
        )

    def _is_sentence(self, cell: str) -> bool:
        start = re.split(r"[/|;,]", cell)[0].strip()
        return bool(self._words.sentence.match(start) or len(start.split()) > 3 or _SENTENCE_END.search(cell))

    def _leave_out(self, line: Line, what: str) -> None:
        self._note(line, f"was taken for {what}, and left out. If it is one, start it with #.")

    def _note(self, line: Line, remark: str) -> None:
        self.notes.append(on_line(self._path, line.number, f"{quoted(', '.join(line.filled))} {remark}"))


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
