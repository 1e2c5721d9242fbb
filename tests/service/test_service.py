import os
import pwd
import shlex
import subprocess
import sys

import pytest

from voice_games.cli import service
from voice_games.cli.arguments import parser
from voice_games.loop.prerender import common_lines
from voice_games.service import unit
from voice_games.settings.model import Settings

EVERYTHING = {"enabled", "active", "linger"}


def test_installing_twice_and_removing_leaves_the_computer_as_it_was(computer, monkeypatch):
    monkeypatch.setenv("MAY_LINGER", "1")
    (computer.user / ".config/wireplumber").mkdir(parents=True)
    (computer.user / ".config/wireplumber/mine.conf").write_text("mine")
    before = computer.files()
    assert computer.service("status")[0] == 1

    assert computer.service("install", "--mode", "bedtime")[0] == 0
    status, said = computer.service("install", "--mode", "car", "--players", "Mia Rose, Sam")
    assert (status, computer.switched_on(), computer.calls("sudo")) == (0, EVERYTHING, [])
    assert "let's play" in said
    assert computer.setting("ExecStart") == [
        *(sys.executable, "-P", "-m", "voice_games"),
        *("--asleep", "--mode", "car", "--players=Mia Rose,Sam"),
    ]
    assert f"VOICE_GAMES_HOME={os.environ['VOICE_GAMES_HOME']}" in computer.setting("Environment")
    assert (computer.prepared[-1].mode, computer.prepared[-1].players) == ("car", ("Mia Rose", "Sam"))
    status, said = computer.service("status")
    assert status == 0 and "--mode car" in said

    assert computer.service("remove")[0] == 0
    assert (computer.files(), computer.switched_on()) == (before, set())
    status, said = computer.service("remove")
    assert status == 0 and "nothing was changed" in said


def test_bluetooth_is_set_to_start_with_nobody_logged_in(computer):
    computer.service("install", "--yes")
    wireplumber = computer.user / ".config/wireplumber"
    (old,), (new,) = wireplumber.glob("bluetooth.lua.d/*.lua"), wireplumber.glob("wireplumber.conf.d/*.conf")
    assert "50-bluez-config.lua" < old.name < "90-enable-all.lua"  # WirePlumber 0.4 runs them in this order
    assert '["with-logind"] = false' in old.read_text()
    assert "monitor.bluez.seat-monitoring = disabled" in new.read_text()


def test_a_dry_run_shows_the_files_and_commands_and_changes_nothing(computer):
    status, said = computer.service("install", "--dry-run", "--players", "Mia")
    assert (status, computer.files(), computer.switched_on(), computer.prepared) == (0, {}, set(), [])
    for shown in (unit.text(["--players=Mia"]), "--user enable voice-games", "enable-linger", "with-logind"):
        assert shown in said
    computer.service("install", "--yes")
    installed = computer.files()
    assert "disable-linger" in computer.service("remove", "--dry-run")[1]
    assert (computer.files(), computer.switched_on()) == (installed, EVERYTHING)


@pytest.mark.parametrize("typed", ["", "no\n"])
def test_sudo_is_used_only_after_a_yes(computer, typed):
    status, said = computer.service("install", typed=typed)
    assert (status, computer.calls("sudo")) == (1, [])
    assert "run: sudo loginctl enable-linger" in said
    status, said = computer.service("status")
    assert status == 1 and "only once somebody logs in" in said
    assert computer.service("install", typed="Y\n")[0] == 0
    assert computer.service("remove", typed=typed)[0] == 1
    assert (len(computer.calls("sudo")), computer.switched_on()) == (1, {"linger"})
    assert computer.service("remove", typed="yes\n")[0] == 0
    assert (computer.files(), computer.switched_on()) == ({}, set())


def test_lingering_and_a_unit_that_were_there_before_are_there_after(computer):
    computer.unit.parent.mkdir(parents=True)
    computer.unit.write_bytes(b"# Jos\xe9's own\r\n")
    for name in EVERYTHING:
        (computer.state / name).touch()
    before = computer.files()
    assert "by hand" in computer.service("remove")[1]
    assert [computer.service(action)[0] for action in ("install", "install", "remove")] == [0, 0, 0]
    assert (computer.files(), computer.switched_on()) == (before, EVERYTHING)


def test_a_user_with_a_button_joins_the_input_group_until_removal(computer, home, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: pwd.getpwnam("nobody").pw_uid)
    computer.groups = ["input"]
    computer.service("install", "--yes")
    assert computer.calls("gpasswd") == []
    (home / "settings.toml").write_text('button = "Big red switch"')
    computer.service("install", "--yes")
    assert "input" in computer.switched_on()
    computer.service("remove", "--yes")
    assert computer.switched_on() == set()


@pytest.mark.parametrize("was_member", [False, True])
def test_the_sound_cards_can_be_used_with_nobody_at_the_screen(computer, monkeypatch, was_member):
    monkeypatch.setattr(os, "getuid", lambda: pwd.getpwnam("nobody").pw_uid)
    monkeypatch.setenv("MAY_LINGER", "1")
    computer.groups = ["audio"]
    if was_member:
        (computer.state / "audio").touch()
    assert computer.service("install")[0] == (not was_member)
    status, said = computer.service("status")
    assert bool(status) == ("cannot yet use the sound" in said) == (not was_member)
    assert ("one restart" in computer.service("install", "--yes")[1]) == (not was_member)
    assert "audio" in computer.switched_on() and computer.service("status")[0] == 0
    computer.service("remove", "--yes")
    assert computer.switched_on() == ({"audio"} if was_member else set())


def test_a_laptop_stays_awake_with_its_lid_shut_until_removal(computer):
    computer.service("install", "--yes")
    assert not computer.systemd.exists()
    (computer.lids / "LID0").mkdir(parents=True)
    status, said = computer.service("status")
    assert status == 1 and "cannot yet stay awake with the lid shut" in said
    assert computer.service("install", "--yes")[0] == computer.service("status")[0] == 0
    lid, sleep = (path.read_text() for path in sorted(computer.systemd.glob("*.conf.d/*.conf")))
    assert "[Login]\nHandleLidSwitch=ignore" in lid and "[Sleep]\nAllowSuspend=no" in sleep
    assert computer.service("remove", "--yes")[0] == 0
    assert not list(computer.systemd.glob("*/*"))


def test_home_assistants_service_is_installed_with_no_model_sound_or_bluetooth(computer, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: pwd.getpwnam("nobody").pw_uid)
    computer.groups, where = ["audio"], ("--wyoming", "--uri", "tcp://0.0.0.0:10500")
    assert (computer.service("install", *where)[0], computer.files()) == (2, {})
    assert computer.service("install", "--yes", "--mode", "car", *where, "--allow", "192.0.2.7")[0] == 0
    started = parser().parse_args(computer.setting("ExecStart")[4:])
    assert (started.command, started.mode, started.uri) == ("wyoming", "car", where[2])
    assert started.allow == ["192.0.2.7/32"]
    assert (computer.prepared, computer.switched_on(), computer.service("status")[0]) == ([], EVERYTHING, 0)
    assert not (computer.user / ".config/wireplumber").exists()
    assert (computer.service("remove", "--yes")[0], computer.files()) == (0, {})


def test_an_install_that_fails_half_way_can_be_removed(computer, monkeypatch):
    monkeypatch.setenv("REFUSE", "enable")
    status, said = computer.service("install")
    assert status == 1 and "Failed to connect to bus" in said
    assert (computer.service("remove")[0], computer.files()) == (0, {})


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "mend"),
    [
        (["--players", "Mia\nExecStartPre=/bin/false"], {}, 2, "hidden character"),
        (["--players", "Mia,,Sam"], {}, 2, "empty"),
        ([], {"REFUSE": "show-environment"}, 1, "Log in directly"),
        ([], {"PATH": ""}, 1, "Without systemd"),
        ([], {"XDG_CONFIG_HOME": os.devnull}, 1, "permissions"),
    ],
)
def test_what_cannot_be_installed_changes_nothing(computer, monkeypatch, arguments, variables, status, mend):
    for name, value in variables.items():
        monkeypatch.setenv(name, value or str(computer.state))
    result, said = computer.service("install", *arguments)
    assert (result, computer.files(), computer.switched_on()) == (status, {}, set())
    assert mend in said


def test_it_will_not_install_for_root_by_way_of_sudo(computer, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 0)
    monkeypatch.setenv("SUDO_USER", "pi")
    assert (computer.service("install")[0], computer.files()) == (2, {})


def test_a_damaged_record_is_named_and_nothing_is_deleted(computer):
    computer.service("install", "--yes")
    (record,) = computer.unit.parent.glob("*.json")
    record.write_text("{")
    status, said = computer.service("remove")
    assert status == 1 and str(record) in said and computer.unit.exists()


@pytest.mark.parametrize("folder", ["50% José", "o'brien $HOME"])
def test_systemd_accepts_the_unit_and_reads_names_and_folders_as_text(
    computer, tmp_path, monkeypatch, folder
):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("VOICE_GAMES_HOME", home := f'{tmp_path}/%h "a" $b\\ é')
    names = 'Zoë "Z" O\'Neil,%h ; ${USER},-back\\n'
    assert computer.service("install", "--yes", f"--players={names}")[0] == 0

    private = {"HOME": str(computer.user), "XDG_RUNTIME_DIR": str(tmp_path), "LANG": "C.UTF-8"}
    verify = ["/usr/bin/systemd-analyze", "--user", "--man=no", "verify", computer.unit]
    done = subprocess.run(verify, env=private, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    dump = subprocess.run(
        verify, env=private | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True
    )
    read = [line.strip() for line in dump.stdout.splitlines()]
    (command,) = (line.removeprefix("Command Line: ") for line in read if line.startswith("Command Line: "))
    # systemd turns $$ into $ only as it starts the program.
    words = [word.replace("\\$\\$", "$") for word in shlex.split(command)]
    assert (words[-6], words[-1]) == (str(python), f"--players={names}")
    assert f"Environment: VOICE_GAMES_HOME={home}" in read
    assert {"Restart: always", "NotifyAccess: main", "LimitCORE: 0"} <= set(read)
    assert computer.setting("WatchdogSec") == ["30"]


def test_the_common_lines_are_rendered_into_the_cache(home, models_folder, monkeypatch):
    monkeypatch.setattr(
        "voice_games.cli.common_lines.common_lines", lambda plans, _: common_lines(plans[:1], 3)
    )
    service.render(Settings.of(players=("Mia",)))
    assert len([path for path in (home / "cache/speech").rglob("*") if path.is_file()]) == 3


def test_a_missing_sound_library_is_named_with_its_mend(computer, monkeypatch):
    assert "libportaudio2" not in computer.service("install", "--yes")[1]
    monkeypatch.setattr(service, "find_library", lambda _: None)
    assert "apt install libportaudio2" in computer.service("install")[1]
