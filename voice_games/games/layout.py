"""A game's board as a sighted player would see it, made from public facts alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """One place, stone, bed or bowl."""

    label: str
    colour: str = ""  # one of the die's; any other word leaves the cell uncoloured
    note: str = ""  # what lies there: a picture that is showing, or a mark for one that is buried
    pieces: tuple[str, ...] = ()  # who stands here; a seated piece is drawn as its player's name


@dataclass(frozen=True)
class Row:
    """Cells side by side. A row that is too long for the screen is folded."""

    cells: tuple[Cell, ...]
    title: str = ""
    player: str | None = None  # the piece whose row this is; its player's name heads the row


Layout = tuple[Row, ...]
