"""A game with somebody talking on the radio throughout, in a room with an echo."""

import math
import tempfile
import time
from pathlib import Path

from benchmarks.speed import meters
from benchmarks.speed.player import Players
from benchmarks.speed.turns import timed_turn
from tests.support.app import App
from tests.support.room import Room
from tests.support.voices import pause, speak
from voice_games.audio.samples import joined, rms

UNDER_THE_PLAYER_DB = 15
RACE = ("play", "bird", "--variant", "race", "--players", "Mia,Sam", "--seed", "1")
# It has the very words that the host listens for.
PROGRAMME = (
    "Good morning, and welcome to the breakfast show.",
    "Traffic is slow on the ring road, so you may want to stop for a coffee and a bacon roll.",
    "Yes, that was last night's final score.",
    "No.",
    "There is rain on the way in the west, and it should roll in again by the evening.",
    "Coming up, an hour of rock and roll.",
    "Roll.",
    "But first, a farmer tells us why his hens will only lay their eggs in a tractor.",
)


def with_the_radio_on(rolls, seconds):
    talk = joined([part for sentence in PROGRAMME for part in (speak(sentence, "awb"), pause(0.3))])
    talk *= rms(speak("roll")) / rms(talk) / 10 ** (UNDER_THE_PLAYER_DB / 20)
    with Room(reverb_s=0.2, background=talk) as room, tempfile.TemporaryDirectory() as home:
        Path(home, "settings.toml").write_text(f"patience = {seconds + 30}\n")
        with App(room, *RACE, home=home) as app:
            # The radio alone comes first, when nothing is known of the players.
            app.wait_for("ask", kind="roll")
            before = len(app.events)
            began = time.monotonic()
            meters.wait_for_rendering(app.process.pid)
            rest_s = max(1, seconds - (time.monotonic() - began))
            share = meters.share_of_a_core(app.process.pid, lambda: time.sleep(rest_s))
            heard = [event["outcome"] for event in app.events[before:] if event["event"] == "heard"]
            players, gaps = Players(app), []
            for _ in range(rolls):
                app.skip_to_now()
                verdict, gap = timed_turn(room, app, players.words("roll"))
                taken = verdict and (verdict["outcome"], verdict["answer"]) == ("accepted", "roll")
                gaps.append(gap if taken else math.inf)
                if verdict:
                    app.wait_for("ask")
    return {
        "seconds": seconds,
        "moves": heard.count("accepted"),
        "asked_back": heard.count("unsure"),
        "share": share,
        "rolls": rolls,
        "prompt": sum(gap <= 1 for gap in gaps),
        "gaps": [round(gap, 2) for gap in gaps],
    }
