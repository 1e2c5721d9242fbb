"""The button is a named pipe here, which is given the kernel's own events."""

import os
import queue
import time
from contextlib import ExitStack

import pytest

from voice_games import service
from voice_games.errors import Failure
from voice_games.host.events import Pressed
from voice_games.service import button
from voice_games.settings.model import Settings

PLAY, SPACE, VOLUME_UP = 164, 57, 115


def press(code, *values):
    scan, report = button.EVENT.pack(0, 0, 4, 4, 1), button.EVENT.pack(0, 0, 0, 0, 0)
    return b"".join(scan + button.EVENT.pack(0, 0, 1, code, value) + report for value in values or (1, 0))


@pytest.fixture
def plug(tmp_path, monkeypatch):
    """`plug(number, name)` adds an input device, and gives the end that its keys are written to."""
    monkeypatch.setattr(button, "INPUTS", tmp_path / "class")
    monkeypatch.setattr(button, "DEVICES", tmp_path)
    monkeypatch.setattr(button, "RETRY_S", 0.02)
    with ExitStack() as stack:

        def plug(number, name, keys="10000", socket="usb-1"):
            os.mkfifo(tmp_path / f"event{number}")
            end = stack.enter_context((tmp_path / f"event{number}").open("r+b", buffering=0))
            device = tmp_path / f"class/event{number}/device"
            (device / "capabilities").mkdir(parents=True, exist_ok=True)
            (device / "name").write_text(f"{name}\n")
            (device / "capabilities/key").write_text(f"{keys}\n")
            (device / "phys").write_text(f"{socket}/input{number}\n")
            return end

        yield plug


@pytest.fixture
def attach():
    with ExitStack() as stack:

        def attach(name):
            posted = queue.SimpleQueue()
            service.attach(Settings.of(button=name), posted.put, stack)
            return posted

        yield attach


def count(posted):
    """The presses up to the next lull."""
    events = [posted.get(timeout=10)]
    time.sleep(button.BOUNCE_S + 0.1)
    events += [posted.get() for _ in range(posted.qsize())]
    assert set(events) == {Pressed()}
    return len(events)


def test_only_the_named_device_is_read_and_a_held_or_bouncing_key_is_one_press(plug, attach):
    keyboard, switch = plug(0, "USB Keyboard"), plug(1, "Big Red Switch")
    keyboard.write(press(SPACE))
    posted = attach("red switch")
    switch.write(press(SPACE) + press(SPACE, 1))
    assert count(posted) == 1
    switch.write(press(SPACE, 2, 2, 0) + press(VOLUME_UP) + press(PLAY)[:30])
    time.sleep(0.1)
    assert posted.empty()
    switch.write(press(PLAY)[30:])
    assert count(posted) == 1
    os.set_blocking(keyboard.fileno(), False)
    assert keyboard.read(1000) == press(SPACE)


def test_a_button_may_come_late_and_come_back_under_another_number(plug, attach, tmp_path, caplog):
    posted = attach("Jabra")
    time.sleep(0.15)
    assert caplog.text.count("Plug the button in") == 1
    for number in (3, 7):
        with plug(number, "Jabra Speak 410") as end:
            end.write(press(PLAY))
            assert count(posted) == 1
            (tmp_path / f"class/event{number}/device/name").unlink()
            (tmp_path / f"event{number}").unlink()


def test_a_name_must_fit_one_device_with_keys(plug, tmp_path):
    plug(0, "Foot Switch")
    plug(1, "Foot Switch Keyboard", socket="usb-2")
    plug(2, "Lid", keys="0")
    assert button.find("foot switch") == button.find(str(tmp_path / "event0")) == [tmp_path / "event0"]
    with pytest.raises(Failure, match="whole name"):
        button.find("foot")
    with pytest.raises(Failure, match="choose from: 'Foot Switch', 'Foot Switch Keyboard'"):
        button.find("lid")


@pytest.mark.parametrize("name", ["big red", "Big Red Switch"])
def test_every_part_of_a_split_device_is_the_button(plug, attach, name):
    parts = [plug(0, "Big Red Switch"), plug(1, "Big Red Switch Consumer Control")]
    posted = attach(name)
    for part in parts:
        part.write(press(PLAY))
        assert count(posted) == 1
    plug(2, "Big Red Switch System Control").write(press(PLAY))  # the parts do not all appear at once
    assert count(posted) == 1


@pytest.mark.parametrize("path", [os.devnull, "folder", "file"])
def test_what_is_no_input_device_is_refused(path, tmp_path):
    (tmp_path / "file").write_text("words")
    (tmp_path / "folder").mkdir()
    with pytest.raises(Failure, match="not an input device"):
        button.open_button(tmp_path / path)
