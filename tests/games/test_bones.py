from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import Board, Table
from voice_games.games.garden import PLACES
from voice_games.host import effects

VARIANTS = ["easy", "hide"]


def mat(variant, *under_the_pond, **public):
    board = Board("bones", variant, count=3).hide(bones=dict.fromkeys(PLACES, ()) | {"pond": under_the_pond})
    return board.set(**{"dogs": dict.fromkeys(board.players, "pond")} | public)


def test_dogs_start_where_their_players_choose_and_then_move_to_a_bowl():
    board = Board("bones", "hide")
    for place in ("swing", "tree"):
        assert board.question.choices == PLACES
        board.answer(place)
    assert board.answer("bushes")[0].kind == "lifted"
    assert board.public.dogs == {"blue": "bushes", "yellow": "tree"}


@pytest.mark.parametrize("variant", VARIANTS)
def test_everyone_learns_what_was_there_and_the_player_takes_their_own(variant):
    board = mat(variant, "green", "blue", "yellow", "blue")
    assert board.answer("pond")[0].about["bones"] == ("blue", "blue", "yellow", "green")
    assert board.public.found == {"blue": 2, "yellow": 0, "green": 0}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("bones", "removed"), [((), True), (("blue",), True), (("blue", "green"), False)])
def test_a_bowl_with_nobody_elses_bones_is_removed(variant, bones, removed):
    board = mat(variant, *bones)
    board.answer("pond")
    assert ("pond" not in board.public.bowls) == removed


@pytest.mark.parametrize("variant", VARIANTS)
def test_four_bones_win_at_once(variant):
    board = mat(variant, "blue", "green", found={"blue": 3, "yellow": 0, "green": 0})
    board.answer("pond")
    assert board.public.winners == ("blue",)


@given(st.integers(), st.integers(2, 4))
def test_the_deal(seed, count):
    board = Board("bones", count=count, seed=seed)
    assert Counter(sum(board.secret.bones.values(), ())) == dict.fromkeys(board.players, 4)
    assert all(bowl.count(colour) <= 2 for bowl in board.secret.bones.values() for colour in bowl)


def test_dogs_never_block_each_other():
    assert "tree" in mat("hide", dogs={"blue": "pond", "yellow": "tree", "green": "tree"}).question.choices


def test_any_remaining_bowl_can_be_picked_with_no_starting_place():
    assert Board("bones", "easy").question.choices == PLACES
    assert mat("easy", bowls=("tree", "bushes")).question.choices == ("tree", "bushes")


def test_other_bones_stay():
    board = mat("easy", "blue", "blue", "yellow", "green")
    board.answer("pond")
    assert board.secret.bones["pond"] == ("yellow", "green")


@pytest.mark.parametrize(
    ("place", "reach"),
    [("pond", "pond tree sandpit bucket flowers"), ("doghouse", "tree bucket doghouse swing wagon")],
)
def test_a_dog_goes_straight_or_stays(place, reach):
    assert mat("hide", dogs={"blue": place}).question.choices == tuple(reach.split())


@pytest.mark.parametrize(
    ("answer", "hidden"),
    [("bushes", {"bushes": ("yellow", "green")}), ("pond,swing", {"pond": ("yellow",), "swing": ("green",)})],
)
def test_other_bones_are_hidden_under_any_bowls(answer, hidden):
    board = mat("hide", "blue", "yellow", "green")
    board.answer("pond")
    board.answer(answer)
    assert {place: bones for place, bones in board.secret.bones.items() if bones} == hidden
    assert "pond" in board.public.bowls


def hiding(bones=1, **settings):
    def wanted(ask):
        return "hide" in (ask["kind"], ask.get("of")) and len(table.match.public.in_mouth) >= bones

    table = Table("bones", "hide", ["Mia", "Sam", "Leo"], **settings)
    return table.play(wanted)


def outward(table):
    """Everything that leaves the host, but for the save."""
    return [effect for effect in table.effects if not isinstance(effect, effects.Save)]


def test_nothing_said_shown_or_written_depends_on_the_bowl():
    tables = [hiding() for _ in range(3)]
    replies = [table.say(words) for table, words in zip(tables, tables[0].ask["choices"][-3:], strict=True)]
    assert replies[0].of("heard") == [{"event": "heard", "outcome": "accepted", "answer": None}]
    assert outward(tables[0]) == outward(tables[1]) == outward(tables[2])
    assert tables[0].match.state.secret != tables[1].match.state.secret


def test_the_others_cover_their_ears_and_a_bowl_can_be_named_for_each_bone():
    table = hiding(bones=2)
    assert "cover" in table.events[-2]["text"].lower()
    first, second = table.ask["choices"][:2]
    bones, before = table.match.public.in_mouth, table.match.state.secret.bones
    table.say(f"the {first} and the {second}")
    after = table.match.state.secret.bones
    assert (after[first], after[second]) == (before[first] + bones[:1], before[second] + bones[1:])


def test_a_surprise_is_hidden_at_random():
    places = set()
    for seed in range(40):
        board = mat("hide", "green")
        board.dice.seed = seed
        board.answer("pond")
        board.answer("surprise")
        places |= {place for place, bones in board.secret.bones.items() if bones}
    assert len(places) >= 7


def test_an_unclear_choice_is_asked_again_and_never_named():
    table = hiding()
    reply = table.mumble("swing")
    assert reply.of("heard")[0]["answer"] is None
    assert "swing" not in reply.text
    assert table.ask["kind"] == "hide"


@pytest.mark.parametrize("answer_by", ["yes-no", "switch"])
def test_every_bowl_is_read_at_the_same_pace_whichever_is_picked(answer_by):
    def pick(bowl_number):
        table = Table.resumed(hiding().saved, answer_by=answer_by)
        options = table.match.question.choices
        for number, option in enumerate(options):
            assert table.ask["answer"] == option
            if answer_by == "yes-no":
                table.say("yes" if number == bowl_number else "no")
                continue
            if number == bowl_number:
                table.begin_talking()
                table.say("uh")
            table.wait(2.5)
        assert not table.match.public.in_mouth
        return table

    first, third = pick(0), pick(2)
    assert (outward(first), first.now) == (outward(third), third.now)
    assert first.match.state.secret != third.match.state.secret


def test_with_no_bowl_in_reach_the_dog_walks_towards_one():
    board = mat("hide", bowls=("bushes",))
    assert board.question.choices == ("sandpit", "flowers")
    assert [told.kind for told in board.answer("flowers")] == ["walked"]
    assert (board.public.dogs["blue"], board.question.player) == ("flowers", "yellow")


def test_a_hiders_late_second_bowl_is_not_taken_for_the_next_move():
    table = hiding()
    table.instant = False
    table.say(table.ask["choices"][0])
    table.speak(2)
    late = table.say(table.match.question.choices[-1])
    assert late == [{"event": "heard", "outcome": "ignored", "answer": None}]


def reminders(board):
    board.set(help_levels=dict.fromkeys(board.players, "little"))
    return [(told.key, told.about["place"]) for told in board.game.help_for_little(board.state)]


def test_a_little_player_is_reminded_where_their_colour_was_heard():
    board = mat("easy", "yellow")
    assert reminders(board) == []
    board.answer("pond")
    assert reminders(board) == [("reminder-bone", "pond")]
    assert board.game.help_for_little(board.set(help_levels={}).state) == ()
    board.answer("tree")
    assert reminders(board) == [("reminder", "pond")]


def test_a_reminder_never_says_where_bones_were_hidden_again():
    for bowl in ("pond", "tree"):
        board = mat("hide", "yellow")
        board.answer("pond")
        assert reminders(board) == []
        board.answer(bowl)
        assert reminders(board) == [("reminder", "pond")]


def test_the_bowls_tried_are_told_but_not_what_they_held():
    board = mat("easy", "yellow")
    board.answer("pond")
    board.answer("swing")
    (tried,) = board.game.look_at_table(board.public, "tried", None, "green")
    assert tried.about == {"places": ("pond", "swing")}


@given(st.integers(), st.integers(1, 9), st.sampled_from(VARIANTS))
def test_a_latecomers_bones_are_dealt_under_the_bowls_left_if_there_are_enough(seed, left, variant):
    board = Board("bones", variant, seed=seed).set(bowls=PLACES[:left])
    step = board.game.seat_latecomer(board.state, "green", board.dice)
    assert (step is not None) == (left >= 5)
    if step:
        bones = step[0].secret.bones
        counts = [bones[place].count("green") for place in PLACES[:left]]
        assert sum(counts) == 4 and max(counts) <= 2
        assert {
            at: tuple(b for b in under if b != "green") for at, under in bones.items()
        } == board.secret.bones
