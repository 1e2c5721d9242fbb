"""Memory over many games in one run of the real command, on a sound card that runs fast."""

import tempfile
import time

from benchmarks.speed import meters
from benchmarks.speed.player import DOG, Players
from tests.support.app import App
from tests.support.sound_card import SoundCard, device

PACE = 20


def games_in_a_row(games):
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        card = SoundCard(folder, device(rates=(16000,)), pace=PACE, echo=False)
        with App(card, *DOG) as app:
            players = Players(app)
            while len(peaks) < games:
                try:
                    event = app.wait_for("ask", "end", limit_s=30)
                except TimeoutError:  # it has missed three answers, and gone to sleep
                    card.say(players.words("wake", "let's play").samples)
                    event = app.wait_for("ask")
                if event["event"] == "end":
                    peaks.append(meters.peak_megabytes(app.process.pid))
                else:
                    time.sleep(0.03)
                    card.say(players.answer(event).samples)
    return {"games": games, "first": peaks[0], "last": peaks[-1]}
