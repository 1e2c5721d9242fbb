"""The nine places that Dog and Bones are played on."""

from collections.abc import Callable
from math import dist

from voice_games.games.dice import WHITE
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.questions import Fact, fact

COVERED = "?"  # drawn for what cannot be seen
_ROWS = (
    {"pond": "blue", "tree": "green", "sandpit": "yellow"},
    {"bucket": "red", "doghouse": "orange", "swing": "blue"},
    {"flowers": "yellow", "wagon": "red", "bushes": "green"},
)
COLOUR_OF = {place: colour for row in _ROWS for place, colour in row.items()}
PLACES = tuple(COLOUR_OF)


def places_for(colour: str) -> tuple[str, ...]:
    return tuple(place for place in PLACES if colour in (WHITE, COLOUR_OF[place]))


def in_line_with(place: str) -> tuple[str, ...]:
    """The place itself, and the others in its row and its column."""
    row, column = _square(place)
    return tuple(other for at, other in enumerate(PLACES) if at // 3 == row or at % 3 == column)


def sides(places: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """What a pair of places can be called from where they lie: "the left one", "the front one"."""
    if len(places) != 2:
        return {}
    (row, column), (other_row, other_column) = map(_square, places)
    across = ("left one", "right one")[:: 1 if column < other_column else -1]
    down = ("back one", "front one")[:: 1 if row < other_row else -1]
    return {
        place: (across[at],) * (column != other_column) + (down[at],) * (row != other_row)
        for at, place in enumerate(places)
    }


def describe(topic: str, place: str, places: tuple[str, ...] = PLACES) -> Fact:
    """The colour of a place, its neighbours among `places`, or else where it lies."""
    if topic == "beside":
        beside = tuple(other for other in places if dist(_square(other), _square(place)) == 1)
        return fact("look-neighbours", place=place, places=beside)
    if topic == "colour_of":
        return fact("look-colour", place=place, colour=COLOUR_OF[place])
    return fact("look-place", place=place)


def draw(places: tuple[str, ...], cell: Callable[[str], Cell]) -> Layout:
    rows = (tuple(cell(place) for place in row if place in places) for row in _ROWS)
    return tuple(Row(cells) for cells in rows if cells)


def _square(place: str) -> tuple[int, int]:
    return divmod(PLACES.index(place), 3)
