"""A player among other voices, and through a poor microphone. One ear hears each scene from start to end."""

from dataclasses import replace

import numpy as np
import pytest

from tests.hearing.questions import GUESS, ROLL
from tests.support.voices import MODELS, RATE, on_the_road, pause, speak
from voice_games.audio.samples import resampled
from voice_games.hearing.cleaner import is_narrow
from voice_games.hearing.detector import Detector
from voice_games.hearing.ear import Ear
from voice_games.hearing.recording import judge_samples
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

pytestmark = pytest.mark.usefixtures("models_folder")

PROGRAMME = (
    "The lion sleeps for most of the day, and the monkey keeps well out of his way.",
    "Now we roll on to the weather, which will be wet in the north.",
)


def radio(seconds):
    """Talk, 18 dB under the players, with answers in it."""
    talk = np.concatenate([part for line in PROGRAMME for part in (speak(line, "rms"), pause(0.3))])
    return np.resize(talk, round(seconds * RATE)) / 8


def child(text):
    return speak(text, "john", 1.15)


def over(background, speech, at):
    mixed = background.copy()
    mixed[round(at * RATE) :][: len(speech)] += speech
    return mixed


def answers(events):
    return [event.answer for event in events if isinstance(event, Verdict) and event.outcome != "ignored"]


@pytest.fixture
def ear(recogniser):
    ear = Ear(recogniser, Language.load())
    ear.expect(GUESS)
    return ear


def test_a_radio_that_has_been_on_a_while_begins_nothing(ear):
    sound = radio(24)
    assert answers(ear.feed(sound[: 12 * RATE])) == []
    for at in range(12 * RATE, len(sound), RATE // 10):
        assert ear.feed(sound[at : at + RATE // 10]) == []
        assert not ear.hears_player


@pytest.mark.parametrize("at", [1.5, pytest.param(12.5, marks=pytest.mark.slow)])
def test_a_player_is_heard_over_the_radio_and_answered_at_once(ear, at):
    speech = child("Kangaroo.")
    events = ear.feed(over(radio(at + len(speech) / RATE + 0.35), speech, at))
    assert answers(events) == ["kangaroo"]
    assert events[-1].near


@pytest.mark.slow
def test_after_a_lull_the_radio_is_still_known_by_its_distance(ear):
    ear.expect(ROLL)
    assert answers(ear.feed(over(radio(16), child("Roll!"), 12))) == ["roll"]
    assert ear.feed(np.concatenate([pause(5), speak("Roll the dice.", "rms") / 8, pause(1)])) == []


def test_a_quiet_child_in_a_quiet_room_is_heard_after_a_loud_one(ear):
    sound = np.concatenate([pause(1), child("Spoon."), pause(2), child("Banana.") / 15, pause(1)])
    assert answers(ear.feed(sound)) == ["spoon", "banana"]


def test_a_child_is_heard_just_after_a_louder_parent(ear):
    parent = speak("Come along now, have a think and tell her what was there.", "rms")
    assert answers(
        ear.feed(np.concatenate([pause(1), parent, pause(0.8), child("Banana.") / 2, pause(1)]))
    ) == ["banana"]


def test_a_recording_is_judged_knowing_its_room(recogniser):
    assert judge_samples(recogniser, GUESS, over(radio(3), child("Kangaroo."), 0.3)).answer == "kangaroo"


def telephoned(sound):
    return resampled(resampled(sound, RATE, 8000), 8000, RATE)


@pytest.mark.parametrize("text", ["No.", "Six."])
def test_a_telephone_band_is_noticed(text):
    for sound in (child(text), on_the_road(child(text))):
        assert is_narrow(list(Detector(MODELS).frames(telephoned(sound))))
        assert not is_narrow(list(Detector(MODELS).frames(sound)))


@pytest.mark.parametrize("voice", ["john", pytest.param("cori", marks=pytest.mark.slow)])
def test_stop_works_through_a_hands_free_microphone(recogniser, voice):
    sound = telephoned(on_the_road(np.concatenate([pause(0.5), speak("Stop.", voice, 1.15)])))
    assert judge_samples(recogniser, replace(GUESS, strict=True), sound) == Verdict(
        "accepted", "command", "stop"
    )
