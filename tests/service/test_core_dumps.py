"""A crash must not write the sound in memory to the disk."""

import subprocess
import sys

import pytest

# Runs a module as `python -m` does, and as it ends asks the kernel whether it could be dumped.
WATCHED = """
import ctypes, os, resource, runpy, sys
def report(*_, end=os._exit):
    print("dumpable", ctypes.CDLL(None).prctl(3), resource.getrlimit(resource.RLIMIT_CORE), file=sys.stderr)
    end(0)
os._exit = sys.exit = report
try:
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
finally:
    report()
"""


@pytest.mark.parametrize(
    "command", ["voice_games.audio.local.pump", "voice_games hear --choices a,b none.wav"]
)
def test_no_process_that_holds_sound_can_be_dumped(command):
    done = subprocess.run([sys.executable, "-c", WATCHED, *command.split()], input=b"", capture_output=True)
    assert done.stderr.splitlines()[-1] == b"dumpable 0 (0, 0)"
