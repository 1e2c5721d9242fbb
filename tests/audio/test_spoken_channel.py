"""The live channel, with devices that come and go."""

import contextlib
import ctypes
import itertools
import os
import queue
import signal
import time

import numpy as np
import pytest

from benchmarks.speed.meters import dropouts
from tests.support.room import Room, loud_frames, spans
from tests.support.sound_card import SoundCard
from tests.support.voices import HOST_VOICE, RECOGNISER_FOLDER, pause, speak
from voice_games.audio.samples import peak
from voice_games.audio.stream import Stream
from voice_games.commands.hear import question
from voice_games.errors import Failure
from voice_games.host.effects import Listen, Say
from voice_games.host.events import Broke, DeviceBack, DeviceLost, Heard, LineBegan, SpeechBegan, Spoke
from voice_games.language.expectation import Expectation
from voice_games.language.lines import Line, Manner
from voice_games.loop import spoken
from voice_games.settings import Settings

ASK = (Line(sentences=("Is it a ball, or is it a fish?",)), Line(sound="cue"))
CAR_SPEAKER = "module-remap-sink sink_name=car master=room channels=1 master_channel_map=front-left remix=no"


class Session:
    def __init__(self, cache, model=RECOGNISER_FOLDER, **settings):
        self.events = queue.SimpleQueue()
        self.channel = spoken.SpokenChannel(
            Settings.of(**settings), self.events.put, HOST_VOICE, model, cache
        )

    def until(self, kind):
        """The events up to the next of this kind."""
        found = [self.events.get(timeout=40)]
        while not isinstance(found[-1], kind):
            assert not isinstance(found[-1], Broke), found
            found.append(self.events.get(timeout=40))
        return found

    def ask(self, number=1):
        self.channel.listen(Listen(number, question(["ball", "fish"])))
        self.channel.say(Say(number, ASK, Manner()))
        return self.until(Spoke)

    def hears(self, place, text="fish"):
        place.say(speak(text))
        return self.until(Heard)[-1].verdict.answer


@pytest.fixture
def start(models_folder, tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.getbasetemp() / "channel-cache"
    with contextlib.ExitStack() as stack:

        def begin(place, **options):
            for name, value in place.env.items():
                monkeypatch.setenv(name, value)
            session = Session(cache, **options)
            stack.callback(session.channel.close)
            return session

        yield begin


@pytest.fixture
def room():
    with Room() as room:
        yield room


def test_a_question_is_spoken_and_its_answer_heard(room, start):
    session = start(room)
    assert session.ask(7) == [LineBegan(7, 0), LineBegan(7, 1), Spoke(7)]
    room.say(speak("fish"))
    began, heard = session.until(Heard)
    assert (began, heard.listen_id, heard.verdict.answer) == (SpeechBegan(7), 7, "fish")


def test_a_say_replaces_another_and_an_empty_one_hushes(room, start):
    session = start(room, model=None)
    endless = Say(1, (Line(sound="lullaby"),) * 60, Manner())
    session.channel.say(endless)
    room.wait_for_sound(0)
    session.channel.say(Say(2, (Line(sound="chime"),), Manner()))
    assert session.until(Spoke)[-2:] == [LineBegan(2, 0), Spoke(2)]
    session.channel.say(endless)
    session.until(LineBegan)
    session.channel.say(Say(3, (), Manner()))
    room.wait_for_quiet(limit_s=10)
    assert all(isinstance(session.events.get(), LineBegan) for _ in range(session.events.qsize()))


def test_a_lead_in_comes_only_after_a_long_silence(room, start):
    session = start(room, model=None)
    faint = []
    for number in (1, 2):
        since = room.now()
        session.channel.say(Say(number, (Line(sound="chime"),), Manner(lead_in=0.4)))
        session.until(Spoke)
        room.wait_for_quiet(0.3)
        before = room.tape(since, room.wait_for_sound(since))[0]
        faint.append(loud_frames(before, floor=0.0005).sum() / 100)
    assert faint == [pytest.approx(0.4, abs=0.06), pytest.approx(0, abs=0.02)]


def test_holding_the_gil_does_not_break_the_sound(room, start):
    session = start(room, model=None)
    session.channel.say(Say(1, ASK, Manner()))
    session.until(Spoke)
    since = room.now()
    session.channel.say(Say(2, ASK, Manner()))
    session.until(LineBegan)
    ctypes.PyDLL(None).usleep(1_000_000)  # PyDLL keeps the GIL
    session.until(Spoke)
    assert len(spans(room.tape(since + 0.1)[0], bridge_s=0.6)) == 1


def test_the_meter_of_dropouts_tells_a_break_from_a_pause():
    word = speak("ball")
    assert dropouts(np.concatenate([pause(0.1), word, pause(0.1), word, pause(0.1)])) == 0
    assert dropouts(np.concatenate([pause(0.1), word[:2500], pause(0.01), word[2500:], pause(0.1)])) == 1


def test_a_silent_microphone_is_not_lost_but_a_muted_one_is(room, start, monkeypatch):
    monkeypatch.setattr("voice_games.audio.device.CHECK_EVERY_S", 0.3)
    session = start(room)
    assert DeviceLost() not in session.ask()
    time.sleep(1)
    assert session.events.empty()
    room.mute()
    assert session.until(DeviceLost) == [DeviceLost()]
    room.mute(False)
    assert session.until(DeviceBack) == [DeviceBack()]
    assert session.hears(room) == "fish"


def test_a_named_speaker_may_connect_late_and_go_again(room, start, monkeypatch, caplog):
    monkeypatch.setattr("voice_games.audio.device.CHECK_EVERY_S", 0.3)
    assert room.pactl("set-default-sink", "player")  # so that only the named one is on the app's channel
    session = start(room, speaker="My Car")
    session.channel.say(Say(1, ASK, Manner()))
    assert session.until(DeviceLost) == [DeviceLost()]
    assert '"My Car"' in caplog.text
    assert room.pactl(
        "load-module", *CAR_SPEAKER.split(), "sink_properties='device.description=\"In my car\"'"
    )
    session.until(DeviceBack)
    session.ask(2)
    app, player = room.tape()
    assert loud_frames(app).any()
    assert not loud_frames(player).any()
    assert room.pactl("unload-module", "module-remap-sink")
    assert session.until(DeviceLost)[-1] == DeviceLost()


def test_an_unknown_microphone_is_named_with_its_mend(room, start):
    with pytest.raises(Failure, match=r'"Yeti".*voice-games devices'):
        start(room, microphone="Yeti")


def test_no_device_is_a_failure_with_its_mend(room, start):
    room.stop_server()
    with pytest.raises(Failure, match="No speaker was found"):
        start(room)


def test_a_damaged_model_reaches_the_main_thread(room, start, tmp_path):
    session = start(room, model=tmp_path)
    session.channel.say(Say(1, ASK, Manner()))
    assert isinstance(session.until(Broke)[-1].error, Failure)


def test_it_outlives_a_crash_of_portaudio(room, start):
    session = start(room)
    session.ask()
    os.kill(session.channel._device.stream._pump._process.pid, signal.SIGKILL)
    assert session.until(DeviceBack) == [DeviceLost(), DeviceBack()]
    session.ask(2)
    assert session.hears(room) == "fish"


def test_a_hiccup_does_not_leave_the_microphone_late_for_good(monkeypatch):
    with Room(echo=True) as room:
        monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
        with contextlib.closing(Stream(None, None)) as stream:
            blocks, pump = stream.blocks(), stream._pump._process
            list(itertools.islice(blocks, 50))
            pump.send_signal(signal.SIGSTOP)
            time.sleep(0.9)
            pump.send_signal(signal.SIGCONT)
            list(itertools.islice(blocks, 100))
            stream.play(np.full(480, 0.5, np.float32))
            after = [(peak(block.played), peak(block.recorded)) for block in itertools.islice(blocks, 150)]
    played, heard = (np.array(after) > 0.1).argmax(axis=0)
    assert 0 < heard - played < 45


def test_it_still_hears_and_speaks_after_dozing(room, start, monkeypatch):
    monkeypatch.setattr(spoken, "DOZE_AFTER_S", 0.2)
    session = start(room)
    session.ask()
    session.channel.listen(Listen(2, Expectation(commands=("wake",))))
    session.channel.say(Say(2, (), Manner()))
    time.sleep(1.5)
    assert session.channel._device.stream.pace == spoken.DOZING
    assert session.hears(room, "let's play") == "wake"
    assert session.ask(3) == [LineBegan(3, 0), LineBegan(3, 1), Spoke(3)]
    assert session.hears(room) == "fish"


@pytest.mark.parametrize(
    "fussy",
    [{"rates": (44100,), "claims": 44100, "channels": 2}, {"rates": (32000,), "claims": 8000, "channels": 4}],
    ids=["stereo only", "not even its own rate"],
)
def test_a_fussy_device_is_found_by_part_of_its_name_and_used_as_it_is(start, tmp_path, fussy):
    card = SoundCard(tmp_path, **fussy)
    session = start(card, speaker=" usb ", microphone="ODD")
    session.ask()
    assert session.hears(card) == "fish"


def test_a_device_that_takes_nothing_is_a_failure_with_its_mend(start, tmp_path):
    with pytest.raises(Failure, match=r"would not open.*Invalid sample rate.*choose another"):
        start(SoundCard(tmp_path, rates=(11,)))


def test_a_stalled_device_is_lost_and_found_again(start, tmp_path):
    card = SoundCard(tmp_path)
    session = start(card)
    session.ask()
    card.stall()
    assert session.until(DeviceLost) == [DeviceLost()]
    card.stall(False)
    assert session.until(DeviceBack) == [DeviceBack()]
    assert session.hears(card) == "fish"
