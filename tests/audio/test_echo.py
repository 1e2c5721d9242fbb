"""L13, L14 and L15 in rooms that are computed, through the real voice, listener and recogniser."""

import sys

import numpy as np
import pytest

from tests.support.echoes import echo_of, monologue, verdicts, with_player
from tests.support.voices import HOST_VOICE, RATE, road_noise, speak
from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.echo.path import LONGEST_DELAY, find_path
from voice_games.audio.echo.subtractor import Subtractor
from voice_games.audio.samples import joined, resampled, rms
from voice_games.commands.hear import question
from voice_games.language.expectation import Expectation
from voice_games.voice.narrator import Narrator

# From its first word, the host says the very things that are listened for.
QUESTIONS = [
    ("Stop!", "Roll!", "Mia, your turn.", "Say roll!"),
    ("The pond is showing, and the swing is buried.", "Which one?"),
    ("The ball?", "It is the ball!", "Now there's a tractor by the swing."),
    ("You can say stop, or help, at any time.", "Yes, or no?"),
]


def _switched(first, second):
    return np.where(np.arange(len(first)) < 6.5 * RATE, first, second)


ROOMS = {
    "headphones": lambda host: 0 * host,
    "plain": echo_of,
    "reverberant": lambda host: echo_of(host, 0.15, 0.3),
    "bare hall": lambda host: echo_of(host, 0.02, 0.7),
    "slow bluetooth": lambda host: echo_of(host, 0.8, 0.2),
    "car": lambda host: echo_of(host, 0.2, 0.1) + road_noise(len(host) / RATE, 0.015),
    "overdriven speaker": lambda host: echo_of(np.tanh(5 * host) / 4, 0.05, 0.3),
    "two clocks": lambda host: echo_of(resampled(host, RATE, RATE + 1)[: len(host)], 0.1, 0.3),
    "microphone with an offset": lambda host: echo_of(host) + np.float32(0.05),
    "speaker moved": lambda host: _switched(echo_of(host, 0.15, 0.3), echo_of(host, 0.11, 0.3)),
    "speaker turned up": lambda host: _switched(echo_of(host, 0, 0.3, 0.1), echo_of(host, 0, 0.3, 0.6)),
    "headphones pulled out": lambda host: _switched(0 * host, echo_of(host, 0.15, 0.3)),
}


@pytest.fixture(scope="module")
def host(models_folder):
    return monologue(Narrator(HOST_VOICE), QUESTIONS)


@pytest.fixture
def taken(recogniser, host):
    """What would be acted on or asked back, when the player says these things in this room."""
    expectation = question(["ball", "pond", "swing", "fish", "roll", "tractor", "yes", "no"])

    def listen(room, utterances=(), talk_over=True):
        microphone = with_player(ROOMS[room](host.samples), utterances)
        found = verdicts(recogniser, expectation, host, microphone, talk_over)
        return [verdict.answer for _, verdict in found if verdict.outcome != "ignored"]

    return listen


@pytest.fixture(params=["talking over", "turned off", "not installed"])
def talk_over(request, monkeypatch):
    if request.param == "not installed":
        monkeypatch.setitem(sys.modules, "pywebrtc_audio", None)
    return request.param != "turned off"


def test_without_the_gate_the_host_would_answer_itself(recogniser, host):
    silent = type(host)(0 * host.samples, 0 * host.speech, host.questions)
    found = verdicts(recogniser, question(["roll"]), silent, echo_of(host.samples))
    assert any(verdict.outcome == "accepted" for _, verdict in found)


@pytest.mark.parametrize("room", ROOMS)
def test_l15_the_host_never_takes_its_own_voice(taken, room):
    assert taken(room) == []


@pytest.mark.parametrize("room", ["plain", "reverberant"])
def test_l15_its_voice_and_its_cue_do_not_even_press_a_switch(recogniser, host, room):
    assert verdicts(recogniser, Expectation(any_sound=True), host, ROOMS[room](host.samples)) == []


@pytest.mark.parametrize("room", ["headphones", "plain", "reverberant"])
def test_l13_words_said_over_the_host_are_heard(taken, host, room):
    words = ["tractor", "stop", "fish"]
    over = [(start + RATE, speak(word)) for (start, _), word in zip(host.questions[1:], words, strict=True)]
    assert taken(room, over) == words


@pytest.mark.parametrize("voice", ["slt", "rms"])
def test_l13_a_word_over_the_start_of_a_reply_is_no_part_of_what_came_before(taken, host, voice):
    said, before = [], speak("fish")
    for start, _ in host.questions[2:]:
        said += [(start - len(before) - RATE // 10, before), (start + RATE * 3 // 10, speak("stop", voice))]
    assert taken("reverberant", said) == ["fish", "stop"] * 2


@pytest.mark.parametrize(("later_each_time", "is_echo"), [(170, False), (0, True)])
def test_a_faint_likeness_is_an_echo_only_if_it_comes_twice_on_time(later_each_time, is_echo):
    """A child who repeats the host's last word can match a third of it."""
    word, other = speak("Say roll!", "rms"), np.resize(speak("Say roll!", "slt"), RATE)
    turn = np.pad(word, (0, 3 * RATE - len(word)))
    alike = np.pad(other, (0, 2 * RATE)) * (rms(np.diff(word)) / rms(np.diff(other))) + 0.4 * turn
    delays = [RATE * 6 // 10 + later_each_time * count for count in range(3)]
    heard = joined([0 * turn, *(np.roll(alike, delay) for delay in delays)])
    played, gate, found = np.tile(turn, 4), EchoGate(), False
    for at in range(0, len(played), 160):
        gate.feed(heard[at : at + 160], played[at : at + 160], bool(played[at : at + 160].any()))
        found = found or gate.canceller.path is not None
    assert found == is_echo


def test_the_echo_is_still_subtracted_after_the_clocks_have_drifted_through_a_silence(host):
    played = joined([host.samples, np.zeros(20 * RATE, np.float32), host.samples[: 2 * RATE]])
    heard, gate = ROOMS["two clocks"](played), EchoGate()
    left = []
    for at in range(0, len(played) - 160, 160):
        sound = played[at : at + 160]
        gate.feed(heard[at : at + 160], sound, bool(sound.any()))
        left.append(gate.canceller.subtracts)
    assert all(left[-200:])


@pytest.mark.parametrize("room", ["headphones", "plain", "reverberant"])
def test_l14_a_short_no_on_top_of_the_cue_is_heard(taken, host, room, talk_over):
    on_the_cue = [(end - RATE // 15, speak("no")) for _, end in host.questions]
    assert taken(room, on_the_cue, talk_over) == ["no"] * len(QUESTIONS)


@pytest.mark.parametrize("talk_over", ["turned off", "not installed"], indirect=True)
def test_the_host_takes_turns_when_it_must(taken, host, talk_over):
    assert taken("plain", [(host.questions[1][0] + RATE, speak("stop"))], talk_over) == []


@pytest.mark.parametrize("extra_samples_a_second", [-1, 0, 2])
def test_the_echo_is_subtracted_though_the_two_clocks_drift(host, extra_samples_a_second):
    sound = np.pad(resampled(host.samples, RATE, RATE + extra_samples_a_second), (0, 50))
    echo, played = echo_of(sound, 0, 0.3)[: 14 * RATE], np.pad(host.samples, (round(0.035 * RATE), 0))
    subtract = Subtractor(gain=0.5)
    rest = joined([subtract(echo[at : at + 160], played[at : at + 160]) for at in range(0, len(echo), 160)])
    assert rms(rest[8 * RATE :]) < 0.1 * rms(echo[8 * RATE :])


@pytest.mark.parametrize("delay_s", [0, 0.15, 1.1])
def test_the_echo_is_found_with_its_delay_and_level(host, delay_s):
    end = 4 * RATE
    heard = echo_of(host.samples, delay_s, gain=0.3)[end - 2 * RATE : end]
    path = find_path(heard, host.samples[end - len(heard) - LONGEST_DELAY : end])
    assert path.delay == round((0.04 + delay_s) * RATE)
    assert path.gain == pytest.approx(0.3, rel=0.05)


def test_another_voice_is_no_echo(host):
    heard = speak("The pond is showing")
    assert find_path(heard, host.samples[: len(heard) + LONGEST_DELAY]) is None
