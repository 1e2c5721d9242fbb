"""Whole games as they are told. After a change, run with REWRITE_GOLDEN=1 and read the difference."""

import os
from pathlib import Path

import pytest

from tests.support.table import NAMES, RULE_SETS, Table, book_of
from voice_games.demo.players import Players
from voice_games.host import effects

GOLDEN = Path(__file__).parents[1] / "golden"
REWRITING = bool(os.environ.get("REWRITE_GOLDEN"))
# A new game needs no transcript until somebody makes one.
RECORDED = [way for way in RULE_SETS if REWRITING or (GOLDEN / "{}-{}.txt".format(*way)).exists()]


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


@pytest.mark.parametrize(("game", "variant"), RECORDED)
def test_golden_transcript(game, variant):
    path, told = GOLDEN / f"{game}-{variant}.txt", transcript(game, variant)
    if REWRITING:
        path.write_text(told, encoding="utf-8")
    assert told == path.read_text(encoding="utf-8")


def test_every_transcript_belongs_to_a_rule_set():
    assert {path.stem for path in GOLDEN.glob("*.txt")} == {f"{game}-{variant}" for game, variant in RECORDED}
