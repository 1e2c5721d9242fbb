"""Talking over the host in rooms that are computed, through the real voice, listener and recogniser."""

import itertools

import numpy as np
import pytest

from tests.support.echoes import Monologue, echo_of, gain_controlled, monologue, verdicts, with_player
from tests.support.hardware import distorted
from tests.support.voices import RATE, road_noise, speak
from voice_games.audio.echo.finder import Finder
from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.echo.subtractor import Subtractor
from voice_games.audio.samples import joined, resampled, rms
from voice_games.cli.hear import question
from voice_games.hearing.ear import Ear
from voice_games.hearing.recording import replay
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line, Manner

# From its first word, the host says the very things that are listened for.
QUESTIONS = [
    ("Stop!", "Roll!", "Mia, your turn.", "Say roll!"),
    ("The pond is showing, and the swing is buried.", "Which one?"),
    ("The ball?", "It is the ball!", "Now there's a tractor by the swing."),
    ("You can say stop, or help, at any time.", "Yes, or no?"),
]


def _switched(first, second, at=6.5 * RATE):
    return np.where(np.arange(len(first)) < at, first, second)


ROOMS = {
    "headphones": lambda host: 0 * host,
    "plain": echo_of,
    "reverberant": lambda host: echo_of(host, 0.15, 0.3),
    "bare hall": lambda host: echo_of(host, 0.02, 0.7),
    "slow bluetooth": lambda host: echo_of(host, 0.8, 0.2),
    "car": lambda host: echo_of(host, 0.2, 0.1) + road_noise(len(host) / RATE, 0.015),
    "overdriven speaker": lambda host: echo_of(distorted(host), 0.05, 0.3),
    "gain control": lambda host: gain_controlled(echo_of(distorted(host), 0.05, 0.3)),
    "long reverberation": lambda host: echo_of(host, 0.05, 1.2, direct=0.05),
    "two clocks": lambda host: echo_of(resampled(host, RATE, RATE + 1)[: len(host)], 0.1, 0.3),
    "microphone with an offset": lambda host: echo_of(host) + np.float32(0.05),
    "speaker moved": lambda host: _switched(echo_of(host, 0.15, 0.3), echo_of(host, 0.11, 0.3)),
    "speaker turned up": lambda host: _switched(echo_of(host, 0, 0.3, 0.1), echo_of(host, 0, 0.3, 0.6)),
    "headphones pulled out": lambda host: _switched(0 * host, echo_of(host, 0.15, 0.3)),
}
TALKED_OVER = ("headphones", "plain", "reverberant", "overdriven speaker", "gain control")


def cases(rooms):
    """Each takes seconds, so only these few are tried without --all."""
    usual = ("car", "speaker moved", "reverberant", "overdriven speaker")
    return [pytest.param(room, marks=() if room in usual else pytest.mark.slow) for room in rooms]


@pytest.fixture(scope="module")
def host(narrator):
    return monologue(narrator, QUESTIONS)


@pytest.fixture
def taken(recogniser, host):
    """What would be acted on or asked back, when the player says these things in this room."""
    expectation = question(["ball", "pond", "swing", "fish", "roll", "tractor", "yes", "no"])

    def listen(room, utterances=(), talk_over=True, until=None):
        microphone = with_player(ROOMS[room](host.samples), utterances)[:until]
        found = verdicts(recogniser, expectation, host, microphone, talk_over)
        return [verdict.answer for _, verdict in found if verdict.outcome != "ignored"]

    return listen


def test_without_the_gate_the_host_would_answer_itself(recogniser, host):
    silent = type(host)(0 * host.samples, 0 * host.speech, host.questions)
    found = verdicts(recogniser, question(["roll"]), silent, echo_of(host.samples[: 5 * RATE]))
    assert any(verdict.outcome == "accepted" for _, verdict in found)


@pytest.mark.parametrize("room", cases(room for room in ROOMS if room not in TALKED_OVER))
def test_the_host_never_takes_its_own_voice(taken, room):
    assert taken(room) == []


@pytest.mark.parametrize(("gain", "before_s"), [(0.3, 0), (0.6, 1.5)])
def test_its_own_words_are_not_taken_when_the_volume_jumps(recogniser, narrator, gain, before_s):
    host = monologue(narrator, [*QUESTIONS[1:3], ("Yes, or no?",)])
    soft, loud = (echo_of(host.samples, 0, 0.3, each) for each in (0.1, gain))
    microphone = _switched(soft, loud, host.questions[-1][0] - before_s * RATE)
    found = verdicts(recogniser, question(["yes", "no", "ball", "swing", "tractor"]), host, microphone)
    assert [verdict for _, verdict in found if verdict.outcome != "ignored"] == []


def test_its_voice_and_its_cue_do_not_even_press_a_switch(recogniser, host):
    assert verdicts(recogniser, Expectation(any_sound=True), host, ROOMS["reverberant"](host.samples)) == []


@pytest.mark.parametrize("room", cases(TALKED_OVER))
def test_words_said_over_the_host_are_heard_and_its_own_are_not(taken, host, room):
    words = ["tractor", "stop", "fish"]
    over = [(start + RATE, speak(word)) for (start, _), word in zip(host.questions[1:], words, strict=True)]
    assert taken(room, over) == words


@pytest.mark.parametrize("voice", ["slt", "rms"])
def test_a_word_over_the_start_of_a_reply_is_no_part_of_what_came_before(taken, host, voice):
    said, before = [], speak("fish")
    for start, _ in host.questions[2:]:
        said += [(start - len(before) - RATE // 10, before), (start + RATE * 3 // 10, speak("stop", voice))]
    assert taken("reverberant", said) == ["fish", "stop"] * 2


@pytest.mark.parametrize("is_echo", [False, True], ids=["a child who repeats it", "a faint echo"])
def test_only_a_likeness_that_lasts_is_an_echo(narrator, is_echo):
    """Found in the middle of play with headphones, even if the child is always on time."""
    host = monologue(narrator, [("Here is the next picture.", "Roll!")] * 3)
    word = speak("Roll!", "slt")
    heard = with_player(0 * host.samples, [(end, word) for _, end in host.questions])
    if is_echo:
        echo = echo_of(distorted(host.samples), 0.3, 0.5, gain=0.05, direct=0.1)
        heard += np.where(np.arange(len(echo)) > host.questions[1][0], echo, 0)
    gate, found = EchoGate(), False
    for at in range(0, len(heard) - 160, 160):
        gate.feed(heard[at : at + 160], host.samples[at : at + 160], bool(host.speech[at]))
        found = found or gate.canceller.path is not None
    assert found == is_echo


def test_the_echo_is_still_subtracted_after_the_clocks_have_drifted_through_a_silence(host):
    played = joined([host.samples, np.zeros(20 * RATE, np.float32), host.samples[: 2 * RATE]])
    heard, gate = ROOMS["two clocks"](played), EchoGate()
    left = []
    for at in range(0, len(played) - 160, 160):
        sound = played[at : at + 160]
        gate.feed(heard[at : at + 160], sound, bool(sound.any()))
        left.append(gate.canceller.reliable and gate.canceller.leftover < 0.25)
    assert all(left[-200:])


@pytest.mark.parametrize("room", ["headphones", "reverberant"])
@pytest.mark.parametrize("talk_over", [True, False], ids=["talking over", "taking turns"])
def test_a_short_no_on_top_of_the_cue_is_heard(taken, host, room, talk_over):
    on_the_cue = [(end - RATE // 15, speak("no")) for _, end in host.questions[:2]]
    assert taken(room, on_the_cue, talk_over, until=host.questions[2][0] + RATE) == ["no"] * 2


def test_the_host_takes_turns_when_it_is_told_to(taken, host):
    assert (
        taken("plain", [(host.questions[1][0] + RATE, speak("stop"))], talk_over=False, until=9 * RATE) == []
    )


@pytest.mark.parametrize("extra_samples_a_second", [-1, 0, 2])
def test_the_echo_is_subtracted_though_the_two_clocks_drift(host, extra_samples_a_second):
    sound = np.pad(resampled(host.samples, RATE, RATE + extra_samples_a_second), (0, 50))
    echo, played = echo_of(sound, 0, 0.3)[: 14 * RATE], np.pad(host.samples, (round(0.02 * RATE), 0))
    subtract = Subtractor(gain=0.5)
    rest = joined([subtract(echo[at : at + 160], played[at : at + 160]) for at in range(0, len(echo), 160)])
    assert rms(rest[8 * RATE :]) < 0.1 * rms(echo[8 * RATE :])


def _search(heard, played):
    finder = Finder()
    for at in range(0, len(heard), 160):
        finder.add(heard[at : at + 160], played[at : at + 160], speech=True)
    return finder.search(None)


@pytest.mark.parametrize("delay_s", [0, 0.15, 1.1])
def test_the_echo_is_found_with_its_delay_and_level(host, delay_s):
    path = _search(echo_of(host.samples, delay_s, gain=0.3)[: 3 * RATE], host.samples)
    assert path.delay == round((0.04 + delay_s) * RATE)
    assert path.gain == pytest.approx(0.3, rel=0.05)


def test_an_echo_whose_waveform_is_lost_is_still_found(host):
    scrambled = echo_of(host.samples, 0.1, 0.05, direct=0) * np.resize(
        np.repeat([1, -1], 800), len(host.samples)
    )
    assert _search(scrambled[: 3 * RATE], host.samples).delay == pytest.approx(0.15 * RATE, abs=320)


def test_another_voice_is_no_echo(host):
    assert _search(np.resize(speak("The pond is showing"), 3 * RATE), host.samples) is None


def test_a_recording_is_replayed_through_the_live_path(recogniser, host):
    heard = with_player(ROOMS["reverberant"](host.samples), [(host.questions[1][0] + RATE, speak("stop"))])
    ear = Ear(recogniser, Language.load())
    ear.expect(question(["ball", "pond", "roll"]))
    found = replay(ear, heard[: 8 * RATE], host.samples)
    assert [verdict.answer for verdict in found if verdict.outcome != "ignored"] == ["stop"]


def test_stop_is_heard_over_a_lullaby_and_the_lullaby_is_not(recogniser, narrator):
    lines = [Line(sentences=QUESTIONS[1]), Line(sound="lullaby_1")]
    pieces = list(itertools.islice(narrator.pieces(lines, Manner(), RATE), 14))
    speech = np.concatenate([np.full(len(piece.samples), piece.speech) for piece in pieces])
    host = Monologue(joined([piece.samples for piece in pieces]), speech, [])
    heard = with_player(ROOMS["reverberant"](host.samples), [(len(speech) - 2 * RATE, speak("stop"))])
    found = verdicts(recogniser, question(["roll"]), host, heard, talk_over=False)
    assert [verdict.answer for _, verdict in found] == ["stop"]
