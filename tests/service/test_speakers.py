"""A speaker that is not there at boot. Bluetooth is a stand-in, and the sound server is a real one."""

import threading
from contextlib import closing
from unittest.mock import Mock

import pytest

from tests.support.room import Room, wait_until
from voice_games.audio.local import bluetooth, device, server
from voice_games.doctor.recording import Announcer
from voice_games.doctor.sound_check import check_sound
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language

FLAT, CAR, KITCHEN, PHONE, NEIGHBOUR = (f"AA:BB:CC:DD:EE:0{number}" for number in range(5))


@pytest.fixture
def paired(computer):
    computer.pair(FLAT, "Flat battery", power="off")
    computer.pair(CAR, "Car")
    computer.pair(KITCHEN, "JBL Go 3")
    computer.pair(PHONE, "Go phone", service="0000110a-0000")
    computer.pair(NEIGHBOUR, "Go next door", paired="no")
    return lambda: [call.split()[-1] for call in computer.calls("bluetoothctl connect")]


@pytest.mark.parametrize(
    ("name", "called"),
    [("go", [KITCHEN]), ("bluez_output.AA_BB_CC_DD_EE_02.1", [KITCHEN]), (None, [FLAT, CAR]), ("USB", [])],
)
def test_only_the_paired_speaker_that_is_wanted_is_connected(paired, name, called):
    bluetooth.connect(name)
    assert paired() == called


def test_a_connected_speaker_is_not_joined_by_another_and_the_status_names_it(computer, paired):
    bluetooth.connect("JBL")
    bluetooth.connect(None)
    assert set(paired()) == {KITCHEN}
    computer.service("install", "--yes")
    assert "'Car' is not connected\nBluetooth: 'JBL Go 3' is connected" in computer.service("status")[1]


def test_a_dummy_output_is_no_speaker_so_a_box_waits_and_calls_its_own(paired, monkeypatch):
    monkeypatch.setattr(device, "CHECK_EVERY_S", 0.05)
    with Room() as room:
        monkeypatch.setenv("PULSE_SERVER", room.env["PULSE_SERVER"])
        for module in ("module-remap-sink", "module-null-sink"):
            room.pactl("unload-module", module)
        assert room.pactl("load-module", "module-always-sink")
        wait_until(lambda: server.default("speaker") == "auto_null")
        for name in (None, "default"):
            (finding,) = check_sound(Announcer(Settings.of(speaker=name), Language.load(), None), None)
            assert (finding.state, finding.subject) == ("fault", "Speaker")

        client = Mock()
        with closing(device.Device(None, None, record=False, patient=True)) as card:
            threading.Thread(target=card.run, args=(client,), daemon=True).start()
            wait_until(lambda: CAR in paired())
            assert not client.opened.called
            assert room.pactl("load-module", "module-null-sink", "sink_name=car")
            wait_until(lambda: client.back.called)
            client.reset_mock()
            assert room.pactl("unload-module", "module-null-sink")
            wait_until(lambda: client.lost.called)
