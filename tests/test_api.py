import json
import re
import subprocess
import sys

import pytest

from tests.support.command import DOG, REPOSITORY, play
from tests.support.table import RULE_SETS
from voice_games import api


def test_the_published_names():
    assert set(api.__all__) >= {"Event", "Session", "UsageError", "games"}
    assert api.games()["flower"] == ("race", "sharing", "together")


def test_a_session_gives_the_events_of_typed_play_and_saves_nothing(home):
    session = api.Session("dog", players=["Mia", "Sam"], seed=1)
    assert session.answer("roll it!")[0] == {"event": "heard", "outcome": "accepted", "answer": "roll"}
    assert not list(home.iterdir())
    assert session.events == play(*DOG, "--text", typed="roll it!\n").events


@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if way[0] not in ("dog", "bones")])
def test_a_session_plays_to_the_end(game, variant):
    session = api.Session(game, variant=variant, players=["Mia"], seed=2)
    while session.winners is None:
        session.answer(session.question["choices"][0])
    session.answer("no")
    assert session.question is None and json.dumps(session.events)


@pytest.mark.parametrize("wrong", [{"game": "chess"}, {"mode": "boat"}, {"players": ["Mia", "Mia"]}])
def test_a_mistake_is_a_usage_error(wrong):
    with pytest.raises(api.UsageError):
        api.Session(**wrong)


def test_the_manuals_example_game_plays_from_another_package(tmp_path):
    page = (REPOSITORY / "docs/adding-a-game.md").read_text()
    (tmp_path / "rainbow.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    (tmp_path / "rainbow.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    about = tmp_path / "rainbow-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: rainbow\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        "[voice_games.games]\nrainbow = rainbow:GAME\nbroken = nowhere:GAME\n"
    )
    env = {"PYTHONPATH": str(tmp_path)}
    play("play", "rainbow", "--players", "Mia,Sam", "--text", typed="roll\n", env=env)
    result = play("resume", "--text", typed="who's winning\nwhere am I\nrules\n" + "roll\n" * 200, env=env)
    assert any(event["event"] == "end" for event in result.events)
    assert "'broken' was left out" in result.stderr
    assert "rainbow" in play("--text", typed="yes\n", env=env).events[-1]["choices"]


def test_the_manuals_example_program_runs():
    code = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/interface.md").read_text(), re.S)[1]
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=REPOSITORY, text=True)
    assert (result.stderr, "wins" in result.stdout) == ("", True)


@pytest.mark.parametrize("words", ["answer with the button", "use the switch"])
def test_a_session_has_no_clock_so_its_choices_stay_words(words):
    session = api.Session("bird", players=["Mia", "Leo"], seed=1)
    assert session.answer(words)[0]["answer"] in ("answer_key", "answer_switch")
    assert session.question["choices"] == ["roll"]
    assert any(event.get("kind") == "rolled" for event in session.answer("roll"))
