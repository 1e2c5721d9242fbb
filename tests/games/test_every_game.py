"""The rules that all games share."""

import math
import random
import statistics
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import NAMES, RULE_SETS, Board, Table, book_of, seatable
from voice_games.games.catalogue import all_games, find_game
from voice_games.games.dice import Dice
from voice_games.games.garden import COLOUR_OF
from voice_games.games.questions import Style, fact


def test_the_games_and_their_variants_seats_and_ages():
    shipped = {
        "dog": [("classic", 4, 4), ("little", 4, 3)],
        "bird": [("race", 6, 3), ("together", 6, 3)],
        "flower": [("race", 4, 4), ("sharing", 4, 4), ("together", 4, 4)],
        "castle": [("classic", 6, 4)],
        "bones": [("easy", 4, 3), ("hide", 4, 4)],
    }
    assert [name for name in all_games() if name in shipped] == list(shipped)
    for name, ways in shipped.items():
        assert [(way.name, len(way.pieces), way.age) for way in find_game(name).variants] == ways
        assert book_of(find_game(name)).explained


def test_the_garden():
    assert list(COLOUR_OF.items()) == [
        ("pond", "blue"), ("tree", "green"), ("sandpit", "yellow"),
        ("bucket", "red"), ("doghouse", "orange"), ("swing", "blue"),
        ("flowers", "yellow"), ("wagon", "red"), ("bushes", "green"),
    ]  # fmt: skip


def test_the_die_is_fair():
    dice = Dice(7)
    counts = Counter(dice.roll() for _ in range(60_000))
    assert set(counts) == {"blue", "green", "yellow", "red", "orange", "white"}
    assert sum((count - 10_000) ** 2 / 10_000 for count in counts.values()) < 20.5  # chi-squared, p = 0.001


def test_bones_has_no_die():
    assert not Table("bones").play().all.facts("rolled")


@given(st.integers(), st.integers(0, 50))
def test_two_numbers_hold_the_dice_to_come(seed, drawn):
    played = Dice(seed)
    for _ in range(drawn):
        played.roll()
    assert Dice(seed, drawn).shuffled(range(9)) == played.shuffled(range(9))


@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if find_game(way[0]).has_die])
def test_turns_go_round_from_the_first_named(game, variant):
    names = seatable(game, variant, 3)
    rollers = [rolled["player"] for rolled in Table(game, variant, names).play().all.facts("rolled")]
    assert rollers and rollers == [names[turn % len(names)] for turn in range(len(rollers))]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("dog", "petted a dog"),
        ("bird", "youngest"),
        ("flower", "smallest"),
        ("castle", "crown"),
        ("bones", "youngest"),
    ],
)
def test_each_game_asks_its_own_starter_question(game, words):
    table = Table(game, players=()).play("count")
    table.say("two")
    table.play("starter")
    assert words in table.events[-2]["text"]
    second = table.ask["players"][1]
    table.say(table.ask["choices"][1])
    assert table.ask["player"] == second


def test_the_host_picks_a_starter_if_nobody_answers():
    table = Table(players=())
    table.say("two")
    table.play("starter")
    assert "goes first" in table.wait(8).text
    assert table.ask["kind"] == "roll"


def test_pieces_go_out_in_order():
    assert "Mia the robin, Sam the owl and Leo the parrot" in Table("bird", players=NAMES[:3]).all.text


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_one_child_can_play_alone(game, variant):
    table = Table(game, variant, ["Mia"]).play()
    assert {ask["player"] for ask in table.all.of("ask")} <= {"Mia", None}
    moved = {told.get("player") for told in table.all.facts()}
    way = find_game(game).variant(variant)
    assert ("Buddy" in moved) == (way.needs_two or not way.together)


def test_the_companion_remembers_one_thing_unless_it_is_sharp():
    game = Table(players=["Mia"]).match
    game.state = Board("dog").set(face_up={}, colour="blue", place="pond").state
    game.notes = {
        place: fact("shown", place=place, picture=seen)
        for place, seen in [("pond", "ball"), ("tree", "fish")]
    }

    def guesses(memory):
        return {replace(game, moves=moves).choose(memory) for moves in range(30)}

    assert guesses("sharp") == {"ball"}
    assert len(guesses("gentle")) > 5


def test_a_child_can_beat_the_gentle_companion():
    def child_wins(memory, seed):
        """A child who picks places at random, and forgets a lot."""
        game, chance = Table(players=["Mia"], seed=seed).match, random.Random(seed)
        while question := game.question:
            if game.seat().companion:
                game.move(game.choose(memory))
            elif question.style is Style.GUESS and chance.random() < 0.6:
                game.move(game.state.secret.face_down[game.public.place])
            else:
                game.move(chance.choice(question.choices))
        return not game.seat(game.public.winners[0]).companion

    gentle, sharp = (sum(child_wins(memory, seed) for seed in range(24)) for memory in ("gentle", "sharp"))
    assert gentle >= 9 and gentle > sharp


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_nobody_is_asked_to_choose_from_one_option(game, variant):
    asks = Table(game, variant, seatable(game, variant, 3)).play().all.of("ask")
    assert all(len(ask["choices"]) > 1 for ask in asks if ask["kind"] not in ("roll", "ready", "name"))


def test_the_only_option_is_said():
    table = Table().play(lambda ask: ask.get("place") == "doghouse")
    assert "That's the doghouse." in table.all.text


def test_the_die_is_the_same_however_the_players_fare():
    def rolls(table):
        return [rolled["colour"] for rolled in table.all.facts("rolled")][:12]

    grumbling = Table(seed=5, hints=True)
    for words in ("it's not fair", "roll", "you choose", "i don't know", "hint", "help"):
        grumbling.say(words)
    assert rolls(grumbling.play(seed=1)) == rolls(Table(seed=5).play(seed=2))


def playouts(name, variant, count, games):
    for seed in range(games):
        board, picks, turns = Board(name, variant, count, seed), Dice(seed, stream="picks"), 0
        while board.public.winners is None:
            question = board.question
            turns += question.style is Style.ROLL
            board.answer(picks.pick(question.choices))
        yield board.public.winners, turns


# The exact figures need a long search. test_same_game.py is the quick check that no rule has changed.
@pytest.mark.slow
@pytest.mark.parametrize(("name", "share"), [("bird", 0.682), ("flower", 0.699)])
def test_expected_share_of_wins_together(name, share, games=2500):
    won = statistics.fmean(bool(winners) for winners, _ in playouts(name, "together", 2, games))
    assert won == pytest.approx(share, abs=3 * math.sqrt(share * (1 - share) / games))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "count", "mean"),
    [
        ("bird", 2, 22.1),
        ("bird", 4, 34.1),
        ("flower", 2, 20.3),
        ("flower", 4, 32.2),
        ("castle", 2, 21.6),
        ("castle", 4, 33.4),
    ],
)
def test_expected_length_of_a_race(name, count, mean, games=1500):
    turns = [turns for _, turns in playouts(name, None, count, games)]
    assert statistics.fmean(turns) == pytest.approx(mean, abs=3 * statistics.stdev(turns) / math.sqrt(games))
