"""The command line itself: its help, its refusals, and output that cannot be written."""

import os
import subprocess

import pytest

from tests.support.command import COMMAND, NO_AUDIO, REPOSITORY
from voice_games.cli import main as cli
from voice_games.games.catalogue import all_games

TYPED_GAME = ["play", "bird", "--text", "--players", "Mia,Sam"]


def test_help_lists_every_game_and_variant(capsys):
    assert cli.main(["play", "--help"]) == 0
    rows = [line.replace(",", "").split() for line in capsys.readouterr().out.splitlines()]
    for name, game in all_games().items():
        assert [name, *(variant.name for variant in game.variants)] in rows


@pytest.mark.parametrize(
    ("line", "named"),
    [
        *((f"journey --minutes {minutes}", "above 0") for minutes in ("0", "-5", "nan", "1e9", "soon")),
        ("demo bird --journey 5 --out x.wav", "either"),
        ("hear --choices a,b --example ball x.wav", "ball=ball.wav"),
        ("service", "action"),
        ("service status --mode car", "service install"),
    ],
)
def test_a_bad_argument_is_refused_with_its_mend(line, named, capsys):
    assert cli.main(line.split()) == 2
    assert named in capsys.readouterr().err


def redirected(arguments, redirection):
    return subprocess.run(
        ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *arguments],
        input="roll\n" * 3,
        capture_output=True,
        text=True,
        cwd=REPOSITORY,
        env=os.environ | NO_AUDIO,
    )


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--help"], 1), (["--version"], 1), (["settings"], 1), (["models", "list"], 1), (TYPED_GAME, 0)],
)
def test_output_to_a_full_disk_gives_one_line(arguments, status):
    done = redirected(arguments, ">/dev/full")
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("redirection", [">&-", ">&- 2>&-", ">/dev/full 2>&1"])
def test_a_game_is_played_with_nowhere_to_print(redirection, tmp_path):
    done = redirected([*TYPED_GAME, "--events", tmp_path / "events"], redirection)
    assert (done.returncode, done.stderr) == (0, "")
    events = (tmp_path / "events").read_text()
    assert events.count('"rolled"') == 3
    assert all(line.startswith("{") for line in events.splitlines())


def test_a_mistake_keeps_its_status_when_it_cannot_be_told():
    assert [redirected(["dance"], redirection).returncode for redirection in ("2>&-", "2>/dev/full")] == [
        2,
        2,
    ]
