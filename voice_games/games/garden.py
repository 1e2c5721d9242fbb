"""The nine places that Dog and Bones are played on."""

from voice_games.games.dice import WHITE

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
    row, column = divmod(PLACES.index(place), 3)
    return tuple(other for at, other in enumerate(PLACES) if at // 3 == row or at % 3 == column)
