import os
import shutil
import subprocess
import sys

import pytest

from tests.support.app import REPOSITORY
from tests.support.room import Room
from tests.support.voices import HOST_VOICE, RECOGNISER_FOLDER

pytestmark = pytest.mark.usefixtures("models_folder")


def run(command, room, **env):
    done = subprocess.run(
        [sys.executable, "-m", "voice_games", command],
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


def test_a_working_room_passes_with_its_level_noise_and_echo():
    with Room(echo=True) as room:
        status, report = run("doctor", room)
    assert status == 0
    for expected in ("peak level of -", "Noise: -", "Echo: -6 dB", "ok     Hearing", "Ready to play"):
        assert expected in report


def test_headphones_and_a_silent_microphone_are_no_fault():
    with Room() as room:
        status, report = run("doctor", room)
    assert status == 0
    assert "not muted" in report
    assert "headphones" in report


@pytest.mark.parametrize(
    ("subject", "mute"),
    [("Microphone", ("set-source-mute", "mic")), ("Speaker", ("set-sink-mute", "speaker"))],
)
def test_a_muted_device_is_a_fault(subject, mute):
    with Room(echo=True) as room:
        assert room.pactl(*mute, "1")
        status, report = run("doctor", room)
    assert (status, list(faults(report))) == (1, [subject])
    assert "muted" in faults(report)[subject]


def test_no_device_and_bad_settings_are_each_reported(home):
    (home / "settings.toml").write_text("volum = 0.5\n")
    with Room() as room:
        room.stop_server()
        status, report = run("doctor", room)
        assert run("devices", room)[0] == 1
    assert (status, list(faults(report))) == (1, ["Settings", "Speaker"])
    assert "volume" in faults(report)["Settings"]
    assert "Plug one in" in faults(report)["Speaker"]


def test_one_changed_byte_in_a_model_is_a_fault_with_its_mend(tmp_path):
    for path in (RECOGNISER_FOLDER, HOST_VOICE.with_suffix(".onnx.json")):
        (tmp_path / path.name).symlink_to(path)
    with (tmp_path / HOST_VOICE.name).open("wb") as copy, HOST_VOICE.open("rb") as model:
        shutil.copyfileobj(model, copy)
        copy.seek(-1_000_000, os.SEEK_END)
        copy.write(b"\x55")
    with Room(echo=True) as room:
        status, report = run("doctor", room, VOICE_GAMES_MODELS=str(tmp_path))
    assert (status, list(faults(report))) == (1, ["Voice"])
    assert "voice-games models" in faults(report)["Voice"]


def test_no_portaudio_and_no_models_are_faults_with_their_mends(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    with Room() as room:
        status, report = run("doctor", room, PYTHONPATH=str(tmp_path), VOICE_GAMES_MODELS=str(tmp_path))
    assert (status, list(faults(report))) == (1, ["Recogniser", "Voice", "PortAudio"])
    assert "libportaudio2" in faults(report)["PortAudio"]


def test_devices_lists_the_default_and_the_sound_servers_own():
    with Room() as room:
        status, listing = run("devices", room)
    speakers, _, microphones = listing.partition("Microphones:")
    assert status == 0
    assert "* default" in speakers
    assert "(speaker)" in speakers
    assert "(mic)" in microphones
