"""Talking over the host: what it had yet to say is told once, and at the right moment."""

import random

import pytest

from tests.support.table import RULE_SETS, Table
from voice_games.host import effects


def cut_off_before_the_new_tile():
    """A table whose host has begun to tell of a find, and the picture that it has yet to name."""
    table = Table().play("guess")
    laid, table.instant = table.match.state.secret.stack[0], False
    table.say(table.buried_picture)
    table.speak()
    table.wait(1)
    assert laid not in table.speak(3).text
    return table, laid


def cut_off_before_the_win(game, variant=None):
    table, chance = Table(game, variant), random.Random(0)
    table.instant = False
    for _ in range(3000):
        table.speak()
        reply = table.say(chance.choice(table.ask["choices"]))
        while table.host.state in ("holding", "narrating"):
            reply += table.speak() + table.wait(1)
        if reply.of("end"):
            return table
    raise AssertionError(f"the game did not end: it is {table.host.state}")


def test_an_early_answer_is_taken_and_the_news_that_it_cut_off_is_told():
    table, laid = cut_off_before_the_new_tile()
    assert table.say("roll").facts("rolled")
    assert table.last(effects.Say).lines[0].sound == "rattle"
    assert laid in table.speak().text


def test_a_repeat_that_is_cut_off_is_not_told_a_third_time():
    table, laid = cut_off_before_the_new_tile()
    assert laid in table.speak().text
    table.say("again")
    table.speak(1)
    table.say("roll")
    assert laid not in table.speak().text


def test_news_stays_owed_through_a_repeat_that_is_cut_off():
    table, laid = cut_off_before_the_new_tile()
    table.say("again")
    assert laid not in table.speak(1).text
    table.say("roll")
    assert table.speak().text.count(laid) == 1


@pytest.mark.parametrize("naps", [1, 2])
def test_news_cut_off_by_stop_waits_until_the_game_goes_on(naps):
    table, laid = cut_off_before_the_new_tile()
    table.instant = True
    for _ in range(naps):
        table.say("stop")
        woken = table.say("let's play").text
        assert woken.startswith("Hello again!") and laid not in woken
    assert table.say("yes").text.count(laid) == 1
    table.say("stop")
    assert laid not in table.say("let's play").text + table.say("yes").text


def test_news_cut_off_by_stop_stays_with_its_own_game():
    table, laid = cut_off_before_the_new_tile()
    table.instant = True
    table.say("stop")
    saved, before = table.saved, len(table.events)
    for words in ("let's play", "castle", "stop", "let's play", "yes"):
        table.say(words)
    assert table.match.game.name == "castle"
    assert not any(laid in event.get("text", "") for event in table.events[before:])
    assert laid in Table.resumed(saved).all.text


def test_a_win_cut_off_by_stop_is_told_after_the_greeting():
    table = cut_off_before_the_win("bird")
    table.instant = True
    table.say("stop")
    woken = table.say("let's play").text
    assert woken.startswith("Hello again!") and "wins" in woken


# After a secret answer no other is taken until the next question, so `bones hide` is left out.
@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if way != ("bones", "hide")])
def test_the_last_games_news_is_told_but_not_saved_with_the_next(game, variant):
    table = cut_off_before_the_win(game, variant)
    owed = next(line for line in table.last(effects.Say).lines[1:] if line.text)
    table.say("dog" if game == "castle" else "castle")
    assert owed in table.last(effects.Say).lines
    assert Table.resumed(table.saved).ask["kind"] == "roll"
    table.instant = True
    for words in ("stop", "let's play", "yes"):
        table.say(words)
    assert table.ask["kind"] == "roll"


def test_a_word_said_twice_does_not_take_the_next_players_turn():
    table = Table("bird")
    table.instant = False
    table.say("roll")
    table.speak(1)
    assert not table.say("roll").facts()


@pytest.mark.parametrize("command", ["again", "who's winning"])
def test_the_same_word_after_a_command_is_a_new_answer(command):
    table = Table("bird")
    table.say("roll")
    table.instant = False
    table.say(command)
    table.speak(1)
    table.say("roll")
    table.speak()
    assert len(table.all.facts("rolled")) == 2
