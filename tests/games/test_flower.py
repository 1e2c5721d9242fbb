import pytest

from tests.support.table import Board, Table

FULL = ("red", "yellow", "blue", "orange", "white")
ME, NEXT, THIRD = "bumblebee", "butterfly", "hedgehog"


def beds(variant, *flowers):
    board = Board("flower", variant, count=len(flowers))
    return board.set(beds=dict(zip(board.players, flowers, strict=True)))


@pytest.mark.parametrize("variant", ["race", "sharing"])
@pytest.mark.parametrize("colour", FULL)
def test_the_rolled_colour_is_planted(variant, colour):
    board = beds(variant, (), ())
    board.roll(colour)
    assert board.public.beds == {ME: (colour,), NEXT: ()}


@pytest.mark.parametrize(("variant", "colour"), [("race", "green"), ("race", "red"), ("sharing", "green")])
def test_green_or_a_planted_colour_passes(variant, colour):
    board = beds(variant, ("red",), ())
    board.roll(colour)
    assert (board.public.beds, board.question.player) == ({ME: ("red",), NEXT: ()}, NEXT)


def test_the_first_full_bed_wins():
    board = beds("race", FULL[:4], FULL[:4])
    board.roll("white")
    assert board.public.winners == (ME,)


def test_a_gift_comes_from_the_pool_to_a_player_who_lacks_it():
    board = beds("sharing", ("red",), ("red",), (), ())
    board.roll("red")
    assert board.question.choices == (THIRD, "caterpillar", "nobody")
    board.answer(THIRD)
    assert list(board.public.beds.values()) == [("red",), ("red",), ("red",), ()]
    assert board.question.player == NEXT


@pytest.mark.parametrize(("others", "answer"), [(1, "no"), (2, "nobody")])
def test_a_gift_can_be_declined(others, answer):
    board = beds("sharing", ("red",), *[()] * others)
    before = board.public.beds
    board.roll("red")
    board.answer(answer)
    assert (board.public.beds, board.question.player) == (before, NEXT)


def test_if_nobody_lacks_it_the_player_passes():
    board = beds("sharing", ("red",), ("red",))
    board.roll("red")
    assert board.question.player == NEXT


def test_a_gift_can_win_the_game_and_the_giver_is_told_first():
    table = Table("flower", "sharing")
    table.match.state = beds("sharing", ("red",), FULL[1:]).set(spare="red").state
    table.say("pause")
    assert "would make Sam win" in table.say("carry on").text
    assert table.say("yes").of("end") == [{"event": "end", "winners": ["Sam"]}]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_four_shared_beds_are_planted_with_no_question(count):
    board = Board("flower", "together", count)
    for _ in range(4):
        board.roll("red")
        assert board.question.choices == ("roll",)
    assert list(board.public.beds.values()) == [("red",)] * 4


@pytest.mark.parametrize("colour", ["green", "red"])
def test_green_or_a_full_colour_moves_the_bird(colour):
    board = Board("flower", "together")
    for rolled in ["red"] * 4 + [colour]:
        board.roll(rolled)
    assert (board.public.bird, board.public.spaces) == (1, 16)


@pytest.mark.parametrize(("rolls", "won"), [(FULL * 4, True), (("green",) * 23, False)])
def test_twenty_flowers_win_and_the_birds_23rd_step_loses(rolls, won):
    board = Board("flower", "together")
    for colour in rolls:
        assert board.public.winners is None
        board.roll(colour)
    assert board.public.winners == (board.players if won else ())


@pytest.mark.parametrize(
    ("words", "answer"),
    [("he can have it", "yes"), ("she can have it", "yes"), ("{} can have it", "yes"), ("mine", "no"),
     ("it's mine", "no"), ("he can't have it", "no"), ("I want it", "no")],
)  # fmt: skip
def test_a_gift_is_given_or_kept_in_a_childs_words(words, answer):
    table = Table("flower", "sharing").play("gift")
    assert table.say(words.format(*table.ask["others"])).of("heard")[0]["answer"] == answer
