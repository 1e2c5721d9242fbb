"""Undo takes back the latest thing, whatever it was, and nobody gains by it."""

from dataclasses import replace

import pytest

from tests.support.table import NAMES, RULE_SETS, Table
from voice_games.games.catalogue import find_game


def players_asked(table, turns):
    return [table.say("roll").of("ask")[-1]["player"] for _ in range(turns)]


def test_skipping_somebody_else_passes_over_their_next_turn_only():
    table = Table("bird", players=NAMES[:3])
    assert table.say("skip Leo").of("ask")[0]["player"] == "Mia"
    assert players_asked(Table.resumed(table.saved), 4) == ["Sam", "Mia", "Sam", "Leo"]


@pytest.mark.parametrize("words", ["skip", "skip Leo"])
def test_a_skip_can_be_taken_back(words):
    table = Table("bird", players=NAMES[:3])
    table.say(words)
    assert table.say("undo").of("ask")[0]["player"] == "Mia"
    assert players_asked(table, 2) == ["Sam", "Leo"]


def test_a_change_of_seats_is_taken_back_before_the_move_ahead_of_it():
    table = Table("bird", players=NAMES[:3])
    start = table.match.state
    table.say("roll")
    moved = table.match.state
    assert table.say("I don't want to play").of("ask")[0]["kind"] == "who"
    table.say("Sam")
    reply = table.say("undo")
    assert (reply.facts("joined")[0]["player"], table.ask["player"], table.match.state) == (
        "Sam",
        "Sam",
        moved,
    )
    table.say("undo")
    assert table.match.state == start


def test_a_seat_is_given_back_even_after_the_companion_has_uncovered_something():
    table = Table("bones")
    table.say("I don't want to play")
    assert table.say("Mia").facts("lifted")
    state = table.match.state
    table.say("undo")
    assert table.match.state == state and not any(seat.companion for seat in table.match.seats)


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if find_game(way[0]).has_die])
def test_a_roll_that_was_taken_back_cannot_be_dodged_or_handed_on(game, variant, seed, killed):
    table = Table(game, variant, seed=seed)
    (rolled,) = table.say("roll").facts("rolled")
    if table.say("undo").facts("undone"):
        table = Table.resumed(table.saved) if killed else table
        assert table.say("skip").facts("rolled") == [rolled]
        assert table.ask["player"] == "Sam"


def test_a_bump_does_not_vanish_by_undo_and_skip():
    plain, sly = Table("castle", seed=0), Table("castle", seed=0)
    for words in ["roll"] * 5:
        plain.say(words)
    for words in [*["roll"] * 4, "undo", "skip", "roll"]:
        sly.say(words)
    assert plain.all.facts("bumped") and sly.match.state == plain.match.state


def test_a_siblings_answer_is_taken_back_like_a_misheard_one():
    table = Table().play("place")
    ask = table.ask
    table.say(ask["choices"][0])
    assert table.say("that was Sam, not me").of("ask") == [ask]


def test_a_skip_stands_once_the_next_roll_has_been_heard():
    table = Table("bird", players=["Mia"])
    assert table.say("skip").facts("rolled")
    assert "stands" in table.say("undo").text


def choices(table):
    prefs, journey = table.ctx.prefs, table.ctx.activity.journey
    habits = replace(prefs.habits, members=tuple(map(prefs.habits.member, NAMES)), bedtimes=0)
    ending = table.ctx.limits.ending, journey and journey.due
    help_given = {level for level in table.match.public.help_levels.values() if level != "middle"}
    return prefs.settings, table.ctx.party.wishes, prefs.pack, habits, ending, help_given


@pytest.mark.parametrize(
    ("journey", "request_"),
    [
        *((None, words) for words in ("Zoe wants to play", "make it easier for Mia", "can Leo go first")),
        *((None, words) for words in ("last turn", "five more minutes", "ask me yes or no questions")),
        *((None, words) for words in ("hints on", "louder", "slower", "car mode", "bedtime mode")),
        (None, "not the bird game again"),
        *((30, words) for words in ("we're nearly there", "can we do the animals", "last turn")),
        (30, "let's go on an adventure for ten minutes"),
    ],
)
def test_a_request_is_taken_back_before_the_move_that_came_before_it(journey, request_):
    table = Table(None if journey else "dog", players=NAMES[:4], opening={"journey": journey})
    if journey:
        table.say("snail"), table.say("dog")
    rolled = table.say("roll").facts("rolled")
    before, asked = choices(table), table.ask
    table.say(request_)
    assert choices(table) != before
    assert table.say("that's not what I said").of("ask") == [asked]
    assert choices(table) == before
    assert table.say("undo").facts("undone") and table.say("roll").facts("rolled") == rolled != []


def test_a_wish_for_another_piece_is_taken_back():
    table = Table(players=["Mia"])
    table.say("roll")
    table.say(f"I want to be the {table.match.variant.pieces[-1]}")
    assert table.ctx.party.wishes.pieces
    table.say("undo")
    assert not table.ctx.party.wishes.pieces and table.match.moves
