"""The spoken channel on the real transport, with devices that are odd, or come and go."""

import contextlib
import ctypes
import itertools
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from benchmarks.speed.meters import dropouts
from tests.support.pipewire import PipeWire
from tests.support.room import Room, loud_frames, spans, wait_until
from tests.support.sound_card import SoundCard, device
from tests.support.voices import pause, speak
from voice_games.audio.local import launch, server
from voice_games.audio.local.device import Device
from voice_games.audio.local.stream import Stream
from voice_games.audio.samples import peak
from voice_games.cli.hear import question
from voice_games.errors import Failure
from voice_games.host.effects import Listen, Say
from voice_games.host.events import DeviceBack, DeviceLost, Heard, LineBegan, Spoke
from voice_games.loop import spoken
from voice_games.understanding.expectation import Expectation
from voice_games.wording.lines import Line, Manner

CUE = (Line(sound="cue"),)
SENTENCE = (Line(sentences=("Is it a ball, or is it a fish?",)),)
CAR_SPEAKER = "module-remap-sink sink_name=car master=room channels=1 master_channel_map=front-left remix=no"


class Session:
    def __init__(self, connect, place, speaker=None, microphone=None, **options):
        self.place, self.device = place, Device(speaker, microphone, **options)
        self.channel, self.events = connect(self.device)
        self.until = self.events.until

    def ask(self, number=1, lines=CUE):
        self.channel.listen(Listen(number, question(["ball", "fish"])))
        self.channel.say(Say(number, lines, Manner()))
        return self.until(Spoke)

    def hears(self, text="fish", gain=1.0, **options):
        self.place.say(speak(text) * np.float32(gain), **options)
        return self.until(Heard)[-1].verdict.answer

    def signal_the_pump(self, number):
        self.device.stream._pump.process.send_signal(number)


@pytest.fixture
def start(connect, monkeypatch):
    monkeypatch.setattr("voice_games.audio.local.device.CHECK_EVERY_S", 0.3)

    def begin(place, **options):
        for name, value in place.env.items():
            monkeypatch.setenv(name, value)
        return Session(connect, place, **options)

    return begin


@pytest.fixture
def room():
    with Room() as room:
        yield room


def test_a_hush_silences_the_speaker_and_a_dip_lowers_it(room, start):
    session = start(room, record=False)
    session.device.play(np.full(60 * 48000, 0.5, np.float32), False, lambda: None)
    room.wait_for_sound(0)
    session.device.dip(True)
    wait_until(lambda: 0.1 < peak(room.tape(room.now() - 0.1)[0]) < 0.2)
    session.device.dip(False)
    wait_until(lambda: peak(room.tape(room.now() - 0.1)[0]) > 0.45)
    session.channel.say(Say(1, (), Manner()))
    room.wait_for_quiet(0.3, limit_s=10)


def test_holding_the_gil_does_not_break_the_sound(room, start):
    session = start(room, record=False)
    session.channel.say(Say(1, SENTENCE, Manner()))
    room.wait_for_sound(0)
    ctypes.PyDLL(None).usleep(1_000_000)  # PyDLL keeps the GIL
    session.until(Spoke)
    assert len(spans(room.tape()[0], bridge_s=0.6)) == 1


def test_the_meter_of_dropouts_tells_a_break_from_a_pause():
    word = speak("ball")
    assert dropouts(np.concatenate([pause(0.1), word, pause(0.1), word, pause(0.1)])) == 0
    assert dropouts(np.concatenate([pause(0.1), word[:2500], pause(0.01), word[2500:], pause(0.1)])) == 1


def test_a_silent_microphone_is_not_lost_but_a_muted_one_is(room, start):
    session = start(room)
    assert DeviceLost() not in session.ask()
    time.sleep(0.8)
    assert session.events.empty()
    room.mute()
    assert session.until(DeviceLost) == [DeviceLost()]
    room.mute(False)
    assert session.until(DeviceBack) == [DeviceBack()]
    assert session.hears() == "fish"


def test_a_named_speaker_may_connect_late_and_go_again(room, start, caplog):
    assert room.pactl("set-default-sink", "player")  # so that only the named one is on the app's channel
    session = start(room, speaker="My Car")
    session.channel.say(Say(1, CUE, Manner()))
    assert session.until(DeviceLost) == [DeviceLost()]
    assert '"My Car"' in caplog.text
    assert room.pactl(
        "load-module", *CAR_SPEAKER.split(), "sink_properties='device.description=\"In my car\"'"
    )
    session.until(DeviceBack)
    session.ask(2)
    room.wait_for_sound(0)
    assert not loud_frames(room.tape()[1]).any()
    assert room.pactl("unload-module", "module-remap-sink")
    assert session.until(DeviceLost)[-1] == DeviceLost()


def test_an_unknown_microphone_is_named_with_its_mend(room, start):
    with pytest.raises(Failure, match=r'"Yeti".*voice-games devices'):
        start(room, microphone="Yeti")


def test_no_device_is_a_failure_with_its_mend(room, start):
    room.stop_server()
    with pytest.raises(Failure, match="No speaker was found"):
        start(room)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["crash", "hang"])
def test_it_outlives_a_fault_of_portaudio(room, start, monkeypatch, fault):
    session = start(room)
    session.ask()
    with monkeypatch.context() as patch:
        patch.setattr(launch, "HUNG_S", 0.5)
        session.signal_the_pump(fault)
        # More than a pipe holds, so that a write which waited for the pump would wait for ever.
        session.channel.say(Say(2, SENTENCE, Manner()))
        session.channel.say(Say(3, SENTENCE, Manner()))
        assert session.until(DeviceLost) == [DeviceLost()]
    assert session.until(DeviceBack) == [DeviceBack()]
    session.ask(4)
    assert session.hears() == "fish"


def test_a_hiccup_does_not_leave_the_microphone_late_for_good(monkeypatch):
    with Room(echo=True) as room:
        monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
        with contextlib.closing(Stream(None, None)) as stream:
            blocks, pump = stream.blocks(), stream._pump.process
            list(itertools.islice(blocks, 30))
            pump.send_signal(signal.SIGSTOP)
            time.sleep(0.9)
            pump.send_signal(signal.SIGCONT)
            list(itertools.islice(blocks, 100))
            stream.play(np.full(480, 0.5, np.float32))
            after = [(peak(block.played), peak(block.recorded)) for block in itertools.islice(blocks, 70)]
    played, heard = (np.array(after) > 0.1).argmax(axis=0)
    assert 0 < heard - played < 45


def test_a_pump_that_is_held_up_again_and_again_takes_longer_buffers(room, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
    with contextlib.closing(Stream(None, None)) as stream:
        sizes, pump = set(), stream._pump.process
        threading.Thread(target=lambda: sizes.update(len(b.played) for b in stream.blocks())).start()
        stream.play(np.full(60 * stream.rate, 0.3, np.float32))

        def held_up():
            pump.send_signal(signal.SIGSTOP)
            time.sleep(0.09)
            pump.send_signal(signal.SIGCONT)
            return len(sizes) > 1

        wait_until(held_up, limit_s=30)
    assert max(sizes) >= 2 * min(sizes)


def test_it_still_hears_and_speaks_after_dozing(room, start, monkeypatch):
    monkeypatch.setattr(spoken, "DOZE_AFTER_S", 0.1)
    session = start(room)
    session.ask()
    session.channel.listen(Listen(2, Expectation(commands=("wake",))))
    wait_until(lambda: session.channel._dozing)
    time.sleep(0.6)
    assert session.hears("let's play") == "wake"
    assert session.ask(3) == [LineBegan(3, 0), Spoke(3)]
    assert session.hears() == "fish"


def test_a_microphone_turned_down_45_db_is_heard(room, start):
    session = start(room)
    assert server.set_volume("microphone", None, 10 ** (-45 / 60))
    session.ask()
    assert session.hears() == "fish"


def test_a_server_is_asked_and_told_about_muting_and_volume(room, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
    assert room.pactl("load-module", *CAR_SPEAKER.split(), "sink_properties=device.description=Zoë")
    assert (server.find("speaker", "ZOË"), server.default("microphone")) == ("car", "mic")
    assert room.pactl("set-sink-mute", "car", "1") and room.pactl("set-sink-volume", "car", "40%")
    assert (server.is_muted("speaker", "car"), server.is_muted("speaker")) == (True, False)
    assert server.unmute("speaker", "car") and server.volume("speaker", "car") == 0.4
    assert server.is_muted("speaker", "gone") is None and not server.set_volume("speaker", "gone", 1)


def test_with_no_libpulse_nothing_is_known_and_nothing_fails(room):
    code = """
import ctypes
real = ctypes.CDLL
ctypes.CDLL = lambda name, *more: real(name.replace("libpulse", "libabsent"), *more)
from voice_games.audio.local import server
print(server.devices("speaker"), server.is_muted("microphone"), server.lacks_microphone())
"""
    done = subprocess.run([sys.executable, "-c", code], env=room.env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] None False\n", "")


@pytest.fixture(scope="module")
def pipewire():
    with PipeWire() as pipewire:
        yield pipewire


@pytest.mark.parametrize(("speaker", "microphone"), [("car", "desk"), ("car", None), (None, "desk")], ids=str)
def test_pipewire_uses_the_chosen_devices(pipewire, start, speaker, microphone):
    before = {name: len(pipewire.tape(name)) for name in ("builtin", "car")}
    session = start(pipewire, speaker=speaker, microphone=microphone)
    session.ask()
    pipewire.say(speak("ball"), into="laptop" if microphone else "desk")
    assert session.hears(into=microphone or "laptop") == "fish"
    sounded = [name for name, since in before.items() if loud_frames(pipewire.tape(name)[since:]).any()]
    assert sounded == [speaker or "builtin"]


def test_a_microphone_and_a_speaker_with_no_rate_in_common_are_both_used(pipewire, start):
    before = len(pipewire.tape("builtin"))
    session = start(pipewire, speaker="wide", microphone="narrow")
    assert (session.device.format.rate, session.device.format.microphone_rate) == (48000, 16000)
    session.ask()
    assert session.hears(into="laptop") == "fish"
    assert loud_frames(pipewire.tape("builtin")[before:]).any()


def test_pipewire_with_no_microphone_is_not_taken_to_have_one(start):
    with PipeWire(speakers=("builtin",), microphones=()) as pipewire:
        with pytest.raises(Failure, match="No microphone was found"):
            start(pipewire)
        session = start(pipewire, patient=True)
        session.ask()
        pipewire.add_microphone("desk")
        session.until(DeviceBack)
        session.ask(2)
        assert session.hears(into="desk") == "fish"


def test_pulseaudio_with_no_microphone_is_not_taken_to_have_one(room, start):
    session = start(room)
    session.ask()
    assert room.pactl("unload-module", "module-remap-source")
    assert session.until(DeviceLost) == [DeviceLost()]
    with pytest.raises(Failure, match="No microphone was found"):
        start(room)


LONG_NAME = "Speakers (Jabra SPEAK 510 USB Speakerphone)"
ODD_CARDS = {
    "stereo only": [device(inputs=2, outputs=2, rates=(44100,))],
    "not even its own rate": [device(inputs=4, outputs=4, rates=(32000,), claims=8000)],
    "a rate for each": [device(outputs=0, rates=(16000,)), device(inputs=0)],
    "rates that do not divide": [device(outputs=0, rates=(22050,)), device(inputs=0, rates=(44100,))],
    "two of Windows' interfaces": [device(outputs=0), device(inputs=0, hostapi=1)],
}


@pytest.mark.parametrize("card", ODD_CARDS)
def test_an_odd_device_is_found_by_part_of_its_name_and_used_as_it_is(start, tmp_path, card):
    session = start(SoundCard(tmp_path, *ODD_CARDS[card]), speaker=" usb ", microphone="ODD")
    session.ask()
    assert session.hears() == "fish"


@pytest.mark.parametrize("gains", [(0, 1), (1, -1)], ids=["on the right", "in opposite phase"])
def test_a_voice_in_a_stereo_microphone_is_heard(start, tmp_path, gains):
    session = start(SoundCard(tmp_path, device(inputs=2), pace=3))
    session.ask()
    assert session.hears(gains=gains) == "fish"


def test_a_long_name_finds_the_device_that_windows_lists_cut_short(start, tmp_path):
    cut_short, whole = device(LONG_NAME[:31], inputs=0), device(LONG_NAME, inputs=0, hostapi=2)
    session = start(SoundCard(tmp_path, device(), cut_short, whole), speaker=LONG_NAME)
    assert session.device.stream.speaker == LONG_NAME[:31]


def test_a_device_that_takes_nothing_is_a_failure_with_its_mend(start, tmp_path):
    with pytest.raises(Failure, match=r"would not open.*Invalid sample rate.*choose another"):
        start(SoundCard(tmp_path, device(rates=(11,), claims=48000)))


def test_a_stalled_device_is_lost_and_found_again(start, tmp_path):
    card = SoundCard(tmp_path, pace=3)
    session = start(card)
    session.ask()
    card.stall()
    assert session.until(DeviceLost) == [DeviceLost()]
    card.stall(False)
    assert session.until(DeviceBack) == [DeviceBack()]
    assert session.hears() == "fish"


def test_a_patient_device_speaks_without_a_microphone_and_takes_one_when_it_comes(start, tmp_path):
    card = SoundCard(tmp_path, device(inputs=0), pace=3)
    session = start(card, patient=True)
    assert session.channel.deaf
    assert session.ask() == [LineBegan(1, 0), Spoke(1)]
    card.plug_in(device())
    assert session.until(DeviceBack) == [DeviceLost(), DeviceBack()]
    session.ask(2)
    assert session.hears() == "fish"
