"""Draws a game's layout as rows of coloured tiles. All words go in as `Text`, so none is ever markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.panel import Panel
from rich.text import Text

from voice_games.games.layout import Cell, Layout, Row
from voice_games.host.effects import Show

# From the 256 colours that do not change with the terminal's theme, so that the words can always be read.
_PAINT = {"blue": 75, "green": 77, "yellow": 227, "red": 203, "orange": 214, "white": 231}
_BARE = 252
_PIECE = "bold color(231) on color(16)"
_NARROWEST, _WIDEST, _WIDEST_HEADING = 8, 14, 12
_MOST_IN_A_TALLY = 4  # short, flat rows such as the players' winnings need no gap between them
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def framed(show: Show) -> Panel:
    """The board under its title. A game with no layout is shown in sentences."""
    title = Text(_printable(show.title))
    if show.layout:
        return Panel(Board(show.layout, show.names), title=title, border_style="cyan", expand=False)
    sentences = Columns([Text(_printable(row)) for row in show.rows], padding=(0, 3))
    return Panel(sentences, title=title, border_style="cyan")


@dataclass(frozen=True)
class Board:
    layout: Layout
    names: Mapping[str, str]  # piece -> what its player is called

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        headings = [self._heading(row) for row in self.layout]
        margin = min(max(map(cell_len, headings)), _WIDEST_HEADING, console.width // 4)
        margin += bool(margin)
        room = options.max_width - margin
        width = self._tile_width(room)
        across = max(1, (room + 1) // (width + 1))
        was_apart = False
        for at, (heading, row) in enumerate(zip(headings, self.layout, strict=True)):
            for start in range(0, max(1, len(row.cells)), across):
                lines = self._tiles(row.cells[start : start + across], width)
                apart = len(lines) > 1 or len(row.cells) > _MOST_IN_A_TALLY
                if was_apart or (at and apart):
                    yield Text()
                was_apart = apart
                for line in lines:
                    yield _fitted(Text(heading, "bold"), margin - 1) + " " + line if margin else line
                    heading = ""

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        width = max(line.cell_len for line in self.__rich_console__(console, options))
        return Measurement(width, width)

    def _heading(self, row: Row) -> str:
        return _printable(" ".join(filter(None, (self._name(row.player or ""), row.title))))

    def _name(self, piece: str) -> str:
        return self.names.get(piece, piece)

    def _tile_width(self, room: int) -> int:
        """Wide enough for any word or name, unless narrower tiles would keep the longest row on one line."""
        cells = [cell for row in self.layout for cell in row.cells]
        words = [word for cell in cells for word in (_label(cell), cell.note, *map(self._name, cell.pieces))]
        wanted = min(_WIDEST, max(map(cell_len, words), default=0) + 2)
        fitting = (room + 1) // max(1, *(len(row.cells) for row in self.layout)) - 1
        return max(1, min(room, fitting if _NARROWEST <= fitting < wanted else max(wanted, _NARROWEST)))

    def _tiles(self, cells: Sequence[Cell], width: int) -> list[Text]:
        """The lines of some tiles side by side, each as tall as the fullest."""
        columns = [self._contents(cell) for cell in cells]
        paints = [f"color(16) on color({_PAINT.get(cell.colour, _BARE)})" for cell in cells]
        return [
            Text(" ").join(
                Text.assemble(_fitted(text, width, centred=True), style=paint)
                for text, paint in zip(line, paints, strict=True)
            )
            for line in zip_longest(*columns, fillvalue=Text())
        ] or [Text()]

    def _contents(self, cell: Cell) -> list[Text]:
        lines = [Text(_printable(_label(cell)))]
        lines += [Text(_printable(cell.note), "bold")] if cell.note else []
        return lines + [Text(_printable(self._name(piece)), _PIECE) for piece in cell.pieces]


def _label(cell: Cell) -> str:
    """A bare stone bears its colour's name, for those who cannot tell colours apart."""
    return cell.label or cell.colour


def _printable(text: str) -> str:
    return _CONTROL.sub("", text)


def _fitted(text: Text, width: int, centred: bool = False) -> Text:
    fitted = Text.assemble(text)  # the padding does not take the text's own style
    fitted.truncate(width, overflow="ellipsis")
    fitted.align("center" if centred else "left", width)
    return fitted
