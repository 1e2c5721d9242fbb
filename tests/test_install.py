"""The product as it reaches a user: built, installed afresh, and run away from the checkout."""

import os
import shutil
import subprocess
import tomllib
import wave
import zipfile
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from tests.support.wheel import install_wheel, run
from voice_games.settings.model import Settings

ROOT = Path(__file__).parents[1]
SHORTEST_DEMO = ("demo", "bones", "--players", "Mia", "--seed", "122")


def test_every_dependency_is_pinned():
    lines = (ROOT / "script/constraints.txt").read_text().splitlines()
    pinned = {Requirement(line).name for line in lines if "==" in line.partition(";")[0]}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = (*project["dependencies"], *project["optional-dependencies"]["test"])
    assert {Requirement(line).name for line in wanted} <= pinned


@pytest.mark.slow
def test_the_installed_wheel_records_a_demo_with_no_network(tmp_path, models_folder):
    programs = install_wheel(tmp_path)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    (sdist,) = (tmp_path / "dist").glob("*.tar.gz")
    assert sdist.stat().st_size < 2_000_000, "a model or a cache has got into the sdist"
    prompts = {path.relative_to(ROOT).as_posix() for path in (ROOT / "prompts").rglob("*.*")}
    assert {f"voice_games/_data/{path}" for path in prompts} <= set(zipfile.ZipFile(wheel).namelist())

    models, elsewhere = tmp_path / "models", tmp_path / "elsewhere"
    models.mkdir()
    elsewhere.mkdir()
    for path in (*models_folder.glob(f"{Settings().voice}.*"), *filter(Path.is_dir, models_folder.iterdir())):
        (models / path.name).symlink_to(path)
    offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn", programs / "voice-games"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(elsewhere), "VOICE_GAMES_MODELS": str(models)}
    options = {"cwd": elsewhere, "env": environment}

    transcript = run(*offline, *SHORTEST_DEMO, "--out", "demo.wav", **options).stdout
    assert "wins!" in transcript
    assert len(transcript.splitlines()) >= 5
    with wave.open(str(elsewhere / "demo.wav")) as recording:
        samples = np.frombuffer(recording.readframes(recording.getnframes()), np.int16)
        assert recording.getnframes() / recording.getframerate() > 15
    assert np.mean(np.abs(samples / 32768) > 0.01) > 0.2, "the recording is mostly silence"

    settings_file = Path(run(*offline, "settings", **options).stdout.splitlines()[0])
    assert settings_file == elsewhere / ".config/voice-games/settings.toml"
    assert "# mode" in settings_file.read_text()
    unit = run(*offline, "service", "install", "--dry-run", **options).stdout
    assert f"ExecStart={programs}/python" in unit and "PYTHONPATH" not in unit


@pytest.fixture
def checkout(tmp_path):
    """The real scripts in a folder of their own, round a `python` that only reports how it was called."""
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "script", root / "script")
    shutil.copy(ROOT / "pyproject.toml", root)
    tools = root / "tools"
    for path, body in {
        root / ".venv/bin/python": 'case "$*" in *pip*) echo "pip $3"; cat; [ "$3" != "$FAIL" ];; '
        '*) printf "[%s]" "$@"; cat;; esac',
        tools / "dpkg-query": "exit 1",
        tools / "apt-get": "echo apt-get; cat; exit 100",
        tools / "sudo": "echo sudo was called; exit 1",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
    return root


def script_run(checkout, **variables):
    environment = {**os.environ, "PATH": f"{checkout / 'tools'}:{os.environ['PATH']}", **variables}
    command = [checkout / "script/run", "--players", "Mia Rose,Sam"]
    return subprocess.run(command, input="roll\n", capture_output=True, text=True, cwd="/", env=environment)


PLAYED = "[-P][-m][voice_games][--players][Mia Rose,Sam]roll\n"


def test_script_run_sets_up_once_plays_without_system_packages_and_leaves_the_pipes_alone(checkout):
    first, second = script_run(checkout), script_run(checkout)
    assert first.stdout == second.stdout == PLAYED
    assert "pip install" in first.stderr
    assert "sudo apt-get install libportaudio2" in first.stderr
    assert "sudo was called" not in first.stderr
    assert "pip" not in second.stderr
    assert "apt-get" not in second.stderr.splitlines()


def test_a_32_bit_system_is_named_as_the_cause_and_nothing_is_installed(checkout):
    (checkout / "tools/getconf").write_text("#!/bin/sh\necho 32\n")
    (checkout / "tools/getconf").chmod(0o755)
    failed = script_run(checkout)
    assert failed.returncode == 1 and "Raspberry Pi OS (64-bit)" in failed.stderr
    assert "network" not in failed.stderr and "pip install" not in failed.stderr


def test_script_run_needs_one_good_install_and_outlasts_a_failed_upgrade(checkout):
    failed = script_run(checkout, FAIL="install")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Check the network" in failed.stderr
    script_run(checkout)
    with (checkout / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    upgraded = script_run(checkout, FAIL="install")
    assert "pip install" in upgraded.stderr
    assert upgraded.stdout == PLAYED
