import socket
import time
from contextlib import closing

import pytest

from voice_games.models.store import Models
from voice_games.service import watchdog
from voice_games.service.fallbacks import settings_to_play_with


@pytest.mark.parametrize("kind", ["file", "abstract"])
def test_it_is_fed_during_start_up_and_then_only_by_the_loop(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "_EVERY_S", 0.02)
    name = str(tmp_path / "n")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name if kind == "file" else f"\0{name}")
        systemd.settimeout(10)
        monkeypatch.setenv("NOTIFY_SOCKET", name if kind == "file" else f"@{name}")
        with closing(watchdog.Watchdog()) as dog:
            assert [systemd.recv(99) for _ in range(3)] == [b"WATCHDOG=1"] * 3
            dog.beat()
            systemd.settimeout(0.2)
            with pytest.raises(TimeoutError):  # the loop has hung
                for _ in range(50):
                    systemd.recv(99)
            dog.beat()
            assert systemd.recv(99) == b"WATCHDOG=1"
            with closing(watchdog.Watchdog()):  # as when the host starts again after a fault
                systemd.settimeout(10)
                assert systemd.recv(99) == b"WATCHDOG=1"
            systemd.close()
            time.sleep(0.02)
            dog.beat()  # with nobody to tell, play goes on


def test_it_is_fed_while_a_voice_is_downloaded(home, tmp_path, monkeypatch):
    (home / "settings.toml").write_text('voice = "john"')
    monkeypatch.setattr(watchdog, "_EVERY_S", 0.02)
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "n"))
    fed = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "n"))
        systemd.settimeout(10)
        monkeypatch.setattr(Models, "ensure_voice", lambda *_: fed.extend(systemd.recv(99) for _ in range(3)))
        settings_to_play_with({}, unattended=True)
    assert fed == [b"WATCHDOG=1"] * 3
