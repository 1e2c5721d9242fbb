import re

import pytest

from tests.support.table import Board, Table, book_of, snapshot
from voice_games.games.castle import OTHER_TITLES, SPACE_OF
from voice_games.games.catalogue import find_game
from voice_games.games.levels import LEVELS
from voice_games.games.pictures import Picture

PICTURES = {picture.name: picture for picture in book_of(find_game("castle")).pictures}


def road(*spaces):
    board = Board("castle", count=len(spaces))
    return board.set(spaces=dict(zip(board.players, spaces, strict=True)))


def spaces(board):
    return tuple(board.public.spaces.values())


def test_the_pictures_and_their_clues():
    names = "snail sheep mushroom owl squirrel frog boat bridge swan horse dragon flag"
    assert dict(zip(names.split(), (3, 5, 6, 8, 9, 11, 12, 13, 14, 16, 17, 18), strict=True)) == SPACE_OF
    for picture in PICTURES.values():
        assert [len(picture.clues_for(level)) for level in LEVELS] == [4, 4, 4]
        assert picture.name not in " ".join(picture.clues).lower()
    clues = [clue for picture in PICTURES.values() for clue in picture.clues]
    assert len(set(clues)) == len(clues)
    assert max(len(clue.split()) for clue in clues) <= 14


def test_everyone_begins_on_the_start_and_the_tiles_are_shuffled():
    board = Board("castle", count=6)
    assert spaces(board) == (0,) * 6
    assert sorted(board.secret.tiles) == sorted(SPACE_OF)
    assert board.secret != Board("castle", seed=1).secret


@pytest.mark.parametrize(
    ("start", "colour", "end"),
    [
        (0, "red", 1),
        (0, "yellow", 2),
        (0, "blue", 3),
        (0, "orange", 4),
        (0, "green", 5),
        (1, "red", 6),
        (9, "blue", 13),
    ],
)
def test_a_colour_moves_to_the_nearest_such_space_ahead(start, colour, end):
    board = road(start, 0)
    board.roll(colour)
    assert spaces(board) == (end, 0)


@pytest.mark.parametrize(("start", "colour", "end"), [(19, "red", 16), (16, "red", 11), (19, "orange", 14)])
def test_with_none_ahead_it_moves_back(start, colour, end):
    board = road(start, 0)
    board.roll(colour)
    assert spaces(board) == (end, 0)


def test_every_piece_on_the_space_reached_goes_back_to_the_start():
    board = road(0, 3, 3, 2)
    board.roll("blue")
    assert spaces(board) == (3, 0, 0, 2)


@pytest.mark.parametrize("start", [0, 19])
def test_white_jumps_to_the_tiles_picture_and_knocks_nobody_out(start):
    board = road(start, 13).hide(tiles=("bridge", "owl"))
    board.roll("white")
    board.answer("bridge")
    assert spaces(board) == (13, 13)
    assert (board.public.tiles["unicorn"], board.secret.tiles) == (("bridge",), ("owl",))


def test_the_first_at_the_gate_wins_and_picks_a_title():
    board = road(15, 19)
    board.roll("green")
    assert (board.question.player, board.question.choices) == ("unicorn", ("king", "queen"))
    assert board.answer("queen")[0].about["title"] == "queen"
    assert board.public.winners == ("unicorn",)


@pytest.mark.parametrize("words", ["wrong", "I don't know", "blah"])
def test_a_second_clue_follows_and_the_jump_happens_whatever_is_said(words):
    table = Table("castle").play("riddle")
    picture, first, player = table.match.state.secret.tiles[0], table.ask["clue"], table.match.public.player
    words = next(name for name in SPACE_OF if name != picture) if words == "wrong" else words
    table.say(words)
    assert table.ask["kind"] == "riddle" and table.ask["clue"] != first
    assert picture in table.say(words).text
    assert table.match.public.spaces[player] == SPACE_OF[picture]


def test_an_empty_stack_is_made_anew_from_all_twelve():
    board = road(0, 0).hide(tiles=("owl",)).set(tiles={"unicorn": ("frog",), "tiger": ("swan",)})
    board.roll("white")
    board.answer("owl")
    assert sorted(board.secret.tiles) == sorted(SPACE_OF)
    assert not any(board.public.tiles.values())


def test_positions_are_places_and_never_numbers():
    table = Table("castle")
    table.match.state = road(13, 14).state
    assert "Mia is by the bridge, just behind Sam." in table.say("where am I?").text
    assert not re.search(r"\d|space|teen", table.play().all.text)


def owl_riddles(level, count):
    """The clues of so many games, each begun with what the last had heard, and each a miss."""
    heard, clues = (), []
    for _ in range(count):
        board = (
            road(0, 0).hide(tiles=("owl", "frog")).set(help_levels={"unicorn": level}, riddles_heard=heard)
        )
        board.roll("white")
        while board.question.cue.kind == "riddle":
            clues.append(board.question.cue.about["clue"])
            board.answer("flag")
        heard = board.public.riddles_heard
    return clues


@pytest.mark.parametrize("level", ["little", "big"])
def test_riddles_suit_the_level_and_repeat_only_when_used_up(level):
    assert owl_riddles(level, 4) == list(PICTURES["owl"].clues_for(level)) * 2


def test_a_middle_player_hears_every_riddle_before_one_comes_again():
    clues = owl_riddles("middle", 7)
    assert tuple(clues[:4]) == PICTURES["owl"].clues_for("middle")
    assert sorted(clues[:12]) == sorted(PICTURES["owl"].clues) and clues[12:] == clues[:2]


def test_a_game_saved_with_two_riddles_a_picture_serves_every_level():
    board = road(0, 0).hide(tiles=("owl", "frog"))
    board.set(pictures=(Picture("owl", clues=("One.", "Two.")),), help_levels={"unicorn": "big"}).roll(
        "white"
    )
    board.answer("flag")
    assert board.public.clues == ("One.", "Two.")


def at_the_gate():
    table = Table("castle", players=["Leo", "Sam"])
    table.match.state = road(20, 0).state
    return Table.resumed(snapshot.to_data(snapshot.Unfinished(table.match)))


@pytest.mark.parametrize(
    ("words", "title"),
    [("princess", "Princess"), ("a knight", "Knight"), ("I want to be a wizard", "Wizard"),
     ("queen", "Queen"), ("the first one", "King"), ("the second one", "Queen"), ("the other one", "Queen")],
)  # fmt: skip
def test_the_winner_is_called_what_they_ask(words, title):
    table = at_the_gate()
    assert table.ask["choices"] == ["king", "queen"]
    assert f"{title} Leo" in table.say(words).text


def test_every_title_can_be_said():
    assert set(book_of(find_game("castle")).forms["royal"]) == {"king", "queen", *OTHER_TITLES}


def test_a_latecomer_starts_at_the_start_until_somebody_is_at_the_gate():
    board = road(12, 3)
    state, _ = board.game.seat_latecomer(board.state, "panda", board.dice)
    assert state.public.spaces == {"unicorn": 12, "tiger": 3, "panda": 0}
    assert board.game.seat_latecomer(road(20, 3).state, "panda", board.dice) is None
