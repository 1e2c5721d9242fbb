"""Names, comings and goings, and what is remembered of a family."""

import json
from dataclasses import replace

import pytest

from tests.support.table import NAMES, SEATINGS, Table
from voice_games.family.habits import Habits
from voice_games.host import effects

FOR_THREE = [(game, variant) for game, variant, count in SEATINGS if count == 3]


def menu(*lines, **options):
    table = Table(None, players=(), **options)
    for words in lines:
        table.say(words)
    return table


def called(table):
    return [seat.called for seat in table.match.seats]


def habits(table):
    return Habits.from_data(json.loads(json.dumps(table.last(effects.Remember).habits)))


@pytest.mark.parametrize("lines", [("dog", "Mia and Sam", "Mia"), ("bird", "race", "Mia and Sam")])
def test_a_new_family_that_gives_its_names_is_rolling_after_three_answers(lines):
    table = menu(*lines)
    assert (table.ask["kind"], called(table)) == ("roll", ["Mia", "Sam"])
    assert "Hello, Mia and Sam!" in table.all.text


def test_names_can_be_given_before_the_game_or_in_place_of_a_piece():
    assert called(menu("I'm Mia", "I'm Sam", "castle", "Sam")) == ["Sam", "Mia"]
    assert called(menu("dog", "two", "I'm Mia", "husky", "Mia")) == ["Mia", "Husky"]


def test_more_names_than_seats_are_explained():
    table = menu("dog")
    assert "Up to four" in table.say("Mia, Sam, Leo, Ava and Zoe").text
    assert table.ask["kind"] == "count"


def test_a_wrong_name_is_put_right_during_set_up():
    assert called(menu("dog", "Leah and Sam", "not Leah, Mia", "Mia")) == ["Mia", "Sam"]
    table = menu("dog", "Leah and Sam", "my name's not Leah")
    assert (table.ask["kind"], table.expectation.not_names) == ("count", ("Leah",))


def test_a_wrong_name_is_asked_for_again_and_then_the_piece_is_used():
    table = Table(players=["Leah", "Sam"])
    table.say("my name's not Leah")
    assert table.expectation.names and table.expectation.not_names == ("Leah",)
    assert "I'll call you Maya" in table.say("Maya").text
    for words in ("my name's not Maya", "Nia", "my name's not Nia"):
        table.say(words)
    assert (called(table), table.ask["kind"]) == (["Poodle", "Sam"], "roll")


def test_a_new_name_lasts_to_the_win_and_through_a_restart():
    table = Table("bird", players=["Mia"])
    table.say("call me Elsa")
    assert Table.resumed(table.saved).ask["player"] == "Elsa"
    assert habits(table).family[0].name == "Elsa"


def test_a_second_child_who_speaks_up_is_not_taken_for_a_correction():
    assert called(menu("dog", "I'm Mia", "I'm Sam", "yes")) == ["Mia", "Sam"]
    assert called(menu("dog", "I'm Leah", "I'm Mia", "no")) == ["Mia", "Buddy"]


@pytest.mark.parametrize(("game", "variant"), FOR_THREE)
def test_a_latecomer_is_seated_saved_and_can_be_taken_back(game, variant):
    table = Table(game, variant)
    table.say(table.ask["choices"][0])
    state = table.match.state
    assert table.say("Leo wants to play").facts("joined")[0]["player"] == "Leo"
    assert "Leo" in {ask["player"] for ask in Table.resumed(table.saved).play().all.of("ask")}
    assert table.say("undo").facts("left")[0]["player"] == "Leo"
    assert (table.match.state, called(table)) == (state, ["Mia", "Sam"])


def test_with_no_free_seat_a_latecomer_plays_in_the_next_game_that_has_one():
    table = Table(players=NAMES[:4])
    reply = table.say("Kit wants to play")
    assert "next game" in reply.text and not reply.facts("joined")
    assert [seat.called for seat in habits(table).family] == list(NAMES[:5])
    table.play().say("castle")
    assert called(table) == list(NAMES[:5])


def test_somebody_who_asks_to_join_is_asked_their_name_or_gets_a_piece():
    table = Table("bird")
    table.say("can I join in")
    table.say("Grandad")
    table.say("can I join in")
    table.wait(8)
    assert called(table) == ["Mia", "Sam", "Grandad", "Duck"]


@pytest.mark.parametrize(("game", "variant"), FOR_THREE)
def test_a_sleeper_keeps_their_seat_and_their_place_in_the_family(game, variant):
    table = Table(game, variant, NAMES[:3])
    seats = table.match.seats
    assert table.say("Leo fell asleep").facts("left")[0]["player"] == "Leo"
    assert [seat.called for seat in habits(table).family] == list(NAMES[:3])
    table = Table.resumed(table.saved)
    assert "Buddy is playing for Leo" in table.all.text
    state = table.match.state
    assert table.say("Leo's back").facts("joined")[0]["player"] == "Leo"
    assert (table.match.seats, table.match.state) == (seats, state)


def test_when_the_last_child_sleeps_so_does_the_host():
    table = Table("bird")
    table.say("Sam's asleep")
    assert not table.say("Mia's asleep").of("ask")
    assert table.host.state == "asleep" and Table.resumed(table.saved).ask["player"] == "Mia"


def test_somebody_who_sat_out_the_last_game_can_come_back_in_the_next():
    table = Table("bird", players=NAMES[:3])
    table.say("Leo's not playing")
    table.play().say("yes")
    assert "Leo" not in called(table)
    table.say("Leo's back")
    assert "Leo" in called(table)


def test_wins_and_finds_are_remembered_and_used_lightly():
    first = Table().play()
    (winner,) = first.all.of("end")[0]["winners"]
    (other,) = {"Mia", "Sam"} - {winner}
    table = Table("bird", opening={"habits": habits(first)})
    finds = {fact["picture"] for fact in first.all.facts("collected")}
    assert sum(f"found the {picture}" in table.all.text for picture in finds) == 1
    reply = table.say(f"how many games has {winner} won").of("say")[0]["text"]
    assert "one game" in reply and other not in reply
    assert table.say(f"how many games has {other} won").text.startswith("None yet")
    assert "found" not in table.play().say("yes").text


def test_between_games_it_asks_whose_wins_are_meant():
    table = Table().play()
    (winner,) = table.all.of("end")[0]["winners"]
    assert f"{winner} won" in table.say("who won").text
    table.say("how many games have I won")
    assert "one game" in table.say(winner).text and table.ask["kind"] == "replay"


def test_the_last_game_and_the_favourite_can_be_asked_for():
    known = Habits(played={"castle": 4, "bird": 1})
    days = [menu(opening={"habits": replace(known, greetings=day)}).all.text for day in range(4)]
    assert sum("You often pick the castle game" in text for text in days) == 1
    assert menu("the one we played yesterday", opening={"habits": known}).ask["variants"] == [
        "race",
        "together",
    ]
    assert menu("our favourite", "Mia", opening={"habits": known}).match.game.name == "castle"


def test_a_level_is_set_by_voice_said_aloud_and_remembered():
    table = Table()
    assert "Sam is on the little level" in table.say("make it easier for Sam").text
    later = Table(opening={"habits": habits(table)})
    assert "little level for Sam" in later.all.text
    later.play()
    guesses = [(at, event) for at, event in enumerate(later.events) if event.get("kind") == "guess"]
    assert len(later.all.facts("hint")) == sum(event["player"] == "Sam" for _, event in guesses) > 0


def test_levels_change_no_draw():
    def draws(**settings):
        table = Table(players=["Mia"], **settings).play()
        return [fact for fact in table.all.facts() if fact["kind"] != "hint"]

    assert draws(levels={"Mia": "little"}) == draws()


def test_riddles_are_not_repeated_from_one_evening_to_the_next():
    def clues(table):
        return [ask["clue"] for ask in table.all.of("ask") if ask["kind"] == "riddle"]

    first = Table("castle").play()
    second = Table("castle", opening={"habits": habits(first)}).play()
    assert clues(first) and clues(second) and not set(clues(first)) & set(clues(second))


@pytest.mark.parametrize(("answer", "forgets"), [("yes", True), ("no", False), ("roll", False)])
def test_forgetting_takes_one_check(answer, forgets):
    table = Table("bird")
    assert table.say("forget us").of("ask")[0]["choices"] == ["yes", "no"]
    before = len(table.effects)
    table.say(answer)
    kinds = {type(effect) for effect in table.effects[before:]}
    assert (effects.Forget in kinds) == forgets
    assert not (forgets and kinds & {effects.Save, effects.Remember})


def test_a_value_of_the_wrong_type_costs_only_itself():
    read = Habits.from_data(
        {"family": [{"piece": "owl", "name": "Mia"}], "louder": "lots", "members": 3, "x": 1}
    )
    assert (read.family[0].called, read.louder, read.members) == ("Mia", 0, ())


def test_one_who_asks_to_play_before_set_up_does_not_play_alone():
    assert called(menu("Daddy wants to play", "bird", "race", "Mia")) == ["Mia", "Daddy"]


def test_a_sleeper_is_still_of_the_family_after_the_next_game_and_keeps_a_win():
    table = Table("bird")
    table.say("Sam fell asleep")
    assert table.play().all.of("end")[0]["winners"] == ["Sam"]
    table.say("yes")
    assert called(table) == ["Mia", "Buddy"]
    assert [seat.called for seat in habits(table).family] == ["Mia", "Sam"]
    assert habits(table).member("Sam").wins == 1


def test_a_level_follows_a_nickname_and_a_change_of_piece():
    table = Table("bird")
    for words in ("make it easier", "yes", "call me Elsa"):
        table.say(words)
    assert [(each.name, each.level) for each in habits(table).members] == [("Elsa", "little")]
    table = menu("bird", "race", "two", "robin", "owl", "robin", "make it easier", "yes")
    table.play().say("castle")
    assert table.match.public.help_levels == {"unicorn": "little"} and len(habits(table).members) == 2


@pytest.mark.parametrize("words", ["Buddy wants to play", "Buddy is back"])
def test_the_companion_never_becomes_a_person(words):
    table = Table("bird", players=["Mia"])
    table.say(words)
    assert table.match.seats[1].companion


def test_a_name_like_one_just_given_is_a_correction():
    assert called(menu("dog", "Mia and Sam", "my name is Maya", "Sam")) == ["Sam", "Maya"]
    assert called(menu("bird", "race", "Sam and Mia", "my name is Maya")) == ["Sam", "Maya"]
