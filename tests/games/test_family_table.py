"""Levels and latecomers, through the whole conversation and a restart."""

import json
import random

import pytest

from tests.support.table import Table

SHIPPED = ["dog classic", "dog little", "bird race", "bird together", "flower race", "flower sharing",
           "flower together", "castle classic", "bones easy", "bones hide"]  # fmt: skip
LEVELS = {"Mia": "little", "Sam": "big"}
HELP = ("hint", "reminder")


def restarted(table, **settings):
    return Table.resumed(json.loads(json.dumps(table.saved)), **settings)


def moves(reply):
    return [told for told in reply.facts() if told["kind"] not in HELP]


@pytest.mark.parametrize("way", SHIPPED)
def test_a_latecomer_and_the_levels_survive_a_restart_at_any_question(way):
    table, chance = Table(*way.split(), seed=2, levels=LEVELS), random.Random(0)
    table.say(table.ask["choices"][0])
    assert [told["player"] for told in table.say("Leo wants to play").facts("joined")] == ["Leo"]
    for _ in range(12):
        again = restarted(table, levels=LEVELS)
        assert (again.ask, again.match.state) == (table.ask, table.match.state)
        answer = chance.choice(table.ask["choices"])
        assert moves(again.say(answer)) == moves(table.say(answer))
    assert "Leo" in {ask["player"] for ask in table.all.of("ask")}
    assert sorted(table.match.public.help_levels.values())[0] == "big"


@pytest.mark.parametrize("way", ["dog little", "castle classic", "bones easy"])
def test_the_same_answers_give_the_same_game_at_any_level(way):
    plain, helped = (Table(*way.split(), seed=5, levels=levels).play().all for levels in ({}, LEVELS))
    assert moves(plain) == moves(helped) and plain.text != helped.text


def test_only_the_little_player_hears_a_clue_before_each_guess():
    table, clued = Table("dog", "little", levels=LEVELS), []
    while not table.all.of("end"):
        reply = table.say(table.buried_picture if table.ask["kind"] == "guess" else table.ask["choices"][0])
        if table.ask["kind"] == "guess" and not reply.of("end"):
            clued.append((table.ask["player"], len(reply.facts("hint"))))
    assert set(clued) == {("Mia", 1), ("Sam", 0)}


def test_riddles_are_not_repeated_in_the_next_game():
    table = Table("castle", seed=3).play()
    for _ in range(3):
        table.say("yes")
        table.play()
    clues = [ask["clue"] for ask in table.all.of("ask") if ask["kind"] == "riddle"]
    assert len(clues) > 24 and len(set(clues)) == len(clues)
