"""What is said of the players as they sit down."""

from voice_games.family import seats
from voice_games.family.habits import Habits
from voice_games.family.seats import Seats
from voice_games.games.protocol import Public
from voice_games.games.questions import Facts, fact


def pieces(seated: Seats) -> Facts:
    if any(seat.companion for seat in seated):
        return (fact("companion", player=seated[0].piece, other=seated[1].piece),)
    named = any(seat.name for seat in seated)
    return (fact("pieces", players=tuple(seat.piece for seat in seated)),) if named else ()


def levels(table: Public) -> Facts:
    given = table.help_levels
    return tuple(
        fact(f"levels-{level}", players=tuple(piece for piece in given if given[piece] == level))
        for level in sorted(set(given.values()))
    )


def last_time(seated: Seats, habits: Habits) -> Facts:
    """One player's find, and another's next time."""
    finds = [
        fact("last-time", player=seat.piece, thing=find)
        for seat in seats.people(seated)
        if (find := habits.member(seat.called).last_find)
    ]
    return (finds[sum(habits.played.values()) % len(finds)],) if finds else ()
