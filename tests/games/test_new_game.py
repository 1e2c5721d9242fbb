"""A new game is two files: dropped into a copy of the project, it passes the tests of every game."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.command import REPOSITORY

# Unlike the manual's game, it has no die, and its secret is one word.
CUPS = """
from dataclasses import dataclass, replace

from voice_games.games.protocol import Game, Public, State, Variant
from voice_games.games.questions import Question, fact

CUPS = ("red", "yellow", "blue")


@dataclass(frozen=True)
class Ball:
    cup: str


class Cups(Game[Public, Ball]):
    name = "cups"
    variants = (Variant("classic", ("tiger", "panda")),)
    public_type, secret_type = Public, Ball
    has_die = False
    reveals = frozenset({"found", "empty"})

    def start(self, table, pictures, dice):
        return State(table, Ball(dice.pick(CUPS))), ()

    def question(self, public):
        return Question(fact("cup", player=public.player), CUPS, opens_turn=True, reveals=True)

    def apply(self, state, answer, dice):
        player = state.public.player
        if answer == state.secret.cup:
            return State(replace(state.public, winners=(player,)), state.secret), (fact("found"),)
        return State(state.public.next_turn(), Ball(dice.pick(CUPS))), (fact("empty", player=player),)

    def standings(self, public):
        return (fact("standings-level"),)

    def position(self, public, player):
        return self.standings(public)

    def praise(self, public, player):
        return fact("praise")


GAME = Cups()
"""
CUPS_WORDS = """
[ask]
cup = "{player}, which cup?"

[say]
intro = "Find the ball under a cup."
rules = "Pick a cup. The ball moves after every try."
found = "There it is!"
empty = "It's empty."
praise = "{players}, that was good looking."
"""


@pytest.mark.slow
def test_the_manuals_example_and_a_game_with_a_secret_need_two_files_each(tmp_path):
    for folder in ("voice_games", "prompts", "models", "tests"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    shutil.copy(REPOSITORY / "pyproject.toml", tmp_path)
    page = (REPOSITORY / "docs/adding-a-game.md").read_text(encoding="utf-8")
    example = [re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "toml")]
    for name, (rules, words) in {"rainbow": example, "cups": (CUPS, CUPS_WORDS)}.items():
        (tmp_path / f"voice_games/games/{name}.py").write_text(rules, encoding="utf-8")
        (tmp_path / f"prompts/{name}.toml").write_text(words, encoding="utf-8")

    def python(*args):
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(
            [sys.executable, "-m", *args], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    theirs = "rainbow or cups or variants or transcript_belongs or games_suit"
    tests = python("pytest", "tests/games", "tests/host", "tests/story", "tests/cli", "-v", "-k", theirs)
    assert tests.returncode == 0, tests.stdout[-4000:]
    assert re.search(r"depends_on_the_secret\[cups-classic\] PASSED", tests.stdout)
    assert re.search(r"is_explained_in_a_breath\[rainbow-classic\] PASSED", tests.stdout)
    assert "rainbow" in python("voice_games", "play", "--help").stdout
