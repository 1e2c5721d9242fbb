"""Whole journeys through the host: typed, from the command, and recorded."""

import json
import random
import re
import subprocess
import time
import wave
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from tests.support.command import COMMAND, REPOSITORY, read_events, run
from tests.support.table import LANGUAGE, NAMES, Reply, Table
from voice_games.demo.performance import Performance
from voice_games.family.habits import Habits
from voice_games.games.bird import FOX_STEPS
from voice_games.games.catalogue import all_games
from voice_games.host.effects import Say
from voice_games.host.start_options import StartOptions
from voice_games.loop.runner import Runner
from voice_games.loop.typed import TypedChannel
from voice_games.settings.model import Settings
from voice_games.story import library
from voice_games.story.chapters import Chapter, is_dice_game
from voice_games.story.durations import ANSWER_SECONDS, seconds_to_say

THE_END = "The end."


class Trip:
    """The demo's children, typing. `seconds` is counted here, apart from the host's own count."""

    def __init__(self, count, seed, minutes=30, interrupt=lambda trip: None):
        self.events, self.sentences, self.typed, self.seconds = Reply(), Counter(), [], 0.0
        opening = StartOptions(seed, players=NAMES[:count], journey=minutes, habits=Habits(journeys=seed))
        performance = Performance(Settings(), opening, LANGUAGE)
        channel = TypedChannel(performance.inbox.post, LANGUAGE)

        def say(text, _):
            self.typed.append(interrupt(self) or text)
            self.seconds += ANSWER_SECONDS
            channel.type(self.typed[-1])

        sinks = [performance, self._follow]
        performance.play(Runner(performance.host, performance.inbox, channel, sinks, clock=False), say)

    def _follow(self, effect):
        if isinstance(effect, Say):
            self.seconds += seconds_to_say(effect.lines, effect.manner)
            self.sentences.update(sentence for line in effect.lines for sentence in line.sentences)
        elif hasattr(effect, "event"):
            self.events.append(dict(effect.event))


def journey(players=NAMES[:2], seed=1, game=None, minutes=30, habits=None, **settings):
    """At the first choice of a friend, or else in the game that is named."""
    opening = {"journey": minutes, "habits": habits or Habits()}
    table = Table(None, players=players, seed=seed, opening=opening, **settings)
    table.say(table.ask["choices"][0])
    if game:
        table.say(f"the {game} game")
    return table


def leave(table):
    """Leave the game after one move, and take the second prize."""
    while not table.match.moves:
        table.say(table.ask["choices"][0])
    table.say("new game"), table.say("yes")
    return table.say(table.ask["choices"][1])


def offered(ask):
    return [ask["first_game"], ask["second_game"]] if "first_game" in ask else []


def is_dice(name):
    return is_dice_game(all_games()[name])


WAYS_OF_CHOOSING = {
    "at random": lambda ask: None,
    "always the first": lambda ask: ask["choices"][0] if ask["kind"] == "story" else None,
    "you choose": lambda ask: "you choose" if ask["kind"] == "story" else None,
    "dice if offered": lambda ask: next(filter(is_dice, offered(ask)), None),
}
UNDECIDING = ("roll", "repeat", "name", "riddle", "ready")  # any try gives the same, or nearly so


QUICK = [(2, "at random"), (6, "dice if offered")]


@pytest.mark.parametrize(
    ("count", "way"),
    [
        pytest.param(*case, marks=() if case in QUICK else pytest.mark.slow)
        for case in product((1, 2, 3, 4, 6), WAYS_OF_CHOOSING)
    ],
)
def test_in_45_minutes_half_the_answers_decide_something_and_it_ends_on_time(count, way):
    seed = count + 7 * list(WAYS_OF_CHOOSING).index(way) + 100
    trip = Trip(count, seed, 45, lambda trip: WAYS_OF_CHOOSING[way](trip.events.of("ask")[-1]))
    asked = Counter(ask["kind"] for ask in trip.events.of("ask"))
    assert sum(asked[kind] for kind in UNDECIDING) <= asked.total() / 2
    assert len(trip.events.facts("chose")) >= 6 and not asked["starter"] + asked["piece"]
    assert abs(trip.seconds - 45 * 60) < 180 and trip.events.text.count(THE_END) == 1
    assert len(trip.events.facts("chapter")) == len(trip.events.of("end"))


def test_no_sentence_wears_out_in_half_an_hour():
    sentences = Trip(2, seed=2).sentences
    assert not {said: times for said, times in sentences.items() if times > 8 and len(said.split()) >= 5}


@pytest.mark.parametrize("at", [0, 1])
def test_the_friend_who_is_chosen_plays_the_game_that_was_named(at):
    table = journey()
    friend, game = table.ask["choices"][at], offered(table.ask)[at]
    assert f"the {game} game" in table.all.of("say")[-1]["text"]
    (chapter,) = table.say(f"the {friend}").facts("chapter")
    assert (chapter["scene"], chapter["game"]) == (friend, game)


def test_something_else_costs_nothing_and_reaches_every_game():
    table, seen = journey(), set()
    for _ in all_games():
        seen |= set(offered(table.ask))
        assert [ask["kind"] for ask in table.say("something else").of("ask")] == ["story"]
    assert seen == set(all_games()) and not table.all.facts("chapter")


@pytest.mark.parametrize("words", ["that's not what I said", "play something else"])
def test_a_friend_can_be_chosen_afresh_until_the_first_move(words):
    table = journey()
    asked = table.ask
    table.say(asked["choices"][0])
    assert table.say(words).of("ask") == [asked] and not table.saved["journey"]["played"]


def test_a_question_about_a_game_on_offer_chooses_nothing():
    table = journey()
    reply = table.say(f"what's the {offered(table.ask)[0]} game?")
    assert not reply.facts() and len(reply.of("say")) > 1 and table.ask["kind"] == "story"


def test_a_way_of_playing_can_be_named_in_place_of_a_friend():
    table = journey()
    table.say("let's play the little dog game"), table.say("yes")
    assert [(each["game"], each["variant"]) for each in table.all.facts("chapter")] == [("dog", "little")]


def test_no_dice_game_is_offered_straight_after_one():
    table = journey(game="bird")
    table.ctx.activity.set_journey(replace(table.ctx.activity.journey, credit=1000))
    leave(table)
    assert not any(map(is_dice, offered(table.ask)))


@pytest.mark.parametrize(("level", "ages"), [("little", {3}), ("big", {3, 4, 5})])
def test_the_games_on_offer_suit_the_players(level, ages):
    games = journey(levels={"Mia": level, "Sam": level}).match.public.games
    assert {all_games()[each.game].variant(each.variant).age for each in games} <= ages
    assert (Chapter("dog", "classic") in games) == (level == "big")


def test_a_game_that_has_no_seat_for_a_latecomer_is_not_begun():
    table = journey(NAMES[:4])
    table.say("Kit wants to play")
    assert not table.say("dog").facts("chapter") and "dog" not in offered(table.ask)
    assert table.say("castle").facts("chapter") and len(table.match.seats) == 5


def test_the_ending_is_made_of_their_choices_and_says_whose_they_were():
    table = journey()
    for _ in range(3):
        table.say(table.ask["choices"][0])
        leave(table)
    table.say("last turn")
    while THE_END not in table.all.text:
        table.say(table.ask["choices"][0])
    ending = table.all.text.partition("build that rocket")[2]
    sentences = re.split(r"(?<=[.!?]) ", ending.lower())
    for chose in table.all.facts("chose")[2:7:2]:
        assert any(chose["choice"] in each and chose["player"].lower() in each for each in sentences)
    assert "The penguin is flying, because Mia chose her." in ending


def test_players_who_give_only_a_number_are_asked_for_no_piece():
    table = Table(None, players=(), opening={"journey": 30})
    assert [ask["kind"] for ask in table.say("three").of("ask")] == ["story"]


def test_a_family_hears_every_story_before_one_comes_again():
    stories = [journey(habits=Habits(journeys=told)).match.public.story for told in range(4)]
    assert stories == list(library.journeys())


@pytest.mark.slow
def test_a_long_journey_ends_each_story_before_the_next():
    keys = [
        each["case"].split("-")[:2]
        for each in Trip(2, 0, 90).events.facts("told")
        if each["case"].endswith("--0")
    ]
    marks = [key for key in keys if key[1] in ("opening", "ending")]
    assert len(marks) > 2 and marks == [
        [name, part] for name, _ in marks[::2] for part in ("opening", "ending")
    ]


@pytest.mark.parametrize(
    ("game", "minutes", "passed", "cut"),
    [("dog", 30, 11, False), ("dog", 30, 13, True), ("dog", 16, 13, False), ("castle", 30, 6, True)],
)
def test_a_stalled_game_gives_way_only_if_there_is_time_for_another(game, minutes, passed, cut):
    table = journey(game=game, minutes=minutes)
    assert table.ctx.activity.journey.passed(60 * passed).cuts_short(table.match.public) == cut


@pytest.mark.parametrize("answers", [1, 30, 70])
def test_nearly_there_brings_the_ending_within_two_minutes(answers):
    moments = []

    def interrupt(trip):
        if len(trip.typed) == answers:
            moments.append(trip.seconds)
            return "we're nearly there"
        return None

    trip = Trip(4, seed=answers, interrupt=interrupt)
    assert THE_END in trip.events.text and trip.seconds - moments[0] <= 120


def test_the_story_goes_on_after_a_lost_game():
    table = journey(game="bird")
    table.say("play bird together")
    state = table.match.state
    table.match.state = replace(state, public=replace(state.public, fox=FOX_STEPS - 1))
    assert table.match.variant.together and table.play().all.of("end")[-1]["winners"] == []
    assert re.search("how hard we tried|loved watching", table.all.text) and table.ask["kind"] == "story"


def test_a_restart_at_any_question_loses_no_move_chapter_or_time():
    table, chance = journey(), random.Random(0)
    while table.saved and len(table.all.facts("chapter")) < 3:
        resumed = Table.resumed(json.loads(json.dumps(table.saved)))
        was, now = table.ctx.activity.journey, resumed.ctx.activity.journey
        assert replace(now, seconds=0) == replace(was, seconds=0) and 0 <= was.seconds - now.seconds <= 3
        assert resumed.match.state == table.match.state and resumed.match.dice == table.match.dice
        assert "rocket" in resumed.all.text and not resumed.all.facts("chapter")
        table.wait(1)
        table.say(
            table.buried_picture if table.ask["kind"] == "guess" else chance.choice(table.ask["choices"])
        )
    assert len(table.all.facts("chapter")) == 3


def test_killed_again_and_again_it_still_reaches_its_ending(tmp_path):
    arguments, events, kills = (
        ("journey", "--minutes", "8", "--players", "Mia,Sam", "--seed", "1"),
        Reply(),
        0,
    )
    chance = random.Random(0)
    while THE_END not in events.text:
        path = tmp_path / str(kills)
        command = [*COMMAND, *arguments, "--text", "--events", path]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, cwd=REPOSITORY
        ) as host:
            answered = 0
            while answered < 20 and host.poll() is None:
                if len(asks := Reply(read_events(path)).of("ask")) > answered:
                    host.stdin.write(f"{chance.choice(asks[-1]['choices'])}\n".encode())
                    host.stdin.flush()
                    answered += 1
                time.sleep(0.01)
            assert host.poll() in (None, 0)
            host.kill()
        events += read_events(path)
        arguments, kills = ("resume",), kills + 1
    games = [chapter["game"] for chapter in events.facts("chapter")]
    assert kills >= 2 and games and all(map(str.__ne__, games, games[1:]))
    assert run("resume", "--text").returncode == 1


def test_nothing_said_or_listened_for_depends_on_a_buried_picture():
    plain, shuffled = (journey(game="dog") for _ in range(2))
    for table in (plain, shuffled):
        table.play(until=lambda ask, table=table: ask["kind"] == "guess")
    state, hidden = shuffled.match.state, shuffled.match.state.secret
    swapped = replace(hidden, face_down=dict(zip(hidden.face_down, hidden.stack, strict=False)))
    shuffled.match.state = replace(state, secret=swapped)
    assert plain.buried_picture != shuffled.buried_picture
    for words in ("how long is left", "tell me a story", "no", "we're nearly there", "wait", "carry on"):
        assert plain.say(words) == shuffled.say(words) != []
        assert plain.expectation == shuffled.expectation
    assert plain.saved["journey"] == shuffled.saved["journey"]


@pytest.mark.slow
def test_the_demo_records_a_journey_for_about_its_time(tmp_path, models_folder, warm_home):
    result = run("demo", "--journey", 1, "--out", tmp_path / "journey.wav")
    assert result.returncode == 0, result.stderr
    assert THE_END in result.stdout.decode()
    with wave.open(str(tmp_path / "journey.wav")) as recording:
        # The opening and the ending are told whole, and may make it up to two minutes late.
        assert 45 < recording.getnframes() / recording.getframerate() < 60 + 120


def test_the_demo_refuses_more_players_than_any_game_seats(tmp_path):
    result = run("demo", "--journey", 5, "--players", "Al,Bo,Cy,Di,Ed,Flo,Gus", "--out", tmp_path / "a.wav")
    assert result.returncode == 2 and b"at most" in result.stderr and not list(tmp_path.iterdir())


def test_asking_for_new_players_and_then_carrying_on_keeps_the_old_ones():
    table = journey(game="dog")
    for words in ("stop", "let's play", "new players", "let's go on an adventure"):
        table.say(words)
    assert table.match.moves == 0 and table.ctx.activity.match()
    leave(table)
    table.say("bones")
    assert len(table.all.facts("chapter")) == 2
    assert [seat.name for seat in table.match.seats] == ["Sam", "Mia"]
