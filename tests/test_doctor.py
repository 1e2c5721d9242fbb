"""The doctor in virtual rooms. Most tests run one check, with a shorter phrase and the models loaded once."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.app import REPOSITORY
from tests.support.pipewire import PipeWire
from tests.support.room import Room
from tests.support.voices import HOST_VOICE, RECOGNISER_FOLDER, pause, speak
from voice_games.audio.local import server
from voice_games.cli import main as cli
from voice_games.doctor import checks, voice_trial
from voice_games.doctor.recording import Announcer
from voice_games.doctor.setup import candidates, set_up
from voice_games.doctor.sound_check import check_sound
from voice_games.hearing import networks
from voice_games.hearing.ear import Ear
from voice_games.settings.file import load_settings
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator

pytestmark = pytest.mark.usefixtures("models_folder")
PLUMBING = ("room", "player", "before-laptop", "before-desk")  # of the virtual rooms, and no speakers


def run(command, room, **env):
    done = subprocess.run(
        [sys.executable, "-m", "voice_games", *command.split()],
        cwd=REPOSITORY,
        env={**room.env, **env},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def faults(report):
    return {
        line.split(maxsplit=1)[1].partition(":")[0]: line
        for line in report.splitlines()
        if line.startswith("FAULT")
    }


def report_of(findings):
    return "\n".join(map(str, findings))


class Brief(Announcer):
    def text(self, key):
        return "The yellow rabbit has a big red ball." if "test" in key else "Go!"


@pytest.fixture(scope="module")
def announcer(models_folder, speech_cache):
    return Brief(Settings.of(), Language.load(), Narrator(HOST_VOICE, speech_cache))


@pytest.fixture
def enter(monkeypatch):
    """Opens a room, and makes its devices this process's own."""
    with ExitStack() as stack:

        def enter(**options):
            room = stack.enter_context(Room(**options))
            monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
            return room

        yield enter


@pytest.fixture
def report_without_sound(enter, monkeypatch, capsys):
    def doctor(*arguments):
        return cli.main(["doctor", *arguments]), capsys.readouterr().out

    enter()
    monkeypatch.setattr(checks, "check_sound", lambda *_: ())
    return doctor


def test_a_working_room_passes_with_its_level_noise_and_echo():
    with Room(echo=True) as room:
        status, report = run("doctor", room)
        listed, listing = run("devices", room)
    assert status == listed == 0
    for expected in ("peak level of -", "Noise: -", "Echo: -6 dB", "ok     Hearing", "Ready to play"):
        assert expected in report
    assert "ok     Speech detector" in report
    speakers, _, microphones = listing.partition("Microphones:")
    assert "* default" in speakers
    assert "(speaker)" in speakers
    assert "(mic)" in microphones


def test_headphones_and_a_silent_microphone_are_no_fault(enter, announcer):
    enter()
    report = report_of(check_sound(announcer, None))
    assert not faults(report)
    assert "not muted" in report
    assert "headphones" in report


@pytest.mark.parametrize(
    ("subject", "mute"),
    [("Microphone", ("set-source-mute", "mic")), ("Speaker", ("set-sink-mute", "speaker"))],
)
def test_a_muted_device_is_a_fault(enter, subject, mute):
    assert enter(echo=True).pactl(*mute, "1")
    report = report_of(check_sound(Announcer(Settings.of(), Language.load(), None), None))
    assert list(faults(report)) == [subject]
    assert "muted" in faults(report)[subject]


@pytest.mark.parametrize("server_tells", [True, False])
@pytest.mark.slow
def test_a_microphone_far_too_low_is_a_fault_and_the_speaker_is_not_blamed(
    enter, announcer, monkeypatch, server_tells
):
    assert enter(echo=True).pactl("set-source-volume", "mic", "18%")  # 45 dB down
    if not server_tells:
        monkeypatch.setattr(server, "volume", lambda *_: 1.0)
    report = report_of(check_sound(announcer, None))
    assert "Turn the microphone up" in faults(report)["Microphone"]
    assert "speaker down" not in report


def test_no_device_and_bad_settings_are_each_reported(home):
    (home / "settings.toml").write_text('volum = 0.5\nplayers = Henry II, Иван\nbutton = "/no/such/button"')
    with Room() as room:
        room.stop_server()
        status, report = run("doctor", room)
        assert run("devices", room)[0] == 1
    assert (status, list(faults(report))) == (1, ["Settings", "Button", "Speaker"])
    assert "volume" in faults(report)["Settings"]
    assert "Plug one in" in faults(report)["Speaker"]
    assert any(line.startswith("note   Settings") and "Иван" in line for line in report.splitlines())


def test_one_changed_byte_in_a_model_is_a_fault_with_its_mend(tmp_path, monkeypatch, report_without_sound):
    for path in (
        *filter(Path.is_dir, RECOGNISER_FOLDER.parent.iterdir()),
        HOST_VOICE.with_suffix(".onnx.json"),
    ):
        (tmp_path / path.name).symlink_to(path)
    with (tmp_path / HOST_VOICE.name).open("wb") as copy, HOST_VOICE.open("rb") as model:
        shutil.copyfileobj(model, copy)
        copy.seek(-1_000_000, os.SEEK_END)
        copy.write(b"\x55")
    monkeypatch.setenv("VOICE_GAMES_MODELS", str(tmp_path))
    status, report = report_without_sound()
    assert (status, list(faults(report))) == (1, ["Voice"])
    assert "voice-games models" in faults(report)["Voice"]


def test_a_speech_detector_that_will_not_load_is_a_fault_and_stops_the_set_up(
    home, monkeypatch, report_without_sound
):
    def refuse(*_):
        raise ImportError("no onnxruntime for this processor")

    networks.session.cache_clear()
    monkeypatch.setattr(networks, "open_network", refuse)
    (home / "settings.toml").write_text(text := '[own_words.Mia]\nrabbit = ["wabbit"]')
    status, report = report_without_sound("--setup")
    assert (status, list(faults(report))) == (1, ["Speech detector"])
    assert "wabbit" in report
    assert (home / "settings.toml").read_text() == text


def test_no_portaudio_and_no_models_are_faults_with_their_mends(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    with Room() as room:
        status, report = run("doctor", room, PYTHONPATH=str(tmp_path), VOICE_GAMES_MODELS=str(tmp_path))
    assert (status, list(faults(report))) == (1, ["Recogniser", "Voice", "PortAudio"])
    assert "libportaudio2" in faults(report)["PortAudio"]


def set_up_in(room, announcer, recogniser, monkeypatch, answer):
    """The child says `answer`, if anything, whenever the doctor has finished asking."""
    listen, devices, child = voice_trial.VoiceTrial._listen, server.devices, ThreadPoolExecutor(1)

    def answered(*arguments):
        if answer is not None:
            child.submit(room.say, np.concatenate([pause(0.2), answer]))
        return listen(*arguments)

    monkeypatch.setattr(voice_trial.VoiceTrial, "_listen", answered)
    monkeypatch.setattr(voice_trial, "PATIENCE_S", 0.2 if answer is None else 2.5)
    monkeypatch.setattr(server, "devices", lambda role: [d for d in devices(role) if d.name not in PLUMBING])
    with child:
        return report_of(set_up(announcer, Ear(recogniser, Language.load())))


@pytest.mark.slow
def test_set_up_passes_over_a_dead_speaker_raises_the_microphone_and_keeps_the_comments(
    enter, announcer, recogniser, home, monkeypatch
):
    room = enter(echo=True, muted=True)
    assert room.pactl("load-module", "module-null-sink", "sink_name=hdmi")
    assert room.pactl("set-default-sink", "hdmi") and room.pactl("set-source-volume", "mic", "18%")
    (home / "settings.toml").write_text("# for Granny's\nmode = car  # always\n")
    report = set_up_in(room, announcer, recogniser, monkeypatch, speak("rabbit", "john", 1.2))
    assert not faults(report) and '"rabbit" was understood' in report
    assert load_settings().chosen == {"mode": "car", "speaker": "speaker", "microphone": "mic"}
    assert (home / "settings.toml").read_text().startswith("# for Granny's\nmode = car  # always\n")
    assert 0.7 < server.volume("microphone", "mic") <= 1


@pytest.mark.slow
def test_with_no_echo_set_up_finds_the_pipewire_microphone_that_hears_the_child(
    announcer, recogniser, monkeypatch
):
    with PipeWire(speakers=("car",), microphones=("laptop", "desk")) as pipewire:
        for name, value in pipewire.env.items():
            monkeypatch.setenv(name, value)
        child = SimpleNamespace(say=partial(pipewire.say, into="desk"))
        report = set_up_in(child, announcer, recogniser, monkeypatch, speak("rabbit"))
    assert not faults(report)
    assert load_settings().chosen == {"speaker": "car", "microphone": "desk"}


@pytest.mark.slow
def test_with_no_echo_and_no_answer_set_up_saves_nothing(enter, announcer, recogniser, home, monkeypatch):
    report = set_up_in(enter(), announcer, recogniser, monkeypatch, None)
    assert "settings were not changed" in faults(report)["Sound device"]
    assert not (home / "settings.toml").exists()


@pytest.mark.parametrize(
    ("voice_db", "echo_db", "after"),
    [(-20, -20, 0.5), (-32, -9, 0.63), (-32, -2, 0.5), (-70, -70, 1.0), (0, -2, 0.35)],
)
def test_the_microphone_is_set_for_the_voice_but_never_so_that_the_echo_overloads_it(
    monkeypatch, voice_db, echo_db, after
):
    volumes = [0.5]
    monkeypatch.setattr(server, "volume", lambda *_: volumes[-1])
    monkeypatch.setattr(server, "set_volume", lambda _role, _route, share: not volumes.append(share))
    voice, echo = (SimpleNamespace(level=level, overloaded=level == 0) for level in (voice_db, echo_db))
    list(voice_trial.set_level(SimpleNamespace(routes={}), voice, echo, advise=True))
    assert volumes[-1] == pytest.approx(after, abs=0.01)


def test_with_no_sound_server_cards_are_named_without_their_changing_numbers(monkeypatch):
    names = ("vc4-hdmi: MAI PCM (hw:0,0)", "Jabra: USB Audio (hw:2,0)", "sysdefault", "dmix")
    listed = [{"name": name, "max_output_channels": 2} for name in names]
    monkeypatch.setattr(server, "devices", lambda _: [])
    monkeypatch.setattr("voice_games.audio.local.launch.inventory", lambda: {"devices": listed})
    assert candidates("speaker", None) == [None, "Jabra: USB Audio", "vc4-hdmi: MAI PCM"]
    listed[:0] = [{"name": f"HDA: HDMI {n} (hw:1,{n})", "max_output_channels": 2} for n in range(9)]
    assert candidates("speaker", None)[:2] == [None, "Jabra: USB Audio"]
