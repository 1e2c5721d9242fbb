"""Learning how a player says things. Words of other languages stand for a child's own sounds."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hearing.questions import GUESS, YES_NO
from tests.support.voices import pause, speak
from voice_games.errors import Failure
from voice_games.hearing import networks
from voice_games.hearing.ear import Ear
from voice_games.hearing.examples import Examples
from voice_games.hearing.likeness import aligned_distance
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

pytestmark = pytest.mark.usefixtures("models_folder")


@pytest.fixture
def examples():
    return Examples()


@pytest.fixture
def ear(recogniser, examples):
    return Ear(recogniser, Language.load(), examples)


def reply(ear, expectation, text, voice="john", pitch=1.2, speaker="mia"):
    ear.expect(replace(expectation, speaker=speaker))
    events = ear.feed(np.concatenate([pause(0.6), speak(text, voice, pitch), pause(3)]))
    return [event for event in events if isinstance(event, Verdict)][-1]


def warm_up(ear, expectation, sounds, voice):
    for answer, sound in sounds.items():
        showing = replace(expectation, commands=("stop",), teaches=answer, any_sound=True)
        assert reply(ear, showing, sound, voice, 1.12) == Verdict("accepted", "answer")


@pytest.mark.parametrize(
    ("voice", "expectation", "sounds"),
    [
        pytest.param("finnish", YES_NO, {"yes": "kyllä", "no": "ei"}, marks=pytest.mark.slow),
        pytest.param("greek", YES_NO, {"yes": "ναί", "no": "όχι"}, marks=pytest.mark.slow),
        ("polish", GUESS, {"butterfly": "motyl", "spoon": "łyżka", "fish": "ryba", "rabbit": "królik"}),
    ],
)
def test_a_players_own_sounds_work_after_the_warm_up(ear, voice, expectation, sounds):
    warm_up(ear, expectation, sounds, voice)
    for answer, sound in sounds.items():
        assert reply(ear, expectation, sound, voice) == Verdict("accepted", "answer", answer)
    assert reply(ear, expectation, "Stop.") == Verdict("accepted", "command", "stop")


def test_own_sounds_are_one_players_and_can_be_forgotten(ear):
    warm_up(ear, GUESS, {"butterfly": "motyl"}, "polish")
    assert reply(ear, GUESS, "motyl", "polish", speaker=None).answer == "butterfly"
    assert reply(ear, GUESS, "motyl", "polish", speaker="sam").answer != "butterfly"
    ear.forget()
    assert reply(ear, GUESS, "motyl", "polish").answer != "butterfly"


def test_an_example_does_not_draw_other_words_to_it(ear):
    warm_up(ear, GUESS, {"pig": "Pig.", "butterfly": "Flutter."}, "john")
    assert reply(ear, GUESS, "Fish.").answer == "fish"
    assert reply(ear, GUESS, "Tomato.").outcome == "ignored"
    assert reply(ear, GUESS, "Flutter.").answer == "butterfly"


def test_a_mislearnt_example_goes_when_it_has_misled_twice_running(ear, examples):
    warm_up(ear, GUESS, {"butterfly": "motyl"}, "polish")
    for then in ("Go back.", "Say it again.", "Go back.", "Go back."):
        assert reply(ear, GUESS, "motyl", "polish").answer == "butterfly"
        assert reply(ear, GUESS, then).meaning == "command"
    assert not examples.kept


def test_a_question_to_nobody_in_particular_teaches_nothing(ear, examples):
    assert reply(ear, GUESS, "Banana.", speaker=None).answer == "banana" and not examples.kept


def test_stop_ends_the_warm_up_and_is_not_learnt(ear, examples):
    assert reply(ear, replace(YES_NO, teaches="yes", any_sound=True), "Stop.").answer == "stop"
    assert not examples.kept


@pytest.mark.parametrize(
    ("changes", "text", "learnt"),
    [
        ({}, "Banana.", 1),
        ({"teaches": "banana"}, "Banana.", 1),
        ({"secret": True}, "Banana.", 0),
        ({}, "I think it's the banana.", 0),
        ({"teaches": "banana"}, "Say it again.", 0),
    ],
)
def test_only_a_plain_word_in_public_is_learnt(ear, examples, changes, text, learnt):
    assert reply(ear, replace(GUESS, **changes), text).outcome == "accepted"
    assert len(examples.kept) == learnt


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 12))
def test_distance_is_symmetric_and_nothing_for_the_same_word_said_slower(seed, rows, other_rows):
    random = np.random.default_rng(seed)
    one, other = (
        x / np.linalg.norm(x, axis=1, keepdims=True)
        for x in (random.normal(size=(n, 96)) for n in (rows, other_rows))
    )
    assert aligned_distance(one, other) == pytest.approx(aligned_distance(other, one))
    assert aligned_distance(one, other) > 0.4
    assert aligned_distance(one, one.repeat(2, axis=0)) == pytest.approx(0, abs=1e-6)


def test_a_missing_or_altered_network_is_explained(tmp_path):
    (tmp_path / networks.SILERO).parent.mkdir()
    (tmp_path / networks.SILERO).write_text("not a network")
    for network, job in ((networks.SILERO, "speech detector"), (networks.ENCODER, "transcriber")):
        with pytest.raises(Failure, match=rf"{job} would not start.*voice-games models"):
            networks.session(tmp_path, network)
