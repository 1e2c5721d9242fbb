"""Whole journeys and bedtimes through the host: typed, from the command, and recorded."""

import json
import random
import re
import subprocess
import time
import wave
from collections import Counter
from dataclasses import replace

import pytest

from tests.support.command import COMMAND, REPOSITORY, read_events, run
from tests.support.table import LANGUAGE, NAMES, Reply, Table
from voice_games import story
from voice_games.demo.performance import Performance
from voice_games.family.habits import Habits
from voice_games.games.bird import FOX_STEPS
from voice_games.host.activity import Stage
from voice_games.host.effects import Remember, Say
from voice_games.host.start_options import StartOptions
from voice_games.loop.runner import Runner
from voice_games.loop.typed import TypedChannel
from voice_games.settings.model import Settings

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
            self.seconds += story.ANSWER_SECONDS
            channel.type(self.typed[-1])

        sinks = [performance, self._follow]
        performance.play(Runner(performance.host, performance.inbox, channel, sinks, clock=False), say)

    def _follow(self, effect):
        if isinstance(effect, Say):
            self.seconds += story.seconds_to_say(effect.lines, effect.manner)
            self.sentences.update(sentence for line in effect.lines for sentence in line.sentences)
        elif hasattr(effect, "event"):
            self.events.append(dict(effect.event))


def journey(players=NAMES[:5], seed=1, **settings):
    return Table(None, players=players, seed=seed, opening={"journey": 30}, **settings)


def short_first():
    """A seed whose first game is soon over, even for players who remember nothing."""
    return next(seed for seed in range(20) if journey(NAMES[:2], seed).match.game.name == "bones")


@pytest.mark.parametrize("count", range(1, 7))
def test_half_an_hour_ends_on_time_with_few_rolls_and_no_worn_sentence(count):
    trip = Trip(count, seed=count)
    assert abs(trip.seconds - 30 * 60) < 180 and THE_END in trip.events.text
    asked = Counter(ask["kind"] for ask in trip.events.of("ask"))
    assert asked["aside"] and asked["roll"] <= asked.total() / 2
    assert not {said: times for said, times in trip.sentences.items() if times > 8 and len(said.split()) >= 5}
    assert len(trip.events.facts("chapter")) == len(trip.events.of("end")) >= 2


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
    table = next(table for seed in range(30) if (table := journey(seed=seed)).match.variant.together)
    state = table.match.state
    table.match.state = replace(state, public=replace(state.public, fox=FOX_STEPS - 1))
    assert table.play().all.of("end")[0]["winners"] == []
    assert re.search("how hard we tried|loved watching", table.all.text)
    assert "The bathtub is ours!" in table.all.text
    assert [chapter["game"] for chapter in table.all.facts("chapter")] == ["bird", "castle"]


@pytest.mark.parametrize("reply", ["no", "roll", "a fire engine", "I don't know", None])
def test_whatever_is_said_to_an_aside_the_game_is_the_same(reply):
    def moves(reply):
        table = journey()
        while len(table.all.facts("rolled")) < 15:
            if table.ask["kind"] != "aside":
                table.say(table.ask["choices"][0])
            elif reply is None:
                table.wait(6)
            else:
                table.say(reply or table.ask["choices"][0])
        return table.all.facts(), [ask["kind"] for ask in table.all.of("ask")]

    facts, asked = moves(reply)
    assert (facts, asked) == moves("") and asked.count("aside") > 8


def test_a_game_outside_a_journey_has_no_asides():
    assert {ask["kind"] for ask in Table("bird", "race").play().all.of("ask")} == {"roll", "replay"}


def test_a_restart_at_any_question_loses_no_move_chapter_or_time():
    table, chance = journey(NAMES[:2], seed=short_first()), random.Random(0)
    while table.saved and len(table.all.facts("chapter")) < 3:
        resumed = Table.resumed(json.loads(json.dumps(table.saved)))
        was, now = table.ctx.activity.journey, resumed.ctx.activity.journey
        assert (now.played, now.won, now.asides) == (was.played, was.won, was.asides)
        assert 0 <= was.seconds - now.seconds <= 3
        assert resumed.match.state == table.match.state and resumed.match.dice == table.match.dice
        assert "rocket" in resumed.all.text and not resumed.all.facts("chapter")
        table.wait(1)
        table.say(
            table.buried_picture if table.ask["kind"] == "guess" else chance.choice(table.ask["choices"])
        )
    assert len(table.all.facts("chapter")) == 3


def test_killed_again_and_again_it_still_reaches_its_ending(tmp_path):
    arguments, events, kills = (
        ("journey", "--minutes", "8", "--players", "Mia,Sam", "--seed", str(short_first())),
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
    assert kills >= 2 and len(games) == len(set(games)) >= 2
    assert run("resume", "--text").returncode == 1


def test_nothing_said_or_listened_for_depends_on_a_buried_picture():
    seed = next(seed for seed in range(20) if journey(NAMES[:2], seed).match.game.name == "dog")
    plain, shuffled = (journey(NAMES[:2], seed) for _ in range(2))
    for table in (plain, shuffled):
        table.play(until=lambda ask, table=table: ask["kind"] == "guess")
    state, hidden = shuffled.match.state, shuffled.match.state.secret
    swapped = replace(hidden, face_down=dict(zip(hidden.face_down, hidden.stack, strict=False)))
    shuffled.match.state = replace(state, secret=swapped)
    assert plain.buried_picture != shuffled.buried_picture
    for words in ("how long is left", "tell me a story", "we're nearly there", "wait", "carry on"):
        assert plain.say(words) == shuffled.say(words) != []
        assert plain.expectation == shuffled.expectation
    assert plain.saved["journey"] == shuffled.saved["journey"]


def test_seven_bedtimes_running_differ_in_greeting_tale_and_tune():
    habits, evenings = Habits(), []
    for seed in range(7):
        table = Table(None, players=["Mia"], seed=seed, opening={"habits": habits}, mode="bedtime")
        greeting = table.all.of("say")[0]["text"]
        table.say("yes")  # to a short, sleepy game
        lines = [line for say in table.play(seed=seed).effects if isinstance(say, Say) for line in say.lines]
        tale = next(line.text for line in lines if "story" in line.text and "Mia" in line.text)
        evenings.append((greeting, tale, lines[-1].sound, table.ctx.activity.match(Stage.SEATED).game.name))
        habits = Habits.from_data(table.last(Remember).habits)
    assert [len(set(part)) for part in zip(*evenings, strict=True)] == [7, 7, 7, 4]


def test_the_demo_records_a_journey_for_about_its_time(tmp_path, models_folder, warm_home):
    result = run("demo", "--journey", 1, "--out", tmp_path / "journey.wav")
    assert result.returncode == 0, result.stderr
    assert THE_END in result.stdout.decode()
    with wave.open(str(tmp_path / "journey.wav")) as recording:
        assert 45 < recording.getnframes() / recording.getframerate() < 100


def test_the_demo_refuses_more_players_than_any_game_seats(tmp_path):
    result = run("demo", "--journey", 5, "--players", "Al,Bo,Cy,Di,Ed,Flo,Gus", "--out", tmp_path / "a.wav")
    assert result.returncode == 2 and b"at most" in result.stderr and not list(tmp_path.iterdir())


def test_asking_for_new_players_and_then_carrying_on_keeps_the_old_ones():
    table = journey(NAMES[:2])
    for words in ("stop", "let's play", "new players", "let's go on an adventure"):
        table.say(words)
    assert table.match.moves == 0 and table.ctx.activity.match()
    table.say("new game")
    table.say("yes")
    assert len(table.all.facts("chapter")) == 2
    assert [seat.name for seat in table.match.seats] == ["Sam", "Mia"]
