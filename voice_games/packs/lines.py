"""The lines of a word list, cut into cells and rid of their bullets and numbers."""

import csv
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from voice_games.storage.file_words import file_words

# The last range holds the private characters that Word's bullets turn into.
_BULLETS = (
    "\u2022\u2023\u2043\u2219\u00b7\u25a0-\u25ff\u2610-\u2612\u2713\u2714\u2192\u27a2\u27a4\uf000-\uf0ff"
)
_MARKER = re.compile(
    rf"""\s*(?: (?:[-*+]\s+)?\[[ xX]?\]                                                   # tick boxes
              | [{_BULLETS}\u2013\u2014] | [-*](?![-*\d])(?!\w[^*]*\*$) | [+>](?=\s) | o(?=\t)  # bullets
              | [(\#]?\d{{1,3}}(?:\.?\)|[.:](?!\d)|\s*[-\u2013\u2014](?=\s)) | \#\d{{1,3}}\b    # numbers
              | \(?(?:[a-zA-Z]|[ivx]{{2,6}})\)(?=\s)                                      # letters
            )\s*""",
    re.VERBOSE,
)
# These could be part of a name, as in "3 little pigs", so they count only if most lines have one.
_ANY_MARKER = re.compile(
    _MARKER.pattern + r"| \s*(?: \d{1,3}(?:\s+|-|$) | (?:[a-zA-Z]|[ivx]{2,6})\.\s+ | o\s+ )", re.VERBOSE
)
_NEXT_NUMBER = re.compile(r"(?<![\s,;])[\s,;]++(?=\d{1,3}[.)]\s*[^\W\d])")
_MARKED_HEADING = re.compile(r"\#{2,6}\s+(.+)|\[([^\]]+)\]|={2,}\s*([^=]+?)\s*=*|-{2,}\s*([^-]+?)\s*-+")
_TAG = re.compile(r"</?(?:b|i|u|p|em|strong|span|div|li|ul|ol)>|&(?:nbsp|amp|quot|[lr][sd]quo|#39);")
_BOLD_OR_ITALIC = re.compile(r"(\*{1,3}|__)(?=\w)([^*]+?)\1")


class Mistake(Exception):
    """Raised with a line's number, and what is wrong there."""


@dataclass(frozen=True)
class Line:
    number: int
    cells: tuple[str, ...]
    listed: bool  # it had a bullet or a number
    underlined: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def pattern(name: str) -> re.Pattern[str]:
    """One of the patterns of words in prompts/files.toml."""
    return re.compile(file_words()["packs"]["patterns"][name], re.IGNORECASE)


def without_html(text: str) -> str:
    """A list exported by a flash-card program has a few tags left in it."""
    return _TAG.sub(lambda tag: html.unescape(tag[0]) if tag[0].startswith("&") else "", text)


def content_of(raw: list[str]) -> list[tuple[int, str]]:
    """The numbered lines that are not blank, a comment, a rule or Excel's note of its divider."""
    # "## Farm" or "[Farm]" is a heading only beside another. Alone it is a comment or a name.
    marked = {
        text: found for text in raw if len(text) < 100 and (found := _MARKED_HEADING.fullmatch(text.strip()))
    }
    if sum(text in marked for text in raw) > 1:
        headings = {text: found[found.lastindex or 0].strip(" #:") for text, found in marked.items()}
        raw = [f"{headings[text]}:" if text in headings else text for text in raw]
    # A # starts no comment where it numbers the list, or names the column of numbers.
    signs = {r"\d": r"\s*#\d", r'"?[,;\t]': r'"?\d+"?[,;\t]'}
    kept = (after for after, sign in signs.items() if sum(bool(re.match(sign, text)) for text in raw) > 2)
    comment = r'[ \t"]*#' + "".join(f"(?!{after})" for after in kept)
    skipped = re.compile(rf'{comment}|[ \t,;:|=_*-]*$|"?sep=.?"?\s*$')
    return [(number, text) for number, text in enumerate(raw, 1) if not skipped.match(text)]


def read_lines(content: list[tuple[int, str]], raw: list[str]) -> Iterator[Line]:
    texts = [
        (number, part)
        for number, text in content
        for part in (_NEXT_NUMBER.split(text.strip()) if re.match(r"\s*\d+[.)]", text) else [text])
    ]
    marker = (
        _ANY_MARKER if sum(bool(_ANY_MARKER.match(text)) for _, text in texts) * 2 > len(texts) else _MARKER
    )

    def unmarked(text: str) -> str:
        return text[found.end() :] if (found := marker.match(text)) else text

    # What follows the first cell is the divider, whatever punctuation the clues hold.
    bare = (re.sub(r'"[^"]*"', "", unmarked(_for_csv(text))).strip(" ") for _, text in texts)
    dividers = [found[0] for text in bare if (found := re.search(r"[,;\t|]", text))]
    for number, cells in _cells(texts, max(",;\t|", key=dividers.count)):
        at, first = next((at, cell) for at, cell in enumerate(cells) if cell)
        cells[at] = "" if first.isdigit() and any(cells[at + 1 :]) else unmarked(first)
        underlined = bool(re.fullmatch(r"\s*[-=_]{3,}\s*", "".join(raw[number : number + 1])))
        if any(cells):
            plain = tuple(_BOLD_OR_ITALIC.sub(r"\2", cell) for cell in cells)
            yield Line(number, plain, cells[at] != first, underlined)


def _cells(texts: list[tuple[int, str]], divider: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (_for_csv(text) + "\n" for _, text in texts), delimiter=divider, skipinitialspace=True
    )
    start = 0
    try:
        for row in reader:
            if reader.line_num - start > 5 or "\n" in "".join(row[:1]):
                raise csv.Error
            cells = [" ".join(cell.strip().replace("\n", "|").split()) for cell in row]
            if any(cells):
                yield texts[start][0], cells
            start = reader.line_num
    except csv.Error:
        problem = "a quotation mark has no partner on this line. Add it, or remove the line break."
        raise Mistake(texts[start][0], problem) from None


def _for_csv(text: str) -> str:
    """Undo a word processor's habits: curly quotes, a tab after a colon, and the letter o as a bullet."""
    text = text if '"' in text else re.sub("[\u201c\u201d\u201e]", '"', text)
    text = re.sub(r"(?<=\S):\t+(?=\w[^\t:]*$)", ": ", text)
    return re.sub(r"^\s*o\t(?=\S)", "\u2022\t", text)
