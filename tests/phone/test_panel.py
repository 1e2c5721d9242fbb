"""The grown-up's panel, with no browser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.screen import ScreenTable
from tests.support.table import RULE_SETS
from voice_games.host import effects, events
from voice_games.settings.file import load_settings
from voice_games.settings.model import MODES

WORDS = "apple\nrocket\ntiger\nviolin\nbanana\nwindow\npencil\ndragon\n"


def refusal(table):
    answer = table.shown("answer")
    assert not answer["done"]
    return answer["notes"][0]


def test_a_change_holds_now_and_after_a_restart_and_keeps_the_rest_of_the_file(home):
    (home / "settings.toml").write_text("# ours\nhints = true\n")
    table = ScreenTable()
    table.tell("set", table.other, name="mode", value="car")
    assert table.tell("set", table.other, name="volume_limit", value="30%").of("ask")
    table.tell("set", name="remember_voices", value=True)
    assert table.host.settings.remember_voices
    for each in (table, ScreenTable()):
        assert each.last(effects.Say).manner.volume == 0.3
        assert {"mode": "car", "volume_limit": 30, "remember_voices": True}.items() <= each.shown(
            "panel"
        ).items()
    assert (home / "settings.toml").read_text().startswith("# ours\nhints = true\n")


def test_the_panel_outranks_an_earlier_choice_by_voice_and_shows_a_later_one():
    table = ScreenTable()
    table.say("bedtime mode")
    assert table.shown("panel")["mode"] == "bedtime"
    table.tell("set", name="mode", value="home")
    assert not table.host.settings.calm


def test_a_change_loses_nothing_that_was_being_said_and_wakes_nobody():
    table = ScreenTable()
    table.instant = False
    table.tap("roll")
    waiting = table.last(effects.Say).lines[:-2]
    table.tell("set", name="volume_limit", value="20%")
    assert table.last(effects.Say).lines[: len(waiting)] == waiting != ()
    table.instant = True
    table.say("sing a lullaby")
    assert not table.tell("set", name="mode", value="bedtime") and table.host.state == "asleep"


def test_a_lullaby_goes_on_more_softly():
    table = ScreenTable()
    table.instant = False
    table.say("sing a lullaby")
    before = table.last(effects.Say)
    table.tell("set", name="volume_limit", value="10%")
    after = table.last(effects.Say)
    assert (after.lines, after.manner.volume, table.host.state) == (before.lines, 0.1, "lullaby")


def test_the_sleep_timer_runs_from_when_it_is_set_and_can_be_unset():
    table = ScreenTable("bird", mode="access")
    table.tell("set", name="sleep_timer", value="10")
    table.wait(9 * 60)
    table.tell("set", name="sleep_timer", value="20")
    table.wait(19 * 60)
    assert not table.ctx.limits.lights_out
    table.wait(61)
    assert "time to sleep" in table.tap("yes").text
    assert table.tell("request", what="game", game="dog", variant="little").of("ask")
    table.tell("set", name="sleep_timer", value="")
    assert "sleep_timer" not in load_settings().chosen and table.shown("panel")["sleep_timer"] == ""


def test_players_join_and_leave_a_game_in_play_and_keep_their_levels():
    table = ScreenTable()
    table.tap("roll")
    match = table.match
    assert "Welcome, Leo" in table.tell("players", names=["Mia", "Sam", "Leo"]).text
    table.tell("level", name="Leo", level="little")
    table.tell("level", name="Mia", level="big")
    assert "will play for Sam" in table.tell("players", names=["Mia", "Leo"]).text
    assert table.match is match and match.public.help_levels == {"poodle": "big", "husky": "little"}
    for each in (table, ScreenTable(players=())):
        assert each.shown("panel")["players"] == [["Mia", "big"], ["Leo", "little"]]


def test_changes_before_start_are_played_with():
    table = ScreenTable("dog", "little", started=False)
    assert table.shown("panel")["players"] == [["Mia", "middle"], ["Sam", "middle"]]
    table.tell("players", names=["Zoe"])
    table.tell("paste", text=WORDS)
    table.tell("set", name="volume_limit", value="10%")
    table.tell("request", what="pause")
    assert "press Start" in refusal(table)
    assert "Zoe" in table.start().text
    assert set(table.match.public.names) == set(WORDS.split())
    assert {each.manner.volume for each in table.effects if isinstance(each, effects.Say)} == {0.1}


@pytest.mark.parametrize(
    ("kind", "fields", "mend"),
    [
        ("players", {"names": ["Mia", "mia"]}, "given twice"),
        ("players", {"names": list("abcdefg")}, "At most 6"),
        ("players", {"names": ["a\nmode = 'car'"]}, "hidden character"),
        ("set", {"name": "volume_limit", "value": "900%"}, "Write a number"),
        ("set", {"name": "pack", "value": "../list.txt"}, "Choose another"),
        ("paste", {"text": "apple\nrocket"}, "Add 6 more"),
        ("request", {"what": "game", "game": "chess"}, "no game called"),
    ],
)
def test_a_mistake_gets_its_mend_and_changes_nothing(home, kind, fields, mend):
    table = ScreenTable()
    assert not table.tell(kind, **fields)
    assert mend in refusal(table) and not list(home.iterdir())


def test_a_name_stays_text_in_the_settings_file():
    name = 'Jo "[x]" #\\'
    table = ScreenTable()
    table.tell("players", names=[name])
    table.tell("level", name=name, level="big")
    assert (load_settings().players, load_settings().levels) == ((name,), {name: "big"})


def test_a_pasted_list_is_the_next_game_s_pictures_and_never_replaces_another(home):
    table = ScreenTable()
    table.tell("paste", text=WORDS)
    table.tell("paste", text=WORDS.replace("tiger", "café"))
    assert table.shown("answer")["notes"][0].startswith("8 pictures: apple, rocket, café")
    table.tell("request", what="game", game="dog", variant="little")
    assert "café" in table.match.public.names
    table.tell("set", name="pack", value="my-words-1.txt")
    assert "tiger" in [picture.name for picture in table.host.pack]
    assert load_settings().pack == str(home / "my-words-1.txt")
    table.tell("set", name="pack", value="")
    assert (table.host.pack, load_settings().pack) == ((), None)


def test_pause_and_carry_on_and_a_journey():
    table = ScreenTable()
    table.tell("request", table.other, what="pause")
    assert table.shown("status")["status"] == "paused"
    assert "Mia's turn" in table.tell("request", table.other, what="carry_on").text
    table.say("stop")
    assert "ten minutes" in table.tell("request", what="journey", minutes=10).text
    assert table.ctx.activity.journey


def test_forget_us_takes_the_names_out_of_the_settings_and_off_the_page():
    table = ScreenTable(players=())
    table.tell("players", names=["Zoe", "Kit"])
    table.tell("level", name="Zoe", level="big")
    table.tap(table.answers[0])
    assert "forgotten everybody" in table.tell("request", what="forget").text
    assert effects.Forget() in table.effects and not load_settings().chosen
    shown = [table.shown(kind) for kind in ("choices", "captions", "board", "panel")]
    assert "Zoe" not in str(shown)
    named_by_a_flag = ScreenTable()
    named_by_a_flag.tell("request", what="forget")
    assert named_by_a_flag.shown("panel")["players"] == []


REQUESTS = st.one_of(
    st.builds(events.Requested, st.sampled_from(["pause", "carry_on", "story", "forget"])),
    st.just(events.Requested("journey", minutes=10)),
    st.sampled_from([events.Requested("game", *way) for way in RULE_SETS]),
    st.builds(lambda mode: events.Adjusted({"mode": mode}), st.sampled_from(list(MODES))),
    st.builds(
        lambda names: events.Adjusted({"players": tuple(names) or None, "levels": {"Mia": "little"}}),
        st.lists(st.sampled_from(["Mia", "Sam", "Leo", "Buddy", "Kit", "Zoe"]), unique=True),
    ),
    st.sampled_from([events.Adjusted(touch={"answer_by": "key"}), events.Adjusted(touch={})]),
    st.sampled_from([events.DeviceLost(), events.DeviceBack()]),
)


@settings(max_examples=40)
@given(
    st.lists(st.one_of(REQUESTS, st.integers(0, 30), st.integers(0, 30)), min_size=25, max_size=25),
    st.booleans(),
)
def test_no_run_of_requests_and_taps_leaves_a_touch_player_stuck(steps, instant):
    table = ScreenTable(None)
    table.instant = instant
    for step in steps:
        offered = [*table.answers, *table.choices["commands"]]
        if not isinstance(step, int):
            table.send(step)
        elif offered:
            table.tap(offered[step % len(offered)])
        else:
            table.speak()
        if table.host.state == "forgetting":
            table.speak()
    table.instant = True
    table.send(events.DeviceBack())
    assert table.answers or table.tap(*table.choices["commands"]).of("ask")
