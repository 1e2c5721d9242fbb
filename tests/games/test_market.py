"""Market, played by typing through the host."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lists import THINGS, shopping
from tests.support.table import LANGUAGE, Board, Table
from voice_games.family.habits import Habits
from voice_games.family.merging import merge
from voice_games.host import effects
from voice_games.packs.library import load_pack, parse_pack, shipped
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import Matcher

S_WORDS = ("sun", "sock", "soap", "seal", "soup", "saw", "sand", "seven")


def play_well(table):
    while not table.all.of("end"):
        ask = table.ask
        table.say(" and ".join(ask["items"]) if ask["kind"] == "list" else ask["choices"][0])
    return table.all


def kinds(reply):
    return [told["kind"] for told in reply.facts() if told["kind"] in ("recalled", "added", "slipped")]


def with_words(**options):
    pack = parse_pack("\n".join(S_WORDS), LANGUAGE).pictures
    return Table("market", opening={"pack": pack}, **options)


def test_each_player_says_the_list_and_then_adds_a_thing_that_is_not_on_it():
    table = Table("market")
    assert (table.ask["kind"], table.ask["player"]) == ("item", "Mia")
    assert table.say("we went to market and we bought an apple").facts("added")[0]["picture"] == "apple"
    assert (table.ask["kind"], table.ask["player"], table.ask["items"]) == ("list", "Sam", ["apple"])
    assert table.say("an apple").facts("recalled")[0]["count"] == 1
    again = table.say("an apple")
    assert not again.facts() and "apple" in again.text and table.ask["kind"] == "item"
    assert "one" in table.say("a cake or a pizza").text
    table.say("an apple and a bunny")
    assert (table.ask["player"], table.ask["items"]) == ("Mia", ["apple", "rabbit"])


def test_a_lone_child_takes_turns_with_the_companion_and_sometimes_helps_it():
    everything = play_well(Table("market", players=("Mia",)))
    assert [told["player"] for told in everything.facts("added")] == ["Mia", "Buddy"] * 6
    assert [told["count"] for told in everything.facts("recalled")] == list(range(1, 12))
    lists = [ask for ask in everything.of("ask") if ask["kind"] == "list"]
    assert {ask["player"] for ask in lists} == {"Mia"}
    assert [len(ask["items"]) for ask in lists if len(ask["items"]) % 2] == [3, 7, 11]


def test_anything_in_the_shipped_packs_can_be_bought():
    table = Table("market")
    for picture in (picture for name in shipped(LANGUAGE) for picture in load_pack(name, LANGUAGE)):
        assert [told["picture"] for told in table.say(picture.name).facts("added")] == [picture.name]
        table.say("undo")


def test_every_joke_is_about_a_thing_on_sale_and_a_silly_purchase_gets_one():
    table = Table("market")
    stall = {picture.name.replace(" ", "_") for picture in table.match.public.stall}
    jokes = {key.partition("-")[2] for key in LANGUAGE.book("market").say if key.startswith("enjoyed-")}
    assert jokes <= stall
    assert "ladder" in table.say("a big red fire truck").text


@pytest.mark.parametrize("stuck", ["I don't know", "a coat", 8])
def test_a_player_who_cannot_think_of_a_thing_is_offered_two(stuck):
    table = Table("market")
    reply = table.wait(stuck) if stuck == 8 else table.say(stuck)
    first, second = table.ask["choices"][:2]
    assert first in reply.text and second in reply.text and not reply.facts()
    assert table.say("the second one").facts("added")[0]["picture"] == second


def test_you_choose_buys_something_at_once():
    assert kinds(Table("market").say("you choose")) == ["added"]


def test_with_eight_words_only_they_are_sold_and_each_is_said_several_times():
    table = with_words(word_summary=True)
    assert table.ask["choices"][0] in table.all.text and set(table.ask["choices"]) <= set(S_WORDS)
    assert not table.say("an elephant").facts()
    match, everything = table.match, play_well(table)
    assert sorted(told["picture"] for told in everything.facts("added")) == sorted(S_WORDS)
    assert sorted(Counter(match.said).values()) == list(range(3, 11))
    assert everything.of("end")[0]["winners"] == ["Mia", "Sam"]


@pytest.mark.parametrize(
    "parts",
    [
        ["apple tractor ice cream penguin sofa"],
        ["We went to market and we bought an apple, and a tractor, um, ice creams, a penguin, a couch"],
        ["apple", "tractor", "ice cream", "penguin", "sofa"],
        ["we went to market", "and we bought", "an apple and a", "um", "tractor, ice cream", "penguin, sofa"],
        ["apple, digger, no, tractor, ice cream, sofa, I mean penguin, sofa"],
        ["apple, not the digger, the tractor, wait, ice cream, penguin, sofa"],
        ["apple, ice cream, tractor, ice cream, penguin, sofa"],
        ["apple, tractor", "apple", "apple, tractor, ice cream, penguin", "penguin, sofa"],
        ["a big red apple, a muddy tractor, ice cream, a penguin and a comfy sofa"],
    ],
)
def test_the_list_may_come_in_any_parts_and_the_host_keeps_quiet_until_its_end(parts):
    table = shopping()
    for part in parts[:-1]:
        before = len(table.effects)
        table.say(part)
        assert not any(each.lines for each in table.effects[before:] if isinstance(each, effects.Say))
    assert kinds(table.say(parts[-1])) == ["recalled"]
    assert table.ask["kind"] == "item"


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["", "and a", "um", "and then the", "cake no", "we bought", "|"]),
        min_size=6,
        max_size=6,
    )
)
def test_no_mixture_of_pauses_and_small_words_spoils_a_right_list_or_its_new_thing(between):
    table = shopping()
    before = len(table.events)
    for part in " ".join(f"{a} {b}" for a, b in zip(between, (*THINGS, "robot"), strict=True)).split("|"):
        table.say(part)
    told = [event for event in table.events[before:] if event["event"] == "fact"]
    assert [each["kind"] for each in told[:2]] == ["recalled", "added"] and told[1]["picture"] == "robot"


def test_a_new_thing_in_the_same_breath_can_be_corrected_and_taken_back_by_itself():
    table = shopping()
    assert kinds(table.say(", ".join(THINGS) + " and a cake, no, a robot")) == ["recalled", "added"]
    assert table.ask["items"][-1] == "robot"
    table.say("that's not what I said")
    assert table.ask["kind"] == "item"


@pytest.mark.parametrize(
    "words",
    [
        "apple, ice cream, penguin, sofa",
        "apple, digger, ice cream, penguin, sofa",
        "apple, digger, tractor, ice cream, penguin, sofa",
        "apple, ice cream, tractor, penguin, sofa",
        "apple and a coat",
        "apple, um, I don't know",
    ],
)
def test_a_gap_or_a_wrong_thing_gets_a_clue_and_a_clue_that_works_is_no_slip(words):
    table = shopping()
    reply = table.say(words)
    assert "farm" in reply.text and "tractor" not in reply.text and not kinds(reply)
    assert kinds(table.say("tractor, ice cream, penguin, sofa")) == ["recalled"]
    assert table.match.public.slips == 0


@pytest.mark.parametrize("second", ["a digger", "a coat", "I don't know"])
def test_after_the_clue_comes_the_word_and_the_player_goes_on_from_there(second):
    table = shopping()
    table.say("apple, digger")
    reply = table.say(second)
    assert reply.facts("slipped")[0]["picture"] == "tractor" and "tractor" in reply.text
    assert kinds(table.say("tractor, ice cream, penguin, sofa")) == ["recalled"]


def test_mumbles_silences_and_asking_for_clues_are_never_slips():
    table = shopping()
    assert "clue" not in table.say("apple, blah, ice cream").text
    assert table.ask["after"] == "apple"
    assert "farm" in table.wait(8).text
    for words in ("blah", "give me a clue", "apple blah", "wibble", "wobble"):
        table.say(words)
    table.hear(Verdict("ignored", "miss"))
    table.wait(60)
    assert table.match.public.slips == 0 and not table.host.awake


@pytest.mark.parametrize("misheard", ["no", "that was", "sea"])
def test_a_thing_that_the_recogniser_turned_into_other_words_is_no_gap(misheard):
    table = shopping()
    verdict = Matcher(table.expectation, LANGUAGE).read(f"apple {misheard} ice cream penguin").verdict
    assert table.hear(verdict).facts("unheard") and not table.match.public.stuck


def test_the_third_slip_ends_the_game_with_a_story_and_everybody_wins():
    table = shopping()
    for _ in range(5):
        table.say("I don't know")
    ending = table.say("I don't know")
    assert [told["picture"] for told in table.all.facts("slipped")] == list(THINGS[:3])
    assert ending.of("end")[0]["winners"] == ["Mia", "Sam"]
    assert all(thing in ending.text for thing in THINGS)


def test_the_longest_list_is_remembered_and_only_ever_grows():
    table = Table("market", opening={"habits": Habits(longest_list=7)})
    assert "seven things" in table.all.text
    everything = play_well(table)
    assert len(everything.facts("added")) == 12 and "longest list ever" in everything.text
    table.say("yes")
    table.play()
    assert Habits.from_data(table.last(effects.Remember).habits).longest_list == 12
    for stored, mine in ((9, 6), (6, 9)):
        assert merge(Habits(longest_list=stored), Habits(), Habits(longest_list=mine)).longest_list == 9


@pytest.mark.parametrize("start", [0, 2])
def test_a_little_player_says_only_the_last_three_things_but_may_say_all(start):
    table = shopping(levels={"Sam": "little"})
    assert table.ask["after"] == "tractor"
    assert table.say(", ".join(THINGS[start:])).facts("recalled")[0]["count"] == 3


def test_a_level_changes_nothing_that_is_on_sale():
    plain, little = shopping(), shopping(levels={"Sam": "little"})
    assert plain.match.public.stall == little.match.public.stall


@pytest.mark.parametrize("answer_by", ["yes-no", "key"])
def test_by_yes_and_no_or_a_switch_each_next_thing_is_offered_among_others(answer_by):
    table, places = Table("market", answer_by=answer_by), set()
    while not table.all.of("end"):
        question, offered = table.match.question, table.ask["answer"]
        if offered == (*question.recital.left, offered)[0]:
            places.add(question.choices.index(offered))
            table.press()
        elif answer_by == "key":
            table.wait(table.host.settings.scan_seconds)
        else:
            table.say("no")
    assert places == {0, 1, 2} and not table.all.facts("slipped") and len(table.all.facts("added")) == 12


def test_whoever_comes_back_or_joins_late_hears_the_list():
    table = shopping()
    resumed = Table.resumed(json.loads(json.dumps(table.saved)))
    for reply in (resumed.all, table.say("Leo wants to play"), table.say("what's in the basket")):
        assert all(thing in reply.text for thing in THINGS)


def test_a_skipped_turn_costs_no_slip():
    table = shopping()
    table.say("apple, digger")
    assert not kinds(table.say("skip")) and table.ask["player"] == "Mia"


def test_stop_is_obeyed_in_the_middle_of_a_list():
    table = shopping()
    table.say("apple, tractor, stop")
    assert not table.host.awake


def test_the_drawn_basket_shows_only_what_has_been_said_in_this_turn():
    board = Board("market").set(things=("cake", "dog"), buyers=("baker", "farmer"))
    board.answer("cake")
    assert [cell.note for cell in board.game.board_layout(board.public)[0].cells[:3]] == ["cake", "?", ""]


@pytest.mark.parametrize(
    ("words", "case", "thing"), [("a dinosaur", "new", "dinosaur"), ("cake", "later", "cake")]
)
def test_a_new_thing_or_one_out_of_turn_is_named_before_the_clue(words, case, thing):
    table = Table("market")
    for line in ("apple", "apple and a cake"):
        table.say(line)
    reply = table.say(words)
    assert [(told["case"], told["picture"]) for told in reply.facts("astray")] == [(case, thing)]
    assert thing in reply.text and "crunchy" in reply.text
    assert "two things" in table.say("how many have we got").text
