"""The companion's memory. It is given public facts only, and holds very few."""

from voice_games.games.protocol import AnyGame, Notes
from voice_games.games.questions import Facts

MEMORY = {"gentle": 1, "sharp": 9}


def note(game: AnyGame, notes: Notes, facts: Facts) -> Notes:
    """The latest fact about each place, oldest first."""
    kept = dict(notes)
    for fact in facts:
        if fact.kind in game.memorable:
            place = str(fact.about["place"])
            kept.pop(place, None)
            kept[place] = fact
    return kept


def recall(notes: Notes, companion: str) -> Notes:
    return dict(list(notes.items())[-MEMORY[companion] :])
