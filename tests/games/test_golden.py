"""Whole games as they are told. After a change, run with REWRITE_GOLDEN=1 and read the difference."""

import os
from pathlib import Path

import pytest

from tests.support.table import NAMES, RULE_SETS, Table
from voice_games.demo.players import Players
from voice_games.host import effects
from voice_games.host.match import book_of

GOLDEN = Path(__file__).parents[1] / "golden"


def transcript(game, variant):
    table = Table(game, variant, NAMES[: 3 if variant == "sharing" else 2], seed=11)
    players, rows, seen = Players(11, book_of(table.match.game).pictures), [], 0
    while True:
        new, seen = table.effects[seen:], len(table.effects)
        lines = [line for effect in new if isinstance(effect, effects.Say) for line in effect.lines]
        rows.append(
            "Host   " + " ".join(line.text or f"({line.sound})" for line in lines if line.sound != "cue")
        )
        for effect in new:
            if isinstance(effect, effects.Record):
                players.observe(effect.event)
        if table.all.of("end"):
            return "\n".join(rows) + "\n"
        words = players.sentence(table.ask)
        rows.append(f"{table.ask['player']:<6} {words}")
        table.say(words)


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_golden_transcript(game, variant):
    path, told = GOLDEN / f"{game}-{variant}.txt", transcript(game, variant)
    if os.environ.get("REWRITE_GOLDEN"):
        path.write_text(told, encoding="utf-8")
    assert told == path.read_text(encoding="utf-8")
