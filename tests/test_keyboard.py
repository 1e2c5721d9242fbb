"""Windows's console, on a mock: a plain read there waits for Enter, and shows what is typed."""

import getpass
import queue
import signal
import sys
from types import SimpleNamespace

import pytest

from voice_games.host.events import Pressed
from voice_games.loop import keyboard


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    console = SimpleNamespace(isatty=lambda: True, buffer=SimpleNamespace(readline=lambda _: b"shown\r\n"))
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="win32", stdin=console))


def test_any_key_is_one_press_without_enter_and_control_c_still_stops(monkeypatch):
    keys, posted = iter(" \xe0H\x00;a\x03"), queue.SimpleQueue()  # space, up, F1, a, Ctrl+C
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(getwch=keys.__next__))
    monkeypatch.setattr(signal, "raise_signal", posted.put)
    with keyboard.switch_key(posted.put):
        assert [posted.get(timeout=10) for _ in range(5)] == [*[Pressed()] * 4, signal.SIGINT]


def test_only_a_secret_is_read_unseen(monkeypatch):
    monkeypatch.setattr(getpass, "getpass", lambda _: "unseen")
    assert [keyboard.read_line(secret).strip() for secret in (True, False)] == ["unseen", "shown"]
