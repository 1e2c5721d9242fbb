"""The real command, run in a room and followed through its event stream."""

import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.voices import MODELS

REPOSITORY = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "voice_games")


class App:
    """`with App(room, "play", "dog") as app:` starts `python -m voice_games play dog --events FILE`.

    Its home is new unless one is given. `prefix` goes before the command, as `taskset` would.
    """

    def __init__(self, room, *args, home=None, env=None, prefix=(), command=COMMAND):
        self._room, self._args, self._home, self._env, self._prefix = room, args, home, env or {}, prefix
        self._command = command
        self._events = []
        self._next = 0

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        self.home = Path(self._home or folder / "home")
        self._output = folder / "output"
        events = folder / "events.jsonl"
        events.touch()
        self._stream = events.open("rb")
        self._unfinished = b""
        places = {"VOICE_GAMES_HOME": str(self.home), "VOICE_GAMES_MODELS": str(MODELS)}
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(
                [*self._prefix, *self._command, *self._args, "--events", str(events)],
                cwd=REPOSITORY,
                env={**self._room.env, **places, **self._env},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        return self

    def __exit__(self, *_):
        self.stop()
        self.process.stdin.close()
        self._read()
        self._stream.close()
        self._folder.cleanup()

    @property
    def events(self):
        """Every event so far."""
        if not self._stream.closed:
            self._read()
        return self._events

    @property
    def output(self):
        """What it has printed, errors included."""
        return self._output.read_text(errors="replace")

    def wait_for(self, *names, limit_s=60, **fields):
        """The next event with one of these names and all these fields. Those before it are passed over."""
        deadline = time.monotonic() + limit_s
        while True:
            running = self.process.poll() is None
            for event in self.events[self._next :]:
                self._next += 1
                if event["event"] in names and fields.items() <= event.items():
                    return event
            if not running or time.monotonic() > deadline:
                raise TimeoutError(
                    f"no {names} {fields} (exit status {self.process.poll()}); "
                    f"the last events were {self._events[-6:]}\n{self.output[-2000:]}"
                )
            time.sleep(0.01)

    def skip_to_now(self):
        """Make `wait_for` pass over everything that has happened so far."""
        self._next = len(self.events)

    def stop(self, how=signal.SIGTERM):
        """End it, and give its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def _read(self):
        *lines, self._unfinished = (self._unfinished + self._stream.read()).split(b"\n")
        self._events += map(json.loads, lines)
