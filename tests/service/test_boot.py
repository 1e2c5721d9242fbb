"""The installed unit's own command line, with its own environment, in a virtual room."""

import os
import signal
import socket
from contextlib import contextmanager

import numpy as np
import pytest

from tests.service.test_button import PLAY, press
from tests.support.app import App
from tests.support.room import Room
from tests.support.voices import pause, speak

SEED = "109"  # a short game, for a player who always takes the first bowl


@contextmanager
def booted(computer, room, **variables):
    unit = dict(line.split("=", 1) for line in computer.setting("Environment"))
    with App(room, "--seed", SEED, command=computer.setting("ExecStart"), env=unit | variables) as app:
        yield app


def answer(room, app, words):
    """Say it until it is taken, as a child would, and give the next question or the end."""
    for voice in ("john", "slt", "rms"):
        room.say(speak(words, voice))
        if app.wait_for("heard")["outcome"] == "accepted":
            return app.wait_for("ask", "end", limit_s=90)
    raise AssertionError(f"{words!r} was never taken: {app.events[-6:]}")


def wake(room, app):
    """Asleep, it gives no sign of having started, so it is called until it answers."""
    for _ in range(20):
        room.say(np.concatenate([speak("Let's play."), pause(2)]))
        if any(event.get("answer") == "wake" for event in app.events):
            break
    return app.wait_for("ask")


def take_a_bowl(room, app, ask):
    assert ask["kind"] == "bowl"
    return answer(room, app, f"The {ask['choices'][0]}.")


def lifted(app):
    return [event["place"] for event in app.events if event.get("kind") == "lifted"]


@pytest.mark.slow
def test_a_game_outlasts_a_power_cut_and_broken_settings_and_is_finished_by_voice(
    computer, warm_home, tmp_path
):
    os.mkfifo(button := tmp_path / "button")
    (warm_home / "settings.toml").write_text(settings := f'button = "{button}"\npatience = 60\nspeed = 1.3\n')
    assert computer.service("install", "--yes", "--players", "Mia")[0] == 0

    with Room() as room, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(notify := str(room.folder / "notify"))
        with booted(computer, room, NOTIFY_SOCKET=notify) as first:
            systemd.settimeout(40)
            assert systemd.recv(99) == b"WATCHDOG=1"
            button.write_bytes(press(PLAY))
            assert first.wait_for("ask")["kind"] == "game"
            assert answer(room, first, "The bones game.")["kind"] == "variant"
            question = answer(room, first, "Easy.")
            systemd.setblocking(False)
            while fed(systemd):
                pass
            question = take_a_bowl(room, first, question)
            assert fed(systemd), "the loop does not feed the watchdog"
            assert first.stop(signal.SIGKILL) == -signal.SIGKILL

        (warm_home / "settings.toml").write_text(f"{settings}volume = loud\n")
        with booted(computer, room) as second:
            offer = wake(room, second)
            assert (offer["kind"], offer["game"]) == ("resume", "bones")
            event = answer(room, second, "Yes.")
            assert (event["player"], event["choices"]) == (question["player"], question["choices"])
            while event["event"] != "end":
                event = take_a_bowl(room, second, event)
            assert second.stop() == 0

    assert event["winners"] and lifted(first) and lifted(second)
    said = " ".join(event["text"] for event in second.events if event["event"] == "say")
    assert said.count("my settings file has a mistake") == 1


def fed(systemd):
    try:
        return systemd.recv(99) == b"WATCHDOG=1"
    except BlockingIOError:
        return False
