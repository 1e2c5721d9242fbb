"""The lines of a picture pack, cut into cells and rid of their bullets and numbers."""

import csv
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from voice_games.errors import UsageError
from voice_games.storage.text_file import clean_lines, mistake, read_text

MOST_PICTURES = 500
_MOST_LINES = 2 * MOST_PICTURES + 100  # room for headings; a larger file need not be parsed
_LONGEST_HEADING = 100

# With the private characters that Word's bullets turn into.
_BULLETS = (
    "\u2022\u2023\u2043\u2219\u00b7\u25a0-\u25ff\u2610-\u2612\u2713\u2714\u2192\u27a2\u27a4\uf000-\uf0ff"
)
_MARKER = re.compile(
    rf"""\s*(?: (?:[-*+]\s+)?\[[ xX]?\]
              | [{_BULLETS}\u2013\u2014] | [-*](?![-*\d])(?!\w[^*]*\*$) | [+>](?=\s) | o(?=\t)
              | [(\#]?\d{{1,3}}(?:\.?\)|[.:](?!\d)|\s*[-\u2013\u2014](?=\s)) | \#\d{{1,3}}\b
              | \(?(?:[a-zA-Z]|[ivx]{{2,6}})\)(?=\s)
            )\s*""",
    re.VERBOSE,
)
# These could be part of a name, as in "3 little pigs", unless most lines have one.
_WEAK_MARKER = re.compile(r"\s*(?:\d{1,3}(?:\s+|-|$)|(?:[a-zA-Z]|[ivx]{2,6})\.\s+|o\s+)")
_NEXT_NUMBER = re.compile(r"(?<![\s,;])[\s,;]++(?=\d{1,3}[.)]\s*[^\W\d])")
_DECORATED = re.compile(r"\#{2,6}\s+(.+)|\[([^\]]+)\]|={2,}\s*([^=]+?)\s*=*|-{2,}\s*([^-]+?)\s*-+")


@dataclass(frozen=True)
class Line:
    number: int
    cells: tuple[str, ...]
    listed: bool = False  # it had a bullet or a number
    underlined: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def too_many(path: Path) -> UsageError:
    return UsageError(
        f"{path} has over {MOST_PICTURES} pictures, which is the limit. Split it into smaller packs."
    )


def read_lines(path: Path) -> list[Line]:
    everything = _without_comments(_with_plain_headings(clean_lines(path, _without_html(read_text(path)))))
    if sum(map(_has_content, everything)) > _MOST_LINES:
        raise too_many(path)
    texts = [
        (number, part)
        for number, line in enumerate(everything, 1)
        if _has_content(line)
        for part in (_NEXT_NUMBER.split(line.strip()) if re.match(r"\s*\d+[.)]", line) else [line])
    ]
    weak = sum(bool(_WEAK_MARKER.match(text) or _MARKER.match(text)) for _, text in texts) * 2 > len(texts)
    markers = (_MARKER, _WEAK_MARKER) if weak else (_MARKER,)
    lines = []
    for number, cells in _cells(path, texts, markers):
        at = next(at for at, cell in enumerate(cells) if cell)
        bare = "" if cells[at].isdigit() and any(cells[at + 1 :]) else _unmarked(cells[at], markers)
        listed, cells[at] = bare != cells[at], bare
        underlined = bool(re.fullmatch(r"\s*[-=_]{3,}\s*", "".join(everything[number : number + 1])))
        if any(cells):
            lines.append(Line(number, tuple(map(_plain, cells)), listed, underlined))
    return lines


def _without_html(text: str) -> str:
    """A list copied from a page's source, or exported by a flash-card program, has a few tags left in it."""
    text = re.sub(r"</?(?:b|i|u|p|em|strong|span|div|li|ul|ol)>", "", text)
    return re.sub(r"&(?:nbsp|amp|quot|[lr][sd]quo|#39);", lambda entity: html.unescape(entity[0]), text)


def _with_plain_headings(lines: list[str]) -> list[str]:
    """Turn "## Farm" and "[Farm]" into "Farm:". One alone is a comment or a name."""
    found = [_DECORATED.fullmatch(line.strip()) if len(line) < _LONGEST_HEADING else None for line in lines]
    if sum(map(bool, found)) < 2:
        return lines
    return [
        f"{match[match.lastindex or 0].strip(' #:')}:" if match else line
        for line, match in zip(lines, found, strict=True)
    ]


def _without_comments(lines: list[str]) -> list[str]:
    """A # starts a comment, unless it numbers the list or names the column of numbers."""
    numbers = sum(bool(re.match(r"\s*#\d", line)) for line in lines) > 2
    column = sum(bool(re.match(r'"?\d+"?[,;\t]', line)) for line in lines) > 2
    return [
        line
        if not line.lstrip(' \t"').startswith("#")
        or (numbers and re.match(r"\s*#\d", line))
        or (column and re.match(r'"?#"?[,;\t]', line))
        else ""
        for line in lines
    ]


def _has_content(line: str) -> bool:
    """Not blank, a rule or Excel's note of its divider."""
    return bool(line.strip(" \t,;:|=-_*")) and not re.fullmatch(r'"?sep=.?"?\s*', line)


def _unmarked(text: str, markers: tuple[re.Pattern[str], ...]) -> str:
    return next((text[match.end() :] for marker in markers if (match := marker.match(text))), text)


def _cells(
    path: Path, texts: list[tuple[int, str]], markers: tuple[re.Pattern[str], ...]
) -> Iterator[tuple[int, list[str]]]:
    texts = [(number, re.sub(r"(?<=\S):\t+(?=\w[^\t:]*$)", ": ", text)) for number, text in texts]
    bare = [re.sub(r'"[^"]*"', "", _unmarked(text, markers)) for _, text in texts]
    # What follows the first cell is the divider, whatever punctuation the clues hold.
    firsts = [match[0] for text in bare if (match := re.search(r"[,;\t|]", text.strip(" ")))]
    delimiter = max(",;\t|", key=firsts.count)
    # Word's second bullet is the letter o, which only its tab gives away.
    lines = (re.sub(r"^\s*o\t(?=\S)", "\u2022\t", _straighten(text)) + "\n" for _, text in texts)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for raw in reader:
            if reader.line_num - start > 5 or (raw and raw[0].count("\n")):
                raise csv.Error
            cells = [" ".join(cell.strip().replace("\n", "|").split()) for cell in raw]
            if any(cells):
                yield texts[start][0], cells
            start = reader.line_num
    except csv.Error:
        problem = "a quotation mark has no partner on this line. Add it, or remove the line break."
        raise mistake(path, texts[start][0], problem) from None


def _straighten(line: str) -> str:
    return line if '"' in line else re.sub("[\u201c\u201d\u201e]", '"', line)


def _plain(cell: str) -> str:
    """Without the stars that stand for bold or italic type."""
    return re.sub(r"(\*{1,3}|__)(?=\w)([^*]+?)\1", r"\2", cell)
