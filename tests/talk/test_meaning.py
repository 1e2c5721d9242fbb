"""Lines that are easily taken for something else: a wrong move or stored change is worse than a question."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import LANGUAGE, NAMES, Table
from tests.talk.stages import stage
from voice_games.family.habits import Habits, Result
from voice_games.family.seats import Seat
from voice_games.understanding.matcher import match

FAMILY = (Seat("poodle", "Mia"), Seat("beagle", "Leo"), Seat("husky", "Sam"))


def each(lines):
    return pytest.mark.parametrize("words", [line.strip() for line in lines.split("|")])


def after(table, lines):
    for line in lines.split("/"):
        table.say(line.strip())
    return table


def menu(**habits):
    return Table(None, players=(), opening={"habits": Habits(**habits)})


def seated(table):
    return [seat.called for seat in table.match.seats]


def second_players_turn():
    return after(Table("bird", players=("Mia", "Leo")), "roll")


@each("I can't do it | this is too hard | I'm too little | make it easier | I'm only little")
def test_a_level_changes_for_whoever_was_asked_and_only_after_a_yes(words):
    table = second_players_turn()
    asked = table.ask["player"]
    assert f"Shall I put {asked} on the little level" in table.say(words).text
    assert not table.match.public.help_levels
    table.say("yes")
    assert [table.match.seat(piece).called for piece in table.match.public.help_levels] == [asked]


def test_a_remark_changes_no_level_after_a_no_and_a_named_request_needs_no_check():
    table = after(Table(), "Sam can't do it / no")
    assert not table.match.public.help_levels
    assert "Sam is on the little level" in table.say("make it easier for Sam").text


def test_i_is_whoever_was_asked():
    table = second_players_turn()
    assert table.say("what level am I").text.startswith(table.ask["player"])


@pytest.mark.parametrize(
    ("length", "minutes"),
    [("thirty five minutes", 35), ("1 hour 30 minutes", 90), ("four hours", 240), ("1.5 hours", 90),
     ("1h30", 90), ("45mins", 45), ("an hour and a half", 90), ("two and a half hours", 150),
     ("a hundred and ten minutes", 110), ("three quarters of an hour", 45), ("about half an hour", 30),
     ("an hour and ten", 70), ("a couple of hours", 120), ("1,000 minutes", 1000)],
)  # fmt: skip
def test_a_length_of_time_is_read_whole(length, minutes):
    listening = Table().expectation
    for frame, command in (("play for {}", "journey"), ("we have {} left", "wind_up")):
        verdict = match(frame.format(length), listening, LANGUAGE)
        assert (verdict.answer, verdict.subject) == (command, str(minutes))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 30), st.integers(1, 59))
def test_hours_and_minutes_add_up(hours, minutes):
    words = LANGUAGE.lexicon.words(f"for {hours} hours and {minutes} minutes please")
    assert list(LANGUAGE.lexicon.phrasebook.durations.find(words)) == [(1, 6, 60 * hours + minutes)]


@pytest.mark.parametrize("before", ["help", "stop", "let's go on an adventure"])
@pytest.mark.parametrize(
    ("length", "minutes", "said"),
    [("thirty five minutes", 35, "35 minutes"), ("700 minutes", 600, "The longest I can play is ten hours")],
)
def test_a_journey_lasts_the_time_asked_and_says_it_back(before, length, minutes, said):
    table = after(Table(), before)
    assert said in table.say(f"let's play for {length}").text
    assert table.saved["journey"]["due"] == pytest.approx(60 * minutes, abs=5)


@each("play for ten or fifteen minutes | play for two five minutes | play for 1 1/2 hours")
def test_an_unclear_length_of_time_is_asked_for_again(words):
    assert "one length of time" in Table().say(words).text


@each("me and Leo and mummy | me, Leo and mummy | Leo, mummy and I | my sister and Leo and mummy")
@pytest.mark.parametrize("frame", ["dog / {}", "{} / dog"])
def test_the_named_are_seated_and_the_nameless_are_asked(frame, words):
    table = after(menu(), frame.format(words))
    assert table.ask["kind"] == "called"
    assert sorted(seated(after(table, "Mia / Leo"))) == ["Leo", "Mia", "Mummy"]


def test_a_journey_asks_for_the_missing_name_too():
    assert seated(after(menu(), "let's go on an adventure / me and Leo / I'm Mia")) == ["Mia", "Leo"]


@each(
    "no just Mia and Leo | nope, it's only Mia and Leo tonight | no it's Mia and Leo | Mia and Leo"
    "| no, not Sam | yes but Sam isn't playing"
)
def test_a_returning_family_can_say_who_is_playing_in_one_breath(words):
    assert seated(after(menu(family=FAMILY), f"{words} / dog / Mia")) == ["Mia", "Leo"]


def test_a_returning_family_can_be_one_fewer_or_one_more():
    assert seated(after(menu(family=FAMILY), "no, only Leo / dog")) == ["Leo", "Buddy"]
    assert seated(after(menu(family=FAMILY), "yes and Ava too / dog / Mia")) == ["Mia", "Leo", "Sam", "Ava"]


@each(
    "me first | I want to go first | I'll start | my turn first | I'm first | me | I did | I'm the youngest"
)
@pytest.mark.parametrize("reply", ["Leo", "me / I'm Leo"])
def test_me_first_asks_who_spoke(words, reply):
    table = after(menu(), f"dog / Mia and Leo / {words}")
    assert table.ask["kind"] == "who"
    assert seated(after(table, reply)) == ["Leo", "Mia"]


@each("me second | I want to go last | Leo last | not me")
def test_not_wanting_to_start_starts_nobody(words):
    assert after(menu(), f"dog / Mia and Leo / {words}").ask["kind"] == "starter"


def at_a_gift():
    return Table("flower", "sharing", NAMES[:3], seed=3).play("gift")


@each("wait for Sam | hold on for Sam | let's wait for Leo | hang on, Sam's not ready | give Sam a minute")
def test_waiting_for_a_player_is_a_pause(words):
    assert after(at_a_gift(), words).host.state == "paused"


@each("is it Sam's turn | Sam has my teddy | be nice to Sam | help Sam | it's Sam's birthday | I'm Sam")
def test_speaking_of_a_player_gives_them_nothing(words):
    reply = at_a_gift().say(words)
    assert reply.of("ask") and not reply.facts()


@each("give it to Sam | Sam can have it | Sam needs it | to Sam because he's my friend | Leo, no, Sam")
def test_a_gift_can_be_given_in_many_words(words):
    assert [gave["other"] for gave in at_a_gift().say(words).facts("gave")] == ["Sam"]


@each("I fell off the swing | we need to fix the swing | can we go to the swing later | wait for the swing")
def test_speaking_of_a_place_picks_nothing(words):
    assert not Table("bones").say(words).facts()


@each("look under the swing | the bowl by the swing | I think my bone is by the swing | let's try the swing")
def test_a_place_can_be_picked_in_many_words(words):
    assert Table("bones").say(words).facts("lifted")


@each("what's next to the pond | what is near the pond | what's beside the pond | what's the pond next to")
@pytest.mark.parametrize("game", ["dog", "bones"])
def test_the_places_beside_one_are_told(game, words):
    assert "the tree and the bucket" in Table(game).say(words).text


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (None, "Nobody has won yet"),
        (Result("dog", ("Leo",)), "Last time, Leo won the dog game"),
        (Result("bird", ("Mia", "Leo"), together=True), "you all won the bird game"),
        (Result("bird", (), together=True), "nobody won"),
    ],
)
def test_the_last_winner_is_told_on_another_day(result, said):
    table = menu(family=FAMILY, last_result=result)
    assert said in table.say("who won last time?").text
    assert said in after(table, "yes / dog").say("who won yesterday").text


@each("what can I ask? | what questions can I ask you | what else can I say | what are the commands")
def test_a_child_is_told_what_can_be_asked(words):
    assert "whose turn" in Table().say(words).text


def pieces(table):
    return {seat.called: seat.piece for seat in table.match.seats}


def test_a_piece_is_changed_at_once_until_the_first_move_and_then_for_the_next_game():
    assert pieces(after(menu(), "dog / Mia and Leo / I want to be the husky / Leo / Mia"))["Leo"] == "husky"
    table = after(Table(), "can Sam be the husky")
    assert pieces(table) == {"Mia": "poodle", "Sam": "husky"}
    assert "Sam is the husky already" in table.say("I want to be the husky").text
    assert "the beagle or the terrier" in table.say("I want to be a dragon").text
    after(table, "roll / can I be the terrier / Mia")
    assert pieces(table)["Mia"] == "poodle"
    assert pieces(after(table.play(), "yes")) == {"Mia": "terrier", "Sam": "husky"}


@each("not the dog game again | I don't want the dog game | anything but the dog game | I hate the dog game")
def test_a_game_that_is_turned_down_is_not_offered(words):
    for table in (menu(), stage("dog", "replay")):
        table.say(words)
        assert table.ask["kind"] == "game" and "dog" not in table.ask["games"]
    assert after(Table(), words).ask["kind"] == "change"


@pytest.mark.parametrize(("game", "kind"), [("dog", "guess"), ("castle", "riddle")])
@each("mummy I think it's the {} | is it a {}, daddy | Sam, it's the {}")
def test_an_answer_told_to_somebody_else_is_asked_back(game, kind, words):
    table = stage(game, kind)
    answer = table.ask["choices"][0]
    table.say(words.format(answer))
    assert (table.ask["kind"], table.ask["answer"]) == ("confirm", answer)
