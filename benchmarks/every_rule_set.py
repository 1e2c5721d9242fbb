"""Plays every rule set to its end through real audio, each in a virtual room of its own.

Usage: python -m benchmarks.every_rule_set [ROOMS AT ONCE]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

from tests.support.app import App
from tests.support.family import Family
from tests.support.room import Room
from tests.support.table import RULE_SETS

UNFINISHED = "**did not finish**"


def play(rule_set):
    game, variant = rule_set
    began = time.monotonic()
    args = ("play", game, "--variant", variant, "--players", "Mia,Sam", "--seed", "11")
    with Room() as room, App(room, *args) as app:
        family = Family(room, app, game, seed=11)
        try:
            winners = ", ".join(family.play()["winners"]) or "nobody"
        except TimeoutError as error:
            print(error, file=sys.stderr)
            winners = UNFINISHED
    minutes = (time.monotonic() - began) / 60
    return f"| `{game} {variant}` | {minutes:.1f} | {family.first_tries} of {family.answers} | {winners} |"


if __name__ == "__main__":
    print("| Rule set | Minutes | Answers taken at the first try | Winners |\n|---|---|---|---|")
    with ProcessPoolExecutor(int(sys.argv[1]) if sys.argv[1:] else 3) as pool:
        rows = "\n".join(pool.map(play, RULE_SETS))
    print(rows)
    sys.exit(UNFINISHED in rows)
