"""A computer to install on: a home folder, and stand-ins for every program that would change the real one."""

import grp
import io
import os
import pwd
import re
import shlex
import sys
from types import SimpleNamespace

import pytest

from voice_games.cli import main as cli
from voice_games.service import rights

PROGRAMS = {
    "systemctl": """case $2 in
        "$REFUSE") echo "Failed to connect to bus" >&2; exit 1;;
        enable) touch enabled; [ "$3" != --now ] || touch active;;
        restart) touch active;;
        disable) rm -f enabled active;;
        is-enabled) [ -e enabled ] && echo enabled || { echo disabled; exit 1; };;
        is-active) [ -e active ] && echo active || { echo inactive; exit 3; };;
        esac""",
    "loginctl": """[ "$1" != show-user ] || { [ -e linger ] && echo Linger=yes || echo Linger=no; exit; }
        [ -n "$MAY_LINGER$AS_ROOT" ] || { echo "Access denied" >&2; exit 1; }
        if [ "$1" = enable-linger ]; then touch linger; else rm linger; fi""",
    "gpasswd": '[ -n "$AS_ROOT" ] || exit 1; if [ "$1" = --add ]; then touch "$3"; else rm "$3"; fi',
    "bluetoothctl": """case $1 in
        devices) for file in *:*; do [ ! -e "$file" ] || echo "Device $file $(head -n 1 "$file")"; done;;
        info) cat "$2";;
        connect) grep -q off "$2" && exit 1; sed -i 's/Connected: no/Connected: yes/' "$2"
            echo Connection successful;;
        esac""",
    "sudo": 'AS_ROOT=1 exec "$@"',
}


class Computer:
    def __init__(self, folder, monkeypatch, capsys):
        self.user, self.state, self.programs = folder / "a user", folder / "state", folder / "programs"
        self.unit = self.user / ".config/systemd/user/voice-games.service"
        self._log, self._monkeypatch, self._capsys = folder / "calls", monkeypatch, capsys
        for made in (self.user, self.state, self.programs):
            made.mkdir()
        self._log.touch()
        for name, body in PROGRAMS.items():
            (self.programs / name).write_text(
                f'#!/bin/sh\necho "{name} $*" >>{self._log}\ncd {self.state}\n{body}\n'
            )
            (self.programs / name).chmod(0o755)
        monkeypatch.setenv("PATH", f"{self.programs}:{os.environ['PATH']}")
        monkeypatch.setenv("HOME", str(self.user))
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "SUDO_USER"):
            monkeypatch.delenv(name, raising=False)
        self.lids, self.systemd = folder / "lids", folder / "systemd"
        monkeypatch.setattr(rights, "LIDS", self.lids)
        monkeypatch.setattr(rights, "SYSTEMD", self.systemd)
        self.groups = []
        monkeypatch.setattr(grp, "getgrall", lambda: list(map(self._group, self.groups)))

    def _group(self, name):
        members = [pwd.getpwuid(os.getuid()).pw_name] if name in self.switched_on() else []
        return SimpleNamespace(gr_name=name, gr_mem=members)

    def pair(self, address, name, service="0000110b-0000", paired="yes", power="on"):
        lines = (name, f"Paired: {paired}", "Connected: no", f"UUID: ({service})", power)
        (self.state / address).write_text("\n".join(lines))

    def service(self, *arguments, typed=""):
        """The exit status, and all that was printed."""
        self._monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = cli.main(["service", *arguments])
        return status, "".join(self._capsys.readouterr())

    def calls(self, program):
        return [line for line in self._log.read_text().splitlines() if line.startswith(program)]

    def switched_on(self):
        return {path.name for path in self.state.iterdir()}

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.user.rglob("*")}

    def setting(self, name):
        """The words of every such line in the unit, for values with no escapes."""
        lines = re.findall(rf"^{name}=(.*)$", self.unit.read_text(), re.M)
        return [word for line in lines for word in shlex.split(line)]


@pytest.fixture
def computer(tmp_path, monkeypatch, capsys, models_folder):
    """Rendering is left out: `prepared` lists the settings that it was asked for."""
    computer = Computer(tmp_path, monkeypatch, capsys)
    computer.prepared = []
    monkeypatch.setattr("voice_games.cli.service.render", computer.prepared.append)
    return computer
