"""The real command, started twice: a sound that was taught once is known at the next start."""

import pytest

from tests.support.app import App
from tests.support.sound_card import quick_card
from tests.support.voices import speak

BIRD = ("play", "bird", "--players", "Mia,Sam", "--seed", "1")


@pytest.mark.slow
def test_a_players_own_sound_outlasts_the_program(models_folder, warm_home, tmp_path_factory):
    (warm_home / "settings.toml").write_text('remember_voices = true\nwarm_up = ["Mia"]\n')
    card = quick_card(tmp_path_factory.mktemp("card"))
    with App(card, *BIRD, home=warm_home) as app:
        for sound in ("dobrze", "dobrze", "nigdy", "nigdy", "kostka", "kostka"):
            app.wait_for("ask", kind="warmup")
            card.say(speak(sound, "polish", 1.12))
        app.wait_for("ask", kind="roll")
        app.stop()
    card = quick_card(tmp_path_factory.mktemp("card"))
    with App(card, *BIRD, home=warm_home) as app:
        assert app.wait_for("ask")["kind"] == "roll"
        card.say(speak("kostka", "polish", 1.2))
        assert app.wait_for("heard", outcome="accepted")["answer"] == "roll"
