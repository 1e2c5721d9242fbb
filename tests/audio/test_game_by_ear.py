"""The real command in the virtual room: what only sound and time can show."""

import contextlib
import functools
import shutil
import time

import numpy as np
import pytest

from tests.support.app import App
from tests.support.room import RATE, Room, loud_frames, spans
from tests.support.voices import pause, speak
from voice_games.audio.samples import frame_levels, peak, rms
from voice_games.language.lines import Line, Manner
from voice_games.settings import MODES, Settings

DOG = ("play", "dog", "--players", "Mia,Sam", "--seed", "1")

pytestmark = pytest.mark.usefixtures("models_folder")


def taken(app):
    return [e["answer"] for e in app.events if e["event"] == "heard" and e["outcome"] != "ignored"]


def test_l13_l15_in_an_echoing_room_it_hears_a_child_over_itself_and_never_itself():
    roll, stop = speak("roll"), speak("stop")
    with Room(delay_s=0.15, reverb_s=0.3) as room, App(room, *DOG) as app:
        app.wait_for("ask", kind="roll")
        room.say(speak("how do you play"))
        app.wait_for("heard", answer="rules")
        # More tries are allowed: on a busy machine the sound can skip, and the host then takes turns.
        for samples, answer in ((roll, "roll"), (stop, "stop")):
            for _ in range(3):
                app.wait_for("say")
                time.sleep(0.3)
                since = room.now()
                room.say(samples)
                with contextlib.suppress(TimeoutError):
                    app.wait_for("heard", answer=answer, limit_s=2)
                    break
            host, player = (loud_frames(side) for side in room.tape(since))
            assert host[player].any()
        room.wait_for_quiet()
        assert taken(app) == ["rules", "roll", "stop"]


@pytest.fixture(scope="module")
def saved_at_a_guess(tmp_path_factory):
    """A home whose unfinished game is waiting for a guess."""
    home = tmp_path_factory.mktemp("guess")
    with Room() as room, App(room, *DOG, "--text", home=home) as app:
        while (ask := app.wait_for("ask"))["kind"] != "guess":
            app.process.stdin.write(f"{(ask.get('buried') or ask['choices'])[0]}\n".encode())
            app.process.stdin.flush()
    return home


@contextlib.contextmanager
def guessing(saved, folder):
    with Room(echo=True) as room, App(room, "resume", home=shutil.copytree(saved, folder / "home")) as app:
        app.wait_for("ask", kind="guess")
        yield room, app


def test_l5_it_waits_through_a_pause_of_two_seconds(saved_at_a_guess, tmp_path):
    sentence = np.concatenate([pause(0.2), speak("I think it's the"), pause(2), speak("ball")])
    with guessing(saved_at_a_guess, tmp_path) as (room, app):
        since = room.now()
        room.say(sentence)
        app.wait_for("fact")
        host, player = room.tape(since)
        (start, end), *_ = spans(player, bridge_s=3)
        assert not loud_frames(host[round(start * RATE) : round((end - 0.2) * RATE)]).any()
        assert taken(app) == ["ball"]


@pytest.mark.parametrize("pause_s", [0.05, 0.7], ids=["in one breath", "over the say-back"])
def test_l2_the_last_answer_before_the_reveal_is_taken(saved_at_a_guess, tmp_path, pause_s):
    correction = np.concatenate([speak("fish"), pause(pause_s), speak("no, the ball")])
    with guessing(saved_at_a_guess, tmp_path) as (room, app):
        room.say(correction)
        app.wait_for("fact")
        assert taken(app)[-1] == "ball"
        kinds = [event["event"] for event in app.events]
        assert "fact" not in kinds[kinds.index("ask") : len(kinds) - kinds[::-1].index("heard")]


def test_the_game_goes_on_after_the_sound_server_is_stopped_and_started(saved_at_a_guess, tmp_path):
    with guessing(saved_at_a_guess, tmp_path) as (room, app):
        room.stop_server()
        time.sleep(3)
        app.skip_to_now()
        room.start_server()
        since = room.now()
        app.wait_for("ask", kind="guess")
        assert loud_frames(room.tape(since)[0]).sum() > 100
        room.say(speak("the ball"))
        assert app.wait_for("heard", outcome="accepted")["answer"] == "ball"
        assert app.stop() == 0
        assert "Traceback" not in app.output


@pytest.fixture(scope="module")
def tape_of(saved_at_a_guess, tmp_path_factory):
    """A mode's recap, question and reply, under a volume limit."""

    @functools.cache
    def record(mode):
        home = shutil.copytree(saved_at_a_guess, tmp_path_factory.mktemp(mode) / "home")
        (home / "settings.toml").write_text("volume_limit = 0.8\n")
        with Room() as room, App(room, "resume", "--mode", mode, home=home) as app:
            room.say(speak(app.wait_for("ask")["choices"][0]))
            app.wait_for("say")
            time.sleep(2)
            return room.tape()[0]

    return record


@pytest.mark.parametrize("mode", MODES)
def test_no_mode_passes_the_volume_limit_or_clips(tape_of, mode):
    highest = peak(tape_of(mode))
    assert 0.1 < highest <= 0.8
    at_the_top = np.abs(tape_of(mode)) > 0.9999 * highest
    assert not (at_the_top[2:] & at_the_top[1:-1] & at_the_top[:-2]).any()


def test_bedtime_is_quieter_than_home_with_no_sudden_peak(tape_of):
    home, bedtime = (frame_levels(tape_of(mode), RATE // 20) for mode in ("home", "bedtime"))
    usual = np.median(bedtime[bedtime > 0.004])
    assert rms(bedtime[bedtime > 0.004]) < 0.7 * rms(home[home > 0.004])
    assert bedtime.max() < 2.2 * usual


def test_bedtime_says_the_same_words_more_slowly(narrator):
    line = Line(sentences=("The pond is showing, and the swing is buried.",))
    home, bedtime = (
        len(narrator.render([line], Manner(speed=Settings.of(mode=mode).speed), RATE))
        for mode in ("home", "bedtime")
    )
    assert bedtime > 1.07 * home
