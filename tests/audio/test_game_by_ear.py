"""The real command in the virtual room: what only sound and time can show."""

import contextlib
import functools
import shutil
import time

import numpy as np
import pytest

from tests.support.app import App
from tests.support.room import RATE, Room, loud_frames, spans, wait_until
from tests.support.sound_card import SoundCard, device, quick_card
from tests.support.table import Table
from tests.support.voices import pause, speak
from voice_games.audio.samples import frame_levels, peak, rms
from voice_games.settings.model import MODES, Settings
from voice_games.storage.saves import Saves
from voice_games.wording.lines import Line, Manner

BIRD = ("play", "bird", "--variant", "race", "--players", "Mia,Sam", "--seed", "1")

pytestmark = pytest.mark.usefixtures("models_folder")


def taken(app):
    return [e["answer"] for e in app.events if e["event"] == "heard" and e["outcome"] != "ignored"]


@pytest.mark.slow
def test_with_a_cheap_speaker_in_an_echoing_room_it_hears_a_child_over_itself_and_never_itself(new_home):
    roll, stop = speak("roll"), speak("stop")
    with Room(delay_s=0.1, reverb_s=0.3, cheap=True) as room, App(room, *BIRD, home=new_home()) as app:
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
        room.wait_for_quiet(0.4)
        assert taken(app) == ["rules", "roll", "stop"]


@pytest.fixture(scope="module")
def new_home(tmp_path_factory, speech_cache):
    """Gives homes whose unfinished game is waiting for a guess."""
    saves = Saves(saved := tmp_path_factory.mktemp("saves"))
    saves.begin()
    saves.write(Table().play(until="guess").saved)

    def new_home():
        home = tmp_path_factory.mktemp("guess")
        (home / "cache").symlink_to(speech_cache)
        shutil.copytree(saved, home / "saves")
        return home

    return new_home


@contextlib.contextmanager
def guessing(room, home):
    with App(room, "resume", home=home) as app:
        app.wait_for("ask", kind="guess")
        yield app


@pytest.mark.slow
def test_it_waits_through_a_pause_of_two_seconds(new_home):
    sentence = np.concatenate([pause(0.2), speak("I think it's the"), pause(2), speak("ball")])
    with Room(echo=True) as room, guessing(room, new_home()) as app:
        since = room.now()
        room.say(sentence)
        app.wait_for("fact")
        host, player = room.tape(since)
        (start, end), *_ = spans(player, bridge_s=3)
        assert not loud_frames(host[round(start * RATE) : round((end - 0.2) * RATE)]).any()
        assert taken(app) == ["ball"]


@pytest.mark.parametrize("pause_s", [0.05, 0.7], ids=["in one breath", "over the say-back"])
@pytest.mark.slow
def test_the_last_answer_before_the_reveal_is_taken(new_home, pause_s):
    correction = np.concatenate([speak("fish"), pause(pause_s), speak("no, the ball")])
    with Room(echo=True) as room, guessing(room, new_home()) as app:
        room.say(correction)
        app.wait_for("fact")
        assert taken(app)[-1] == "ball"
        kinds = [event["event"] for event in app.events]
        assert "fact" not in kinds[kinds.index("ask") : len(kinds) - kinds[::-1].index("heard")]


@pytest.mark.slow
def test_the_game_goes_on_after_the_sound_server_is_stopped_and_started(new_home):
    with Room(echo=True) as room, guessing(room, new_home()) as app:
        room.stop_server()
        time.sleep(1)
        app.skip_to_now()
        room.start_server()
        since = room.now()
        app.wait_for("ask", kind="guess")
        assert loud_frames(room.tape(since)[0]).sum() > 100
        room.say(speak("the ball"))
        assert app.wait_for("heard", outcome="accepted")["answer"] == "ball"
        assert app.stop() == 0
        assert "Traceback" not in app.output


@pytest.mark.slow
def test_an_always_on_speaker_with_no_microphone_says_so_once_and_is_woken_when_it_has_one(
    new_home, tmp_path, recogniser
):
    card = SoundCard(tmp_path, device(inputs=0, rates=(16000,)), pace=4, echo=False, taped=True)
    with App(card, "--asleep", home=new_home()) as app:
        wait_until(lambda: card.tape().any() and not card.tape()[-3 * 16000 :].any(), limit_s=60)
        assert recogniser.transcribe(card.tape()).count("microphone") == 1
        card.plug_in(device(rates=(16000,)))

        def woken():
            card.say(speak("let's play"))
            time.sleep(0.5)
            return "wake" in taken(app)

        wait_until(woken, limit_s=60)


@pytest.fixture(scope="module")
def tape_of(new_home):
    """A mode's recap, question and reply, under a volume limit."""

    @functools.cache
    def record(mode):
        home = new_home()
        (home / "settings.toml").write_text("volume_limit = 0.8\n")
        card = quick_card(home, taped=True)
        with App(card, "resume", "--mode", mode, home=home) as app:
            card.say(speak(app.wait_for("ask")["choices"][0]))
            app.wait_for("ask")
        return card.tape()

    return record


@pytest.mark.parametrize(
    "mode",
    [pytest.param(mode, marks=() if mode in ("home", "bedtime") else pytest.mark.slow) for mode in MODES],
)
def test_no_mode_passes_the_volume_limit_or_clips(tape_of, mode):
    highest = peak(tape_of(mode))
    assert 0.1 < highest <= 0.8
    at_the_top = np.abs(tape_of(mode)) > 0.9999 * highest
    assert not (at_the_top[2:] & at_the_top[1:-1] & at_the_top[:-2]).any()


def test_bedtime_is_quieter_than_home_with_no_sudden_peak(tape_of):
    home, bedtime = (frame_levels(tape_of(mode), 16000 // 20) for mode in ("home", "bedtime"))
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
