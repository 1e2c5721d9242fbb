import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import Board, Table, book_of
from voice_games.games.garden import PLACES
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Public
from voice_games.games.questions import Style, fact
from voice_games.understanding.expectation import Verdict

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


def test_nine_tiles_lie_face_up_and_the_rest_are_a_shuffled_stack():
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
def test_the_colour_decides_the_places(colour, places):
    board = Board("dog")
    board.roll(colour)
    assert board.question.choices == places


def test_a_face_up_tile_is_named_and_turned_over():
    board, picture = about_to_guess()
    assert "pond" not in board.public.face_up
    assert board.secret.face_down == {"pond": picture}


def test_a_face_down_tile_is_guessed_before_it_is_shown():
    board, picture = about_to_guess()
    assert board.question.style is Style.GUESS
    assert picture not in board.question.cue.about.values()
    assert board.answer(picture)[0].about == {"place": "pond", "picture": picture}


def test_a_right_guess_wins_the_tile_and_the_top_of_the_stack_replaces_it():
    board, picture = about_to_guess()
    top, *rest = board.secret.stack
    board.answer(picture)
    assert board.public.won == {"poodle": (), "beagle": (picture,)}
    assert (board.public.face_up["pond"], list(board.secret.stack)) == (top, rest)


def test_a_wrong_guess_shows_the_tile_and_leaves_it():
    board, picture = about_to_guess()
    secret = board.secret
    (shown,) = board.answer(secret.stack[0])
    assert shown.about["picture"] == picture
    assert board.secret == secret
    assert "pond" not in board.public.face_up


@pytest.mark.parametrize("right", [True, False])
def test_one_tile_a_turn(right):
    board, picture = about_to_guess()
    board.answer(picture if right else board.secret.stack[0])
    assert (board.question.style, board.question.player) == (Style.ROLL, "poodle")


@pytest.mark.parametrize(("had", "winners"), [(2, None), (3, ("beagle",))])
def test_four_tiles_win(had, winners):
    board, picture = about_to_guess()
    board.set(won={"poodle": (), "beagle": ("x",) * had}).answer(picture)
    assert board.public.winners == winners


def test_pictures_are_named_when_picked_laid_or_asked_for_but_not_at_the_start():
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
def test_saying_the_picture_back_is_never_marked(reply):
    table = Table().play("name")
    assert [told["kind"] for told in table.say(reply.format(**table.ask)).facts()] == ["buried"]


def test_five_seconds_of_silence_move_on():
    table = Table().play("name")
    assert not table.wait(4.9)
    assert table.wait(0.1).facts("buried")


def test_access_mode_waits():
    table = Table(mode="access").play(lambda ask: ask["of"] == "name")
    assert not table.wait(3600)


def test_the_offer_says_what_is_showing_and_what_is_buried():
    table = Table().play(
        lambda ask: ask["kind"] == "place" and len(ask["buried"]) == len(ask["showing"]) == 1
    )
    (buried,), (showing,) = table.ask["buried"], table.ask["showing"]
    text = table.events[-2]["text"].replace(" are ", " is ")
    assert f"{buried} is buried" in text and f"{showing} is showing" in text
    assert set(table.ask["choices"]) == {buried, showing}


def test_speech_that_was_not_understood_is_no_guess():
    table = Table().play("guess")
    state = table.match.state
    for _ in range(5):
        table.hear(Verdict("ignored", "miss"))
    assert table.match.state == state


def test_not_knowing_is_a_kind_miss():
    table = Table().play("guess")
    player, picture = table.ask["player"], table.buried_picture
    reply = table.say("I don't know")
    assert [(told["kind"], told["picture"]) for told in reply.facts()] == [("shown", picture)]
    assert table.ask["player"] != player


def test_all_pictures_are_listened_for_and_checked_alike():
    table = Table().play("guess")
    assert list(table.expectation.answers) == PICTURES.split()
    assert table.mumble(table.buried_picture).of("ask")[0]["kind"] == "confirm"


@pytest.mark.parametrize(
    ("words", "picture"),
    [("bunny", "rabbit"), ("piggy", "pig"), ("fishy", "fish"), ("dino", "dinosaur"), ("croc", "crocodile"),
     ("hen", "chicken"), ("football", "ball"), ("strawberries", "strawberry"), ("nana", "banana"),
     ("T rex", "dinosaur"), ("it's a T-Rex", "dinosaur"), ("an alligator", "crocodile"), ("piglet", "pig")],
)  # fmt: skip
def test_childrens_own_words_count(words, picture):
    assert Table().play("guess").say(words).of("heard")[0]["answer"] == picture


def test_hints_are_off_until_turned_on_and_then_open_to_all():
    table = Table().play("guess")
    assert not table.say("give me a clue").facts()
    table.say("hints on")
    for player in ("Mia", "Sam"):
        table.play(lambda ask, player=player: (ask["kind"], ask["player"]) == ("guess", player))
        reply = table.say("give me a clue")
        assert reply.facts("hint")[0]["clue"] in reply.text
        assert table.buried_picture not in reply.text
        table.say("pass")


def test_a_setting_turns_hints_on():
    assert Table(hints=True).play("guess").say("hint").facts("hint")


@pytest.mark.parametrize(
    ("colour", "words", "place"),
    [("blue", "the left one", "pond"), ("yellow", "the left one", "flowers"),
     ("red", "the right one", "wagon"), ("green", "the one at the back", "tree"),
     ("green", "the front one", "bushes")],
)  # fmt: skip
def test_a_place_can_be_named_by_where_it_lies(colour, words, place):
    table = Table().play(lambda ask: ask["kind"] == "place" and ask["colour"] == colour)
    assert table.say(words).of("heard")[0]["answer"] == place


def test_any_two_pictures_are_told_apart_by_a_group_that_has_a_name():
    book = book_of(Board("dog").game)
    assert set(book.groups) == set(book.forms["group"])
    for one, other in combinations(PICTURES.split(), 2):
        assert any((one in group) != (other in group) for group in book.groups.values()), (one, other)


@given(st.integers(0, 999), st.sampled_from(["classic", "little"]))
def test_the_likely_guesses_are_what_a_listener_heard_buried_in_the_packs_order(seed, variant):
    board, chance, last_seen, heard = Board("dog", variant, seed=seed), random.Random(seed), None, set()
    for _ in range(60):
        question = board.question
        if question.style is Style.GUESS:
            assert question.likely == tuple(name for name in question.choices if name in heard)
        for told in board.answer(chance.choice(question.likely or question.choices)):
            last_seen = told.about.get("picture", last_seen)
            heard ^= {last_seen} if told.kind in ("buried", "collected") else set()
        if board.public.winners:
            break


def test_a_little_player_gets_a_clue_with_each_guess_and_nobody_else_does():
    board, picture = about_to_guess()
    assert board.game.help_for_little(board.state) == ()
    assert (
        board.game.help_for_little(board.set(help_levels={"poodle": "little", "beagle": "big"}).state) == ()
    )
    (hint,) = board.game.help_for_little(board.set(help_levels={"beagle": "little"}).state)
    assert hint == board.game.hint(board.state) and hint.key in board.game.reveals
    assert picture not in hint.about["clue"]


def test_a_picture_with_no_clue_is_hinted_at_by_its_heading():
    board, picture = about_to_guess()
    hint = board.game.hint(board.set(pictures=(Picture(picture, groups=("toys",)),)).state)
    assert hint == fact("hint-group", group="toys") and hint.key in board.game.reveals


def test_asking_where_a_picture_is_does_not_tell_buried_from_still_to_come():
    board, buried = about_to_guess()
    for picture in (buried, board.secret.stack[0]):
        assert board.game.look_at_table(board.public, "where_is", picture, "beagle") == (
            fact("look-hidden", picture=picture),
        )
    (seen,) = board.game.look_at_table(board.public, "where_is", board.public.face_up["tree"], "beagle")
    assert seen.about["place"] == "tree"


def little_garden(count=2, seed=0):
    board = Board("dog", "little", count, seed)
    eight = tuple(map(Picture, PICTURES.split()[:8]))
    board.state, _ = board.game.start(Public(variant="little", players=board.players), eight, board.dice)
    return board


def test_the_little_garden_has_one_place_of_each_colour():
    places = {"blue": "pond", "green": "tree", "yellow": "sandpit", "red": "bucket", "orange": "doghouse"}
    for colour, choices in [
        *((c, (place,)) for c, place in places.items()),
        ("white", tuple(places.values())),
    ]:
        board = little_garden()
        board.roll(colour)
        assert board.question.choices == choices
        assert board.question.barred["swing"] == fact("absent", place="swing")


@pytest.mark.parametrize("seed", range(12))
def test_eight_pictures_last_four_players_until_three_tiles_win(seed):
    board, scores, laid = (
        little_garden(4, seed),
        dict.fromkeys(("poodle", "beagle", "husky", "terrier"), 0),
        0,
    )
    while board.public.winners is None:
        question = board.question
        answer = board.secret.face_down[board.public.place] if question.likely else question.choices[0]
        for told in board.answer(answer):
            laid += told.key == "shown-laid"
            if told.kind == "collected":
                scores[told.about["player"]] += 1
        assert board.public.scores == scores
        in_play = [*board.public.face_up.values(), *board.secret.face_down.values(), *board.secret.stack]
        assert len(in_play) == len(set(in_play)) and len(in_play) - len(board.secret.stack) == 5
    assert scores[board.public.winners[0]] == 3 and laid == sum(scores.values()) - 1


def test_when_the_stack_runs_out_the_pictures_already_won_make_a_new_one():
    board = little_garden()
    won, face_up = board.secret.stack, dict(board.public.face_up)
    picture = face_up.pop("pond")
    board.hide(stack=(), face_down={"pond": picture})
    board.set(face_up=face_up, won={"poodle": won[:1], "beagle": won[1:]}, colour="blue", place="pond")
    board.answer(picture)
    assert sorted([board.public.face_up["pond"], *board.secret.stack]) == sorted([*won, picture])
    assert board.public.scores == {"poodle": 2, "beagle": 2}


def test_the_menu_asks_no_question_about_the_little_garden():
    table = Table(None)
    table.say("dog")
    assert table.ask["kind"] == "roll"
