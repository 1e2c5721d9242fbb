"""Each kind of family talk into the real host: typed, and in a synthetic voice through the real ear."""

import pytest

from tests.support.table import LANGUAGE, Reply, Table
from tests.support.voices import pause, speak
from tests.talk.stages import stage
from voice_games.family.habits import Habits
from voice_games.family.seats import named
from voice_games.hearing.ear import Began, Ear
from voice_games.understanding.matcher import match

BLOCK = 1600  # samples: a tenth of a second


@pytest.fixture(params=["typed", "spoken"])
def say(request):
    """Says words to a table, and gives back what the host did."""
    if request.param == "typed":
        return lambda table, words: table.say(words)
    ear = Ear(request.getfixturevalue("recogniser"), LANGUAGE)

    def aloud(table, words):
        before = len(table.events)
        for sound in (pause(1), speak(words, "john"), pause(3)):
            for start in range(0, len(sound), BLOCK):
                ear.expect(table.expectation)
                for heard in ear.feed(sound[start : start + BLOCK]):
                    table.begin_talking() if isinstance(heard, Began) else table.hear(heard)
        return Reply(table.events[before:])

    return aloud


def answered(table, say, words):
    """What the host says to words that must leave the board and the question as they are."""
    board, kind = table.match.state, table.ask["kind"]
    reply = say(table, words)
    assert table.match.state == board
    assert [event["kind"] for event in reply.of("ask")] == [kind]
    return reply.text


@pytest.mark.parametrize("words", ["Sam, stop it!", "Stop it, Sam!", "Leo, be quiet."])
def test_telling_a_child_to_stop_does_not_stop_the_game(say, words):
    table = stage("dog", "roll")
    assert say(table, words).text == ""
    assert table.host.state not in ("asleep", "paused")


@pytest.mark.parametrize("words", ["Ready, steady, go!", "Ready, set, go!"])
def test_a_countdown_is_a_roll(say, words):
    table = stage("dog", "roll")
    board = table.match.state
    say(table, words)
    assert table.match.state != board


@pytest.mark.parametrize(
    "words", ["Can I think of one?", "It's my turn to think of one.", "Can you guess my animal?"]
)
def test_a_child_may_take_over_the_thinking_in_animal(say, words):
    table = Table("animal", "guess")
    table.say("can it fly")
    assert "play it that way" in say(table, words).text
    table.say("yes")
    assert table.match.variant.name == "think"


def test_urging_a_child_to_roll_is_no_roll(say):
    assert "Sam's turn" in answered(stage("dog", "roll"), say, "Go on Leo, say roll.")


def test_a_picture_said_to_somebody_else_costs_no_turn(say):
    table = stage("dog", "guess")
    board = table.match.state
    say(table, "Mummy, look, a tractor!")
    assert table.match.state == board
    assert (table.ask["kind"], table.ask["answer"]) == ("confirm", "tractor")


def test_a_question_that_names_a_choice_is_answered(say):
    assert "secret" in answered(stage("bones", "bowl"), say, "What was under the pond?")
    assert "wheels" in answered(stage("dog", "place"), say, "What is a wagon?")


def test_the_rules_are_not_begun_as_help(say):
    reply = say(stage("dog", "roll"), "How do you play?")
    assert [event["answer"] for event in reply.of("heard") if event["answer"]] == ["rules"]


def test_a_phone_call_pauses_until_they_are_ready(say):
    table = stage("bird", "roll")
    say(table, "I'm on the phone.")
    assert say(table, "Yes, I can come on Monday.").text == ""
    assert table.host.state == "paused"
    assert say(table, "Okay, let's go.").of("ask")


def test_feeling_sick_pauses_and_points_to_the_grown_up(say):
    table = stage("bird", "roll")
    assert "grown-up" in say(table, "I feel sick.").text
    assert table.host.state == "paused"


def test_enough_gets_one_line_of_goodbye(say):
    table = stage("dog", "roll")
    reply = say(table, "That's enough.")
    assert (len(reply.of("say")), reply.of("ask"), table.host.state) == (1, [], "asleep")
    assert table.saved


def test_five_more_minutes_winds_up_later(say):
    assert "five minutes" in answered(stage("dog", "roll"), say, "Five more minutes.")


def test_a_loser_is_comforted_and_offered_a_team_game(say):
    table = stage("bird", "replay")
    reply = say(table, "I wanted to win.")
    assert any(kind in reply.text for kind in LANGUAGE.remarks["lost"].replies)
    assert table.ask["kind"] == "team"


def test_fear_points_to_the_grown_up(say):
    assert "grown-up" in answered(stage("bedtime-bird", "roll"), say, "I'm scared.")


def test_whatever_can_be_seen_can_be_asked(say):
    table = stage("dog", "roll")
    assert "pond is blue" in answered(table, say, "What colour is the pond?")
    assert "Mia roll" in answered(table, say, "What did Mia just do?")


def test_a_sleeper_keeps_his_seat_and_gets_it_back(say):
    table = stage("bird", "roll")
    assert say(table, "Leo fell asleep.").facts("left")
    assert [seat.companion for seat in table.match.seats] == [False, False, True]
    assert say(table, "Leo's back.").facts("joined")
    assert not any(seat.companion for seat in table.match.seats)


def test_a_newcomer_is_seated_by_name(say):
    table = stage("dog", "roll")
    assert say(table, "Jessica wants to play.").facts("joined")
    assert table.match.seats[-1].name == "Jessica"


def test_a_player_can_take_another_name(say):
    table = stage("dog", "roll")
    say(table, "Call me Elsa.")
    assert [seat.name for seat in table.match.seats] == ["Mia", "Elsa", "Leo"]


def test_a_new_family_gives_its_names(say):
    table = stage("menu", "count")
    assert "Olivia and Jack" in say(table, "Olivia and Jack.").text


def test_me_and_my_brother_are_two(say):
    assert "Two players" in say(stage("menu", "count"), "Me and my brother.").text


def test_a_guess_that_is_no_picture_costs_no_turn(say):
    assert "a horse" in answered(stage("dog", "guess"), say, "A horse.")


def test_a_description_is_narrowed_down(say):
    table = stage("dog", "guess")
    say(table, "It's an animal.")
    assert (table.ask["kind"], table.ask["of"]) == ("confirm", "guess")
    assert "check" not in table.ask


def test_a_siblings_wrong_guess_is_given_back(say):
    table = stage("dog", "guess")
    player = table.ask["player"]
    table.say(table.wrong_picture)
    assert table.ask["player"] != player
    say(table, "That was Sam, not me.")
    assert table.ask["player"] == player


def test_small_talk_gets_a_true_reply_and_then_the_question(say):
    assert "computer program" in answered(stage("dog", "roll"), say, "Are you a robot?")


def test_the_level_and_the_rules_change_by_voice(say):
    table = stage("bird", "roll")
    assert "little" in say(table, "Make it easier.").text
    say(table, "Let's be on the same team.")
    table.say("yes")
    assert table.match.variant.together


def test_a_child_is_not_left_in_silence_twice_running(say):
    table = stage("dog", "place")
    say(table, "Marshmallow.")
    assert say(table, "Marshmallow.").of("ask")


def test_a_named_player_is_skipped(say):
    assert "Leo" in answered(stage("dog", "roll"), say, "Skip Leo.")


@pytest.mark.parametrize(
    ("length", "said"),
    [
        ("thirty five minutes", "35 minutes"),
        ("one hour thirty minutes", "90 minutes"),
        ("four hours", "four hours"),
    ],
)
def test_a_length_of_time_is_said_back(say, length, said):
    assert said in say(Table(), f"Let's go on an adventure for {length}.").text


def test_me_is_asked_for_a_name(say):
    table = stage("menu", "count")
    assert "Jack and Mummy" in say(table, "Me and Jack and mummy.").text
    assert table.ask["kind"] == "called"


def test_a_returning_family_says_who_is_playing(say):
    table = Table(None, players=(), opening={"habits": Habits(family=named(["Mia", "Leo", "Sam"]))})
    assert "Hello, Mia and Leo!" in say(table, "No, just Mia and Leo.").text


def test_me_first_is_asked_who(say):
    table = stage("menu", "count")
    table.say("Mia and Leo")
    assert "Who's asking" in say(table, "Me first.").text


def test_waiting_for_a_player_gives_them_nothing(say):
    table = Table("flower", "sharing", ("Mia", "Sam", "Leo"), seed=3).play("gift")
    say(table, "Wait for Sam.")
    assert table.host.state == "paused"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("What's next to the doghouse?", "the bucket, the swing"),
        ("Who won last time?", "Nobody has won"),
        ("What can I ask?", "You can ask"),
        ("I want to be the husky.", "Who's asking"),
        ("Not the dog game again.", "Shall we leave this game"),
        ("I can't do it.", "Shall I put Mia"),
    ],
)
def test_a_request_gets_its_own_reply(say, words, said):
    assert said in say(Table(), words).text


@pytest.mark.parametrize(
    "words", ["Mummy, I think it's the ball.", "It's the fish, daddy.", "Daddy, is it the cake?"]
)
def test_a_guess_told_to_a_parent_is_taken_or_asked_back(say, words):
    heard = say(stage("dog", "guess"), words).of("heard")[0]
    assert heard["outcome"] != "ignored" and heard["answer"] in words


def test_waking_can_name_the_game(say):
    table = stage("bird", "asleep")
    table.wait(120)
    assert say(table, "Carry on.").text == ""
    say(table, "Let's play the dog game.")
    assert table.match.game.name == "dog"


@pytest.mark.parametrize("where", ["game", "variant", "place"])
@pytest.mark.parametrize(
    "words",
    [
        "last turn",
        "this is the last go",
        "hang on a second",
        "me first",
        "can Zoe go first",
        "first I need a wee",
    ],
)
def test_a_first_or_last_in_other_talk_picks_nothing_from_a_list(where, words):
    table = at_a_list(where)
    assert match(words, table.expectation, LANGUAGE).meaning != "answer"


@pytest.mark.parametrize("where", ["game", "variant", "place"])
@pytest.mark.parametrize("words", ["first", "the first", "um, the first one please", "I want the first one"])
def test_a_choice_can_still_be_picked_by_its_place(where, words):
    table = at_a_list(where)
    assert match(words, table.expectation, LANGUAGE).answer == table.ask["choices"][0]


def at_a_list(kind):
    table = Table() if kind == "place" else Table(None, players=())
    table.say("bird") if kind == "variant" else table.play(kind)
    assert table.ask["kind"] == kind
    return table
