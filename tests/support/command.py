"""The real command, typed to."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "voice_games")
DOG = ("play", "dog", "--players", "Mia,Sam", "--seed", "1")
# No sound server and no sound card, whatever this machine has.
NO_AUDIO = {"PULSE_SERVER": "unix:/nonexistent", "ALSA_CONFIG_PATH": os.devnull}


def run(*args, typed="", env=None, prefix=(), **options):
    return subprocess.run(
        [*prefix, *COMMAND, *map(str, args)],
        input=typed.encode() if isinstance(typed, str) else typed,
        capture_output=True,
        cwd=REPOSITORY,
        env={**os.environ, **(env or {})},
        timeout=240,
        **options,
    )


def play(*args, **options):
    """The finished process, with its output as text and its `events`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "events")
        result = run(*args, "--events", path, **options)
        result.events = read_events(path)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    return result


def read_events(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []
