"""A host that has got to a given kind of question, with Mia, Sam and Leo at the table."""

from tests.support.table import NAMES, Table

_SET_UP = {"game": "dog", "count": "two", "piece": "you choose"}


def stage(game, kind):
    """`game` may also be "menu", or start with "bedtime-". A roll is Sam's, just after Mia's turn."""
    if game == "menu":
        return _in_the_menu(kind)
    mode, _, game = game.rpartition("-")
    variant = "sharing" if kind == "gift" else None
    players = NAMES[:2] if kind == "gift" else NAMES[:3]
    table = Table(game, variant, players, mode=mode or "home")
    if kind == "replay":
        return table.play()
    if kind not in ("roll", "paused", "asleep"):
        return table.play(kind)
    table.play(lambda ask: ask["kind"] == "roll" and ask["player"] == "Sam")
    if kind != "roll":
        table.say("wait" if kind == "paused" else "stop")
    return table


def _in_the_menu(kind):
    table = Table(None, players=())
    while table.ask["kind"] != kind:
        table.say("bird" if kind == "variant" else _SET_UP[table.ask["kind"]])
    return table
