"""What the pages are shown, and what a tap does, with no browser."""

import random
from collections.abc import Mapping
from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.screen import FakePage, ScreenTable
from tests.support.table import LANGUAGE, RULE_SETS, Board, Table, book_of, seatable
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import State
from voice_games.host import effects, events
from voice_games.packs.library import read_pack, shipped
from voice_games.phone.emoji import emoji
from voice_games.story import library


def tap_until(table, kind):
    for _ in range(200):
        if table.ask["kind"] == kind:
            return table
        table.tap(table.answers[0])
    raise AssertionError(f"{kind} was never asked")


def messages(page, *kinds):
    return [message for message in page.messages if message["type"] in kinds]


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_every_game_can_be_finished_by_its_tiles_and_each_has_a_picture(game, variant):
    table, chance = ScreenTable(game, variant, seatable(game, variant, 2)), random.Random(1)
    table.tell("way", way="pictures")
    for _ in range(600):
        assert table.answers == table.ask["choices"]
        assert not [tile["word"] for tile in table.choices["tiles"] if not tile["emoji"]]
        answer = table.buried_picture if table.ask["kind"] == "guess" else chance.choice(table.answers)
        if table.tap(answer).of("end"):
            return
    raise AssertionError("the game did not end")


@pytest.mark.parametrize("what", ["story", "journey"])
def test_a_story_s_choices_are_tapped_like_any_other(what):
    table = ScreenTable(None)
    table.tell("request", what=what, minutes=10)
    choice = tap_until(table, "story").answers[-1]
    assert table.tap(choice).facts("chose")[0]["choice"] == choice


def test_a_new_family_can_set_up_by_touch_and_sees_names_on_the_tiles():
    table = ScreenTable(None, players=())
    assert set(table.answers) == {*all_games(), "adventure", "story"}
    assert tap_until(table, "roll").host.at_table
    table = ScreenTable(None, players=("Mia", "Sam"))
    table.tell("players", names=["Ava", "<b>Kit</b>"])
    assert tap_until(table, "starter").words == ["Ava", "<b>Kit</b>"]


def test_all_that_is_shipped_has_a_picture():
    games = all_games().values()
    things = [picture.name for name in shipped(LANGUAGE) for picture in read_pack(name, LANGUAGE).pictures]
    things += [picture.name for game in games for picture in book_of(game).pictures]
    things += [name for game in games for name in (game.name, *game.places)]
    things += [name for game in games for way in game.variants for name in (way.name, *way.pieces)]
    stories = [library.story(name) for name in (*library.journeys(), *library.nights())]
    things += [friend for story in stories for friend in story.friends]
    things += [
        case for story in stories for part in story.passages.values() if part.ask for case in part.cases
    ]
    assert not [thing for thing in things if not emoji(thing, LANGUAGE.folder)]


@pytest.mark.parametrize(
    ("word", "picture"),
    [
        ("Volcano", "🌋"),
        ("tomatos", "🍅"),
        ("big red rocket", "🚀"),
        ("Tuesday", ""),
        ("space", ""),
        ("\ud800", ""),
    ],
)
def test_a_family_s_own_word_gets_a_picture_if_there_is_one(word, picture):
    assert emoji(word, LANGUAGE.folder) == picture


def test_tiles_and_the_board_wait_for_the_voice():
    table = ScreenTable("bird")
    board, table.instant = table.shown("board"), False
    while table.match.public.hops == {"robin": 0, "owl": 0}:
        table.speak()
        table.tap("roll")
    assert (table.answers, table.shown("board"), table.shown("status")["status"]) == ([], board, "speaking")
    assert not table.tap("roll")
    table.speak()
    assert table.answers == ["roll"] and table.shown("board") != board
    assert table.shown("status")["status"] == "listening"


def test_a_stale_tap_or_one_that_was_not_on_offer_answers_nothing():
    table = ScreenTable("bird")
    old = table.choices["id"]
    assert table.tap("roll").facts("rolled")
    assert not table.tell("tap", id=old, answers=["roll"])
    for answers in ((), ("nest",), ("roll", "roll"), ("forget_us",), ("louder",)):
        assert not table.tap(*answers)


@pytest.mark.parametrize(
    "message", [{}, {"type": "tap", "id": "1"}, {"type": "set", "name": "voice", "value": "x"}]
)
def test_a_malformed_message_is_refused(message):
    table = ScreenTable()
    with pytest.raises(ValueError, match="`"):
        table.screen.receive(table.page, message)


@pytest.mark.parametrize("mode", ["home", "bedtime"])
def test_a_player_who_taps_is_never_hurried_until_their_page_has_gone(mode):
    table = ScreenTable("dog", "little", mode=mode)
    table.tell("way", table.other, way="pictures")
    tap_until(table, "name")
    assert not table.wait(600)
    del table.pages["other"]
    table.say("again")
    table.shown("status")
    table.wait(600)
    assert table.shown("status")["status"] == "asleep"


@pytest.mark.parametrize(("rest", "command"), [("stop", "wake"), ("wait", "carry_on")])
def test_a_resting_host_offers_one_tap_that_wakes_it(rest, command):
    table = ScreenTable()
    table.say(rest)
    assert (table.answers, table.choices["commands"]) == ([], [command])
    assert table.tap(command).of("ask")


def test_a_tap_cannot_undo_the_sleep_timer():
    table = ScreenTable("bird", sleep_timer=1)
    table.tell("way", way="pictures")
    table.wait(61)
    table.tap("roll")
    assert "time to sleep" in table.tap("wake").text
    assert table.host.state == "asleep"


def test_the_switch_picks_what_is_being_offered_and_is_not_saved_with_the_game():
    table = ScreenTable("bones", "easy")
    table.tell("way", way="switch")
    first = table.words
    late = table.choices["id"]
    table.wait(table.host.settings.scan_seconds)
    assert len(table.words) == 1 and table.words != first
    assert not table.tell("tap", id=late, answers=["yes"])
    (offered,) = table.words
    table.tap("yes")
    assert offered in table.match.public.dogs.values()
    assert Table.resumed(table.saved).host.settings.answer_by == "words"
    table.tell("way", way="voice")
    assert table.host.settings.answer_by == "words"


def hiding(way):
    table, chance = ScreenTable("bones", "hide"), random.Random(0)
    while table.ask["kind"] != "hide":
        table.tap(chance.choice(table.answers))
    table.tell("way", way=way)
    assert table.choices["secret"]
    return table


def test_no_page_can_tell_which_secret_was_tapped():
    one, two = hiding("pictures"), hiding("pictures")
    one.tap(one.answers[0])
    two.tap(two.answers[1])
    assert one.match.state.secret != two.match.state.secret
    assert one.all == two.all
    kinds = ("choices", "captions", "board", "status")
    assert messages(one.other, *kinds) == messages(two.other, *kinds) == messages(two.page, *kinds)


def test_no_page_can_tell_when_the_switch_picked_a_secret():
    one, two = hiding("switch"), hiding("switch")
    for at in range(len(one.match.question.choices)):
        for table in (one, two):
            if at == (table is two):
                table.tap("yes")
            table.wait(table.host.settings.scan_seconds)
    assert one.all.facts("hidden") and one.match.state.secret != two.match.state.secret
    kinds = ("choices", "captions", "board", "status")
    assert messages(one.other, *kinds) == messages(two.other, *kinds)


def scrambled(secret, other):
    def changed(name):
        value = getattr(secret, name)
        if isinstance(value, Mapping):
            return dict(zip(value, reversed(list(value.values())), strict=True))
        return value[::-1] if isinstance(value, tuple) else getattr(other, name)

    return replace(secret, **{field.name: changed(field.name) for field in fields(secret)})


@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if fields(Board(*way).secret)])
@settings(max_examples=4)
@given(seed=st.integers(0, 999), moves=st.integers(0, 12))
def test_the_hidden_board_changes_no_message_until_something_is_revealed(game, variant, seed, moves):
    tables = [ScreenTable(game, variant, seatable(game, variant, 2), seed) for _ in range(2)]
    one, two = tables
    chance = random.Random(seed)

    def act():
        speaks, words, share = (
            chance.random() < 0.6,
            chance.choice(("help", "what's showing")),
            chance.random(),
        )
        for table in tables:
            if table._unspoken:
                table.speak(1)
            elif table.answers and not (speaks and share < 0.3):
                table.tap(table.answers[int(share * len(table.answers))])
            elif table.answers:
                table.say(words)
            if table.host.state in ("holding", "narrating") and not table._unspoken and speaks:
                table.wait(1)

    for _ in range(moves):
        act()
    if one.all.of("end"):
        return
    state = two.match.state
    two.match.state = State(state.public, scrambled(state.secret, Board(game, variant, seed=seed + 1).secret))
    one.instant = two.instant = False
    for _ in range(40):
        act()
        if one.all.of("end") or one.all.facts() != two.all.facts() or one.match.public != two.match.public:
            break
        assert [each for each in one.page.messages if each["type"] != "panel"] == [
            each for each in two.page.messages if each["type"] != "panel"
        ]
        assert one.shown("panel") == two.shown("panel")


def test_a_page_that_joins_late_is_shown_everything():
    table, late = ScreenTable(), FakePage("late", False)
    table.tap("roll")
    table.screen.joined(late)
    for kind in ("choices", "captions", "board", "status", "panel"):
        assert late.latest(kind) == table.shown(kind)
    said = [line["text"] for line in late.latest("captions")["lines"]]
    assert "roll" in said and said[-1] == table.all.of("say")[-1]["text"]


def test_a_lost_device_leaves_nothing_to_tap():
    table = ScreenTable()
    table.send(events.DeviceLost())
    assert (table.answers, table.choices["commands"]) == ([], [])
    assert table.send(events.DeviceBack()).of("ask") and table.answers == ["roll"]
    assert table.last(effects.Listen).id == table.choices["id"]
