import pytest

from tests.support.table import Board, Table
from voice_games.games.garden import PLACES
from voice_games.games.questions import Style
from voice_games.language.expectation import Verdict

PICTURES = """ball banana elephant monkey butterfly dinosaur fish cake spoon pizza umbrella rabbit spider
strawberry toothbrush pig drum chicken giraffe crocodile tractor lion snowman kangaroo"""


def about_to_guess():
    """The second player is asked about the pond, whose picture is returned too."""
    board = Board("dog")
    picture = board.public.face_up["pond"]
    for answer in (picture, None):
        board.roll("blue")
        board.answer("pond")
        if answer:
            board.answer(answer)
    return board, picture


def test_d1_nine_tiles_lie_face_up_and_the_rest_are_a_shuffled_stack():
    board = Board("dog")
    assert tuple(board.public.face_up) == PLACES
    assert sorted([*board.public.face_up.values(), *board.secret.stack]) == sorted(PICTURES.split())
    assert board.secret.stack != Board("dog", seed=1).secret.stack


@pytest.mark.parametrize(
    ("colour", "places"),
    [
        ("blue", ("pond", "swing")),
        ("green", ("tree", "bushes")),
        ("yellow", ("sandpit", "flowers")),
        ("red", ("bucket", "wagon")),
        ("orange", ("doghouse",)),
        ("white", PLACES),
    ],
)
def test_d2_the_colour_decides_the_places(colour, places):
    board = Board("dog")
    board.roll(colour)
    assert board.question.choices == places


def test_d3_a_face_up_tile_is_named_and_turned_over():
    board, picture = about_to_guess()
    assert "pond" not in board.public.face_up
    assert board.secret.face_down == {"pond": picture}


def test_d4_a_face_down_tile_is_guessed_before_it_is_shown():
    board, picture = about_to_guess()
    assert board.question.style is Style.GUESS
    assert picture not in board.question.cue.about.values()
    assert board.answer(picture)[0].about == {"place": "pond", "picture": picture}


def test_d5_a_right_guess_wins_the_tile_and_the_top_of_the_stack_replaces_it():
    board, picture = about_to_guess()
    top, *rest = board.secret.stack
    board.answer(picture)
    assert board.public.won == {"poodle": (), "beagle": (picture,)}
    assert (board.public.face_up["pond"], list(board.secret.stack)) == (top, rest)


def test_d6_a_wrong_guess_shows_the_tile_and_leaves_it():
    board, picture = about_to_guess()
    secret = board.secret
    (shown,) = board.answer(secret.stack[0])
    assert shown.about["picture"] == picture
    assert board.secret == secret
    assert "pond" not in board.public.face_up


@pytest.mark.parametrize("right", [True, False])
def test_d7_one_tile_a_turn(right):
    board, picture = about_to_guess()
    board.answer(picture if right else board.secret.stack[0])
    assert (board.question.style, board.question.player) == (Style.ROLL, "poodle")


@pytest.mark.parametrize(("had", "winners"), [(2, None), (3, ("beagle",))])
def test_d8_four_tiles_win(had, winners):
    board, picture = about_to_guess()
    board.set(won={"poodle": (), "beagle": ("x",) * had}).answer(picture)
    assert board.public.winners == winners


def test_d9_pictures_are_named_when_picked_laid_or_asked_for_but_not_at_the_start():
    table = Table()
    face_up = table.match.public.face_up
    assert not any(picture in table.all.text for picture in face_up.values())
    asked = table.say("what's showing?")
    assert {shown["place"]: shown["picture"] for shown in asked.facts("shown")} == face_up
    assert all(picture in asked.text for picture in face_up.values())
    table.play("name")
    assert table.ask["picture"] in table.events[-3]["text"]
    table.play("guess")
    top = table.match.state.secret.stack[0]
    assert top in table.say(table.buried_picture).text


@pytest.mark.parametrize("reply", ["{picture}", "blah", "kangaroo", "i don't know"])
def test_d10_saying_the_picture_back_is_never_marked(reply):
    table = Table().play("name")
    assert [told["kind"] for told in table.say(reply.format(**table.ask)).facts()] == ["buried"]


def test_d10_five_seconds_of_silence_move_on():
    table = Table().play("name")
    assert not table.wait(4.9)
    assert table.wait(0.1).facts("buried")


def test_d10_access_mode_waits():
    table = Table(mode="access").play(lambda ask: ask["of"] == "name")
    assert not table.wait(3600)


def test_d11_the_offer_says_what_is_showing_and_what_is_buried():
    table = Table().play(
        lambda ask: ask["kind"] == "place" and len(ask["buried"]) == len(ask["showing"]) == 1
    )
    (buried,), (showing,) = table.ask["buried"], table.ask["showing"]
    text = table.events[-2]["text"].replace(" are ", " is ")
    assert f"{buried} is buried" in text and f"{showing} is showing" in text
    assert set(table.ask["choices"]) == {buried, showing}


def test_d12_speech_that_was_not_understood_is_no_guess():
    table = Table().play("guess")
    state = table.match.state
    for _ in range(5):
        table.hear(Verdict("ignored", "miss"))
    assert table.match.state == state


def test_d12_not_knowing_is_a_kind_miss():
    table = Table().play("guess")
    player, picture = table.ask["player"], table.buried_picture
    reply = table.say("I don't know")
    assert [(told["kind"], told["picture"]) for told in reply.facts()] == [("shown", picture)]
    assert table.ask["player"] != player


def test_d13_all_pictures_are_listened_for_and_checked_alike():
    table = Table().play("guess")
    assert list(table.expectation.answers) == PICTURES.split()
    assert table.mumble(table.buried_picture).of("ask")[0]["kind"] == "confirm"


@pytest.mark.parametrize(
    ("words", "picture"),
    [("bunny", "rabbit"), ("piggy", "pig"), ("fishy", "fish"), ("dino", "dinosaur"), ("croc", "crocodile"),
     ("hen", "chicken"), ("football", "ball"), ("strawberries", "strawberry")],
)  # fmt: skip
def test_childrens_own_words_count(words, picture):
    assert Table().play("guess").say(words).of("heard")[0]["answer"] == picture


def test_d14_hints_are_off_until_turned_on_and_then_open_to_all():
    table = Table().play("guess")
    assert not table.say("give me a clue").facts()
    table.say("hints on")
    for player in ("Mia", "Sam"):
        table.play(lambda ask, player=player: (ask["kind"], ask["player"]) == ("guess", player))
        reply = table.say("give me a clue")
        assert reply.facts("hint")[0]["clue"] in reply.text
        assert table.buried_picture not in reply.text
        table.say("pass")


def test_d14_a_setting_turns_hints_on():
    assert Table(hints=True).play("guess").say("hint").facts("hint")
