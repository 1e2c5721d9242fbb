"""How long `voice-games wyoming` takes to reply, from connecting until the reply is read, saves included.

    python -m benchmarks.wyoming_replies

It starts the real command, and plays 40 turns of each game, each on a new speaker. The baseline is a ping on
a new connection. The exit status is 1 if the 95th percentile is 50 ms or more.
"""

import asyncio
import os
import re
import sys
import tempfile
import time

import numpy as np
from wyoming.ping import Ping

from tests.support.wyoming import ask, service, tell
from voice_games.api import games

TURNS, TARGET_MS = 40, 50
ODD_LINES = ("The bawl.", "Whose turn is it?", "And the minister said that prices would rise again.")


def answer(speech: str, turn: int) -> str:
    if turn % 7 == 6:
        return ODD_LINES[turn % len(ODD_LINES)]
    if re.search(r"\broll\b[^.!?]*[.!?]$", speech, re.IGNORECASE):
        return "Role."
    return "Yes." if turn % 2 else "You choose."


async def measure(port: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {"A ping": [], "A speaker's first reply": [], "Any reply": []}
    for game in games():
        text = f"Let's play the {game} game."
        for turn in range(TURNS):
            began = time.perf_counter()
            await ask(port, Ping().event())
            pinged = time.perf_counter()
            text = answer((await tell(port, text, device=game)).text, turn)
            times["Any reply"].append(1000 * (time.perf_counter() - pinged))
            times["A ping"].append(1000 * (pinged - began))
        times["A speaker's first reply"].append(times["Any reply"][-TURNS])
    return times


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "VOICE_GAMES_HOME": home}
        with service("--players=Mia,Sam", env=environment) as port:
            times = asyncio.run(measure(port))
    print("| In ms | Count | Median | 95th percentile | Slowest |\n" + "|---" * 5 + "|")
    for name, each in times.items():
        print(f"| {name} | {len(each)} |", *(f"{ms:.1f} |" for ms in np.percentile(each, (50, 95, 100))))
    return int(np.percentile(times["Any reply"], 95) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
