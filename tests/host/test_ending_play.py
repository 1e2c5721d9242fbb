"""Pausing, stopping, winding up, and the limits that a grown-up has set."""

import pytest

from tests.support.table import NAMES, Table
from voice_games.host import effects, events


def volumes(table):
    return [effect.manner.volume for effect in table.effects if isinstance(effect, effects.Say)]


@pytest.mark.parametrize("breaks", [("pause", "carry on"), ("stop", "not you"), "unplugged"])
def test_yes_and_no_help_goes_on_after_a_break(breaks):
    table = Table().play("guess")
    for words in ("blah", "blah", "no"):
        table.say(words)
    offer = table.ask
    if breaks == "unplugged":
        table.send(events.DeviceLost())
        reply = table.send(events.DeviceBack())
    else:
        reply = table.say(breaks[0]) + table.say(breaks[1])
    assert offer["kind"] == "confirm" and reply[-1] == offer


def test_for_a_minute_after_a_stop_it_can_be_called_back():
    for seconds, wakes in ((59, True), (61, False)):
        table = Table()
        table.say("stop")
        table.wait(seconds)
        assert bool(table.say("carry on").of("ask")) == wakes


def test_it_wakes_into_the_game_that_is_named():
    table = Table()
    table.say("stop")
    assert table.say("let's play the dog game").of("ask")[0]["kind"] == "resume"
    table.say("stop")
    table.say("let's play the castle game")
    assert (table.match.game.name, table.ask["kind"]) == ("castle", "roll")


def test_goodbye_is_one_line_and_the_game_is_kept():
    table = Table().play("guess")
    assert [event["event"] for event in table.say("we're here")] == ["heard", "say"]
    assert table.host.state == "asleep" and Table.resumed(table.saved).ask == table.ask


def test_a_last_turn_plays_the_round_out():
    table = Table("bird", players=NAMES[:3])
    table.say("roll")
    table.say("last turn")
    assert table.say("roll").of("ask") and "Goodbye" in table.say("roll").text
    assert table.host.state == "asleep" and Table.resumed(table.saved).ask["player"] == "Mia"


def test_five_more_minutes_ends_between_turns():
    table = Table(patience=float("inf"))
    table.say("five more minutes")
    table.wait(299)
    table.play("name").wait(2)
    assert table.host.state == "asking"
    assert table.say(table.ask["picture"]).facts("buried") and table.host.state == "asleep"
    table.say("let's play")
    assert table.say("yes").of("ask")[0]["kind"] == "roll"


def test_no_voice_lifts_a_grown_ups_bedtime():
    table = Table("bird", mode="bedtime", sleep_timer=1, patience=float("inf"))
    table.wait(40)
    for words in ("home mode", "car mode", "louder", "louder", "it's bedtime", "stop", "let's play", "yes"):
        table.say(words)
    assert max(volumes(table)) == volumes(table)[0]
    table.wait(21)
    assert "Goodnight" in table.say("roll").text
    assert not table.say("let's play").of("ask")
    table.wait(30 * 60)
    assert table.say("let's play").of("ask")


def test_a_sleep_timer_in_any_mode_runs_on_through_a_change_of_mode_and_a_button_restarts_it():
    table = Table("bird", sleep_timer=1, patience=float("inf"))
    table.wait(40)
    table.say("car mode")
    table.wait(21)
    assert not table.say("roll").of("ask")
    assert table.press().of("ask")


def test_a_bedtime_that_was_asked_for_by_voice_can_be_ended_by_voice():
    table = Table("bird", patience=float("inf"))
    for words in ("it's bedtime", "home mode"):
        table.say(words)
    table.wait(3600)
    assert table.say("roll").of("ask") and volumes(table)[-1] == volumes(table)[0]


def test_during_the_lullaby_it_hears_stop_and_no_other_talk():
    table = Table("bird", mode="bedtime")
    table.instant = False
    table.say("play the lullaby")
    lullaby = table.last(effects.Say)
    for words in ("roll", "help", "I'm tired", "louder"):
        table.say(words)
    assert table.last(effects.Say) is lullaby and lullaby.lines[-1].sound.startswith(("lullaby_", "rain"))
    table.say("stop")
    assert (table.last(effects.Say).lines, table.host.state) == ((), "asleep")


def test_a_speaker_that_is_never_switched_off_starts_the_next_day_afresh():
    table = Table(None, players=())
    for words in ("dog", "Mia, Sam and Leo", "Mia", "Leo fell asleep", "it's bedtime"):
        table.say(words)
    table.play().play().wait(12 * 3600)
    assert "Mia, Sam and Leo" in table.say("let's play").text
    assert not table.last(effects.Say).manner.calm


def test_again_does_not_repeat_the_greeting_once_the_game_has_gone_on():
    table = Table()
    for words in ("stop", "let's play", "yes"):
        table.say(words)
    assert "Hello" not in table.say("again").text


@pytest.mark.parametrize(("game", "kind"), [("dog", "roll"), ("dog", "guess"), ("bones", "bowl")])
@pytest.mark.parametrize("words", ["the last one", "it's the last one"])
def test_a_child_who_points_at_the_last_one_does_not_end_the_game(game, kind, words):
    assert Table(game).play(kind).say(words).of("heard")[0]["answer"] != "last_turn"
