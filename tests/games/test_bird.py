import pytest

from tests.support.table import Board, Table
from voice_games.games.bird import PATHS

FLOCK = ("robin", "owl", "parrot", "duck", "seagull")


def flock(**hops):
    return Board("bird", "together").set(hops=dict.fromkeys(FLOCK, 0) | hops)


def test_the_paths():
    assert {bird: " ".join(path) for bird, path in PATHS.items()} == {
        "robin": "red yellow green",
        "owl": "yellow blue orange",
        "parrot": "blue green red",
        "duck": "green orange yellow",
        "seagull": "orange red blue",
        "puffin": "red blue yellow",
    }


def test_each_player_picks_a_bird_which_stands_on_its_start():
    table = Table("bird", players=())
    for words in ("two", "puffin", "the duck", "duck"):
        table.say(words)
    assert table.match.public.hops == {"duck": 0, "puffin": 0}


@pytest.mark.parametrize(
    ("colour", "hops"), [("red", 1), ("yellow", 0), ("green", 0), ("blue", 0), ("orange", 0)]
)
def test_only_the_next_dots_colour_moves_a_bird(colour, hops):
    board = Board("bird")
    board.roll(colour)
    assert board.public.hops == {"robin": hops, "owl": 0}


@pytest.mark.parametrize("hops", [0, 1, 2])
def test_white_always_moves_a_bird_on(hops):
    board = Board("bird").set(hops={"robin": hops, "owl": 0})
    board.roll("white")
    assert board.public.hops["robin"] == hops + 1


@pytest.mark.parametrize("colour", ["red", "yellow", "green", "blue", "orange", "white"])
def test_only_white_reaches_the_nest_and_wins(colour):
    board = Board("bird").set(hops={"robin": 3, "owl": 3})
    board.roll(colour)
    assert board.public.winners == (("robin",) if colour == "white" else None)


def test_five_birds_belong_to_everyone_and_the_puffin_sits_out():
    assert Board("bird", "together", count=3).public.hops == dict.fromkeys(FLOCK, 0)


def test_the_bird_whose_next_dot_was_rolled_moves_one_dot():
    board = flock()
    board.roll("yellow")  # the robin and the duck have yellow further on
    assert board.public.hops == flock(owl=1).public.hops


def test_white_takes_a_bird_from_its_last_dot_into_the_nest():
    board = flock(duck=3)
    board.roll("white")
    assert (board.public.hops["duck"], board.public.fox) == (4, 0)


@pytest.mark.parametrize("colour", ["white", "red"])
def test_the_fox_steps_when_no_bird_can_move_and_white_is_no_joker(colour):
    board = flock(robin=1)
    board.roll(colour)
    assert (board.public.hops, board.public.fox) == (flock(robin=1).public.hops, 1)


@pytest.mark.parametrize(("owl", "won"), [(0, False), (4, True)])
def test_three_birds_in_the_nest_win_for_everyone(owl, won):
    board = flock(robin=4, owl=owl, duck=3)
    board.roll("white")
    assert board.public.winners == (board.players if won else None)


def test_the_player_picks_when_several_birds_can_move():
    board = flock(robin=1)
    board.roll("yellow")
    assert board.question.choices == ("robin", "owl")
    board.answer("owl")
    assert board.public.hops == flock(robin=1, owl=1).public.hops


def test_the_fox_wins_on_its_21st_step():
    board = flock()
    for _ in range(20):
        board.roll("white")
    assert board.public.winners is None
    board.roll("white")
    assert board.public.winners == ()
