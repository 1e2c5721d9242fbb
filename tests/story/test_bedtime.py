"""The bedtime serial through the host: night after night, asked for by voice, and interrupted."""

import json
from dataclasses import replace

import pytest

from tests.support.app import App
from tests.support.command import read_events, run
from tests.support.family import Family
from tests.support.room import Room
from tests.support.table import Reply, Table
from voice_games.family.habits import Habits
from voice_games.family.merging import merge
from voice_games.games.catalogue import all_games
from voice_games.host.effects import Quit, Remember, Say
from voice_games.story import bedtime, library
from voice_games.story.chapters import Chapter

NIGHTS = library.nights()
FIRST = "the bed that went for a walk"


def tonight(habits=None, game="story", players=("Mia",), **settings):
    return Table(
        game, players=players, opening={"habits": habits or Habits()}, **{"mode": "bedtime"} | settings
    )


def habits_of(table):
    return Habits.from_data(json.loads(json.dumps(table.last(Remember).habits)))


def tune(table):
    lines = [line for say in table.effects if isinstance(say, Say) for line in say.lines]
    return next((line.sound for line in lines if line.sound.startswith(("lullaby", "rain"))), None)


def test_the_command_tells_a_story_at_bedtime_and_moves_the_serial_on(home, tmp_path):
    events = tmp_path / "events"
    result = run("story", "--text", "--players", "Mia,Sam", "--events", events, typed=b"bunny\nriver\nstar\n")
    told = Reply(read_events(events))
    assert result.returncode == 0 and "Wriggle down" in told.text and "Sleep tight" in told.text
    assert [ask["kind"] for ask in told.of("ask")] == ["story"] * 3
    chosen = [(each["choice"], each["player"]) for each in told.facts("chose")]
    assert chosen == [("rabbit", "Mia"), ("river", "Sam"), ("star", "Mia")]
    assert "Mia chose the star" in told.text and "Sam had chosen" in told.text
    kept = json.loads((home / "habits.json").read_text())["habits"]
    assert (kept["nights"], kept["story_flags"]["way"], kept["story_flags"]["way_by"]) == (1, "river", "Sam")


def test_the_serial_keeps_its_friend_and_begins_again_after_the_last_night():
    habits = Habits()
    for night in NIGHTS:
        table = tonight(habits)
        assert table.match.public.story == night
        if night == NIGHTS[0]:
            table.say("the owl")
        assert "Tuppence" in table.play().all.text and tune(table)
        assert ("last of our stories" in table.all.text) == (night == NIGHTS[-1])
        habits = habits_of(table)
    assert tonight(habits).ask["choices"] == ["hedgehog", "rabbit", "owl"]


def test_a_game_at_bedtime_is_followed_by_the_story_and_the_week_varies():
    habits, evenings = Habits(), []
    for _ in range(7):
        table = tonight(habits, game=None)
        table.say("yes")  # to a short, sleepy game
        game = table.match.game.name
        assert table.play().ask["kind"] == "story" and table.saved["game"] == "story"
        evenings.append((table.all.of("say")[0]["text"], tune(table.play()), game))
        habits = habits_of(table)
    assert [len(set(part)) for part in zip(*evenings, strict=True)] == [7, 7, 4]
    assert (habits.nights, table.saved, "story" in habits.played) == (7, None, False)


def test_the_short_games_suit_the_players():
    def week(*levels):
        return {bedtime.short_game(evening, all_games().values(), levels) for evening in range(7)}

    assert not {Chapter("bird", "together"), Chapter("castle", "classic")} & week("middle", "big")
    assert {all_games()[each.game].variant(each.variant).age for each in week("little")} == {3}
    assert week(*["middle"] * 6) == {Chapter("bird", "race")}


@pytest.mark.parametrize(
    "words",
    ["just a story", "no game", "no game tonight", "I don't want a game", "can I just have a story",
     "tell me a story", "no game, just a story", "story please"],
)  # fmt: skip
def test_a_story_can_be_had_with_no_game(words):
    assert FIRST in tonight(game=None).say(words).text


@pytest.mark.parametrize("when", ["halfway", "in the lullaby", "after it"])
@pytest.mark.parametrize(("words", "night"), [("another story", 1), ("the same one again", 0)])
def test_another_story_or_the_same_one_again(when, words, night):
    table = tonight(game=None)
    for line in ("just a story", "rabbit", "town"):
        table.say(line)
    table.instant = when != "in the lullaby"
    if when != "halfway":
        table.say("star")
    while not table.instant and table.host.state != "lullaby":
        table.speak(), table.wait(0.5)
    table.instant = True
    table.say(words)
    if when == "halfway":
        table.say("yes")
    assert (table.ask["kind"], table.match.public.night) == ("story", night)
    assert table.match.public.flags["friend"] == "rabbit"
    assert habits_of(table.play()).nights == night + 1


def test_no_story_begins_or_goes_on_after_the_sleep_timer():
    table = tonight(game=None, sleep_timer=0.1)
    table.say("just a story")
    table.wait(7)
    assert "story will keep" in table.say("owl").text and tune(table)
    assert not table.say("another story").of("ask") and habits_of(table).nights == 0


def test_a_child_who_lies_quietly_hears_it_to_the_end_and_is_not_said_to_have_chosen():
    table = tonight()
    reply = table.wait(120)
    assert [each["case"] for each in reply.facts("chose")] == ["host"] * 3
    assert "we chose" in reply.text and "Mia chose" not in reply.text
    assert tune(table) and table.last(Quit) and habits_of(table).nights == 1


def test_a_choice_can_be_taken_back():
    table = tonight()
    for words in ("owl", "that's not what I said", "hedgehog"):
        reply = table.say(words)
    assert "Bramble" in reply.text and "Tuppence" not in table.play().all.text.split("take that back")[1]


@pytest.mark.parametrize("way_back", ["carry on", "restart"])
@pytest.mark.parametrize("paragraphs", [1, 7])
def test_it_goes_on_from_the_paragraph_that_was_cut_off(way_back, paragraphs):
    table = tonight()
    table.say("owl"), table.say("town")
    table.instant = False
    table.say("star")
    for _ in range(paragraphs):
        table.speak(), table.wait(0.5)
    heard, cut_off = table.all.text, table.speak(1).text
    table.say("stop")
    table.instant = True
    assert habits_of(table).nights == 0
    saved = json.loads(json.dumps(table.saved))
    rest = table.say("carry on").text if way_back == "carry on" else Table.resumed(saved).all.text
    assert rest.startswith(f"Back to our story. {cut_off}") and rest.count(cut_off) == 1
    assert "purring" in rest and (heard + rest).count("jam jar") == 1


@pytest.mark.parametrize("game", [None, "story"])
def test_a_scared_child_is_sent_to_the_grown_up_and_offered_no_game(game):
    table = tonight(game=game)
    reply = table.say("I'm scared")
    assert "grown-up" in reply.text and "game" not in reply.text and table.ask["kind"] == "story"
    assert "game" not in table.wait(13).text


def test_a_scared_child_is_answered_during_the_lullaby():
    table = tonight(game=None)
    table.instant = False
    table.say("play the lullaby")
    table.instant = True
    assert "grown-up" in table.say("I'm scared").text and table.host.state == "asleep"


def test_it_is_told_by_yes_and_no_and_by_one_key():
    table = tonight(mode="access")
    while not table.all.of("end"):
        assert table.ask["choices"] == ["yes", "no"]
        table.say("no"), table.say("yes")
    assert [each["choice"] for each in table.all.facts("chose")] == ["rabbit", "river", "lantern"]
    table = tonight(answer_by="key")
    table.wait(2.5)
    assert table.press().facts("chose")[0]["choice"] == "rabbit"


def test_listeners_who_give_only_a_number_are_asked_nothing_more():
    table = tonight(players=())
    assert "listening" in table.all.text
    assert "Sunshine and Dumpling had just snuggled down" in table.say("two").text


def test_a_story_by_day_leads_back_to_the_games_with_no_lullaby():
    table = Table(None)
    table.say("tell me a story")
    assert table.play().ask["kind"] == "game" and not tune(table)


def test_two_copies_keep_the_furthest_night_and_each_others_choices():
    before = Habits(nights=2, story_flags={"friend": "owl", "way": "town"})
    stored = replace(before, nights=4, story_flags={"friend": "owl", "way": "river"})
    merged = merge(
        stored, before, replace(before, nights=3, story_flags={**before.story_flags, "hat": "cap"})
    )
    assert (merged.nights, merged.story_flags) == (4, {"friend": "owl", "way": "river", "hat": "cap"})


def test_the_serial_is_forgotten_with_the_family():
    table = tonight(Habits(nights=1, story_flags={"friend": "owl"}), game=None)
    for words in ("forget us", "yes", "let's play", "just a story"):
        table.say(words)
    assert (table.match.public.night, table.match.public.flags) == (0, {})


@pytest.mark.slow
def test_a_story_is_played_to_its_end_by_voice(models_folder, warm_home):
    (warm_home / "settings.toml").write_text("speed = 1.5")  # it runs in real time
    with Room() as room, App(room, "story", "--players", "Mia,Sam", home=warm_home) as app:
        family = Family(room, app, "story")
        family.play(limit_s=240)
        told = Reply(app.events)
    assert [each["case"] for each in told.facts("chose")] == ["child"] * 3 and "purring" in told.text


@pytest.mark.slow
def test_the_demo_records_a_story(tmp_path, models_folder, warm_home):
    result = run("demo", "story", "--out", tmp_path / "story.wav")
    assert result.returncode == 0, result.stderr
    assert FIRST in result.stdout.decode() and "purring" in result.stdout.decode()
