"""What a glance at each table tells."""

import pytest

from tests.games.playouts import said
from tests.support.table import Board

DOG = {"won": {"poodle": ("ball", "fish"), "beagle": ()}, "face_up": {"tree": "pig"}}
RACE = {"hops": {"robin": 1, "owl": 3}}
FLOCK = {"hops": {"robin": 4, "owl": 3, "parrot": 0, "duck": 0, "seagull": 2}, "fox": 20}
BEDS = {"beds": {"bumblebee": ("red", "blue"), "butterfly": ("red",)}}
ROAD = {"spaces": {"unicorn": 9, "tiger": 13}, "tiles": {"unicorn": (), "tiger": ("bridge",)}}
MAT = {"found": {"blue": 3, "yellow": 1}, "bowls": ("pond", "tree", "swing"), "dogs": {"blue": "bucket"}}


@pytest.mark.parametrize(
    ("way", "public", "topic", "subject", "answer"),
    [
        ("dog classic", DOG, "colour_of", "bushes", "The bushes are green."),
        ("dog classic", DOG, "where_is", "doghouse", "The doghouse is in the very middle of the garden."),
        ("dog classic", DOG, "beside", "doghouse",
         "Next to the doghouse, I can see the tree, the bucket, the swing and the wagon."),
        ("dog little", DOG, "beside", "sandpit", "Next to the sandpit, I can see the tree."),
        ("bones hide", MAT, "beside", None,
         "Next to the bucket, I can see the pond, the doghouse and the flowers."),
        ("castle classic", ROAD, "beside", "owl",
         "Next to the owl, I can see the mushroom and the squirrel."),
        ("dog classic", DOG, "where_is", "pig", "There's a pig by the tree."),
        ("dog classic", DOG, "where_is", "ball", "Mia has dug up the ball."),
        ("dog classic", DOG, "how_long", None, "Mia can win with two more."),
        ("dog little", DOG, "how_long", None, "Mia can win with just one more."),
        ("dog little", DOG, "colour_of", "swing", "This little garden has no swing."),
        ("dog classic", DOG, "who_last", None, "There's still time for Sam to catch up."),
        ("dog classic", {}, "who_last", None, "It's a tie so far."),
        ("bird race", RACE, "ahead", None, "To reach the nest, Mia needs yellow, green and white."),
        ("bird race", RACE, "how_long", None, "Sam can win with just one more hop."),
        ("bird together", FLOCK, "where_is", "fox", "The fox has one step to go."),
        ("bird together", FLOCK, "where_is", "robin", "The robin is in the nest."),
        ("bird together", FLOCK, "ahead", None, "Our birds are waiting for white, blue or green."),
        ("flower race", BEDS, "colour_of", None, "Mia has planted red and blue."),
        ("flower race", BEDS, "where_is", "poppy", "A red poppy is growing for Mia and Sam."),
        ("flower together", {"bird": 3}, "where_is", "bird", "The little brown bird is twenty steps away."),
        ("castle classic", ROAD, "how_long", "castle",
         "Mia is by the squirrel, and the castle is eleven stones away."),
        ("castle classic", ROAD, "ahead", None,
         "Ahead of Mia, the road goes green, red and yellow. Look out for the frog."),
        ("castle classic", ROAD, "colour_of", "tiger", "The stone by the bridge is blue."),
        ("castle classic", ROAD, "where_is", "owl",
         "You'll find the owl in the forest, one stone behind Mia."),
        ("castle classic", ROAD, "tried", None, "We've had riddles about the bridge."),
        ("bones easy", MAT, "colour_of", None, "Mia has the blue dog, and looks for blue bones."),
        ("bones hide", MAT, "ahead", None, "There are bowls by the pond and the swing."),
    ],
)  # fmt: skip
def test_a_question_about_the_table(way, public, topic, subject, answer):
    board = Board(*way.split()).set(**public)
    assert said(board, board.game.look_at_table(board.public, topic, subject, board.players[0])) == answer


@pytest.mark.parametrize(
    ("way", "public", "finds"),
    [
        ("dog classic", DOG, [("ball", "fish"), ()]),
        ("bird together", FLOCK, [("robin",), ("robin",)]),
        ("flower race", BEDS, [("poppy", "bluebell"), ("poppy",)]),
        ("castle classic", ROAD, [(), ("bridge",)]),
    ],
)
def test_what_each_player_has_found(way, public, finds):
    board = Board(*way.split()).set(**public)
    assert [board.game.things_won(board.public, player) for player in board.players] == finds


def cells(name, variant, public):
    board = Board(name, variant).set(**public)
    return {cell.label: cell for row in board.game.board_layout(board.public) for cell in row.cells}


def test_the_garden_is_drawn_with_what_is_showing_and_marks_for_the_rest():
    garden = cells("dog", "little", DOG)
    assert (garden["tree"].note, garden["tree"].colour, garden["pond"].note) == ("pig", "green", "?")
    assert "swing" not in garden and "fish" in garden


def test_pieces_are_drawn_where_they_stand():
    assert cells("castle", "classic", ROAD)["bridge"].pieces == ("tiger",)
    assert cells("bird", "race", RACE)["orange"].pieces == ("owl",)
    mat = cells("bones", "hide", MAT)
    assert (mat["bucket"].pieces, mat["bucket"].note, mat["pond"].note) == (("blue",), "", "?")
