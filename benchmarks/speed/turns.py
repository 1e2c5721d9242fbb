"""The gap between a player's last sound and the reply, for the program and for the stock loop."""

import contextlib
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import meters
from benchmarks.speed.player import DOG, Players, outcome
from tests.support.app import REPOSITORY, App
from tests.support.room import Room
from tests.support.voices import HOST_VOICE, RECOGNISER_FOLDER, road_noise, speak

THINKING_S = 0.3
QUIET_ROOM = 0.002  # -54 dB: a real microphone is never digitally silent


def turn_gaps(turns, stock_turns, one_core=False):
    """A first game, with an empty cache. Then the stock loop hears the same utterances."""
    prefix = ("taskset", "-c", str(max(os.sched_getaffinity(0)))) if one_core else ()
    gaps, said = [], []
    speak("ready")  # loads the players' own voice before anything is timed
    with Room() as room, App(room, *DOG, prefix=prefix) as app:
        players = Players(app)
        for _ in range(turns):
            said.append(players.answer(app.wait_for("ask")))
            time.sleep(THINKING_S)
            since = room.now()
            room.say(said[-1].samples)
            replied = outcome(app)
            time.sleep(0.8)
            gaps.append(meters.gap(room, since) if replied else math.inf)
        memory = meters.peak_megabytes(app.process.pid)
        dropouts = meters.dropouts(room.tape()[0])
    sample = [said[index * turns // stock_turns] for index in range(stock_turns)]
    stock_gaps = []
    with Room() as room, _stock_loop(room, {each.answer for each in said}, prefix) as (process, _):
        for utterance in sample:
            since = room.now()
            room.say(utterance.samples)
            with contextlib.suppress(TimeoutError):
                room.wait_for_sound(since, limit_s=4)
                room.wait_for_quiet(0.5)
                stock_gaps.append(meters.gap(room, since))
        stock_memory = meters.peak_megabytes(process.pid)
    return {
        "turns": turns,
        "median": statistics.median(gaps),
        "p90": meters.percentile(gaps, 0.9),
        "unanswered": gaps.count(math.inf),
        "dropouts": dropouts,
        "memory": memory,
        "stock_turns": len(stock_gaps),
        "stock": statistics.median(stock_gaps),
        "stock_memory": stock_memory,
        "gaps": [[each.text, each.voice, round(gap, 2)] for each, gap in zip(said, gaps, strict=True)],
    }


def launch(runs):
    """From starting the process to its first sound on the tape, and to the stock loop's being ready."""
    ours, stock = [], []
    with Room() as room, tempfile.TemporaryDirectory() as home:
        for _ in range(runs + 1):
            since = room.now()
            with App(room, *DOG, home=home):
                ours.append(room.wait_for_sound(since) - since)
            with _stock_loop(room, {"roll"}) as (_, seconds):
                stock.append(seconds)
    # The first run fills the speech cache, and the system's.
    return {
        "runs": runs,
        "cold": ours[0],
        "warm": statistics.median(ours[1:]),
        "stock": statistics.median(stock[1:]),
    }


def processor(seconds):
    """The share of one core, waiting for an answer in road noise, and asleep in a quiet room."""
    with Room(echo=True) as room, tempfile.TemporaryDirectory() as home:
        Path(home, "settings.toml").write_text(f"patience = {seconds + 30}\n")
        with App(room, *DOG, home=home) as app:

            def share(level):
                noise = road_noise(seconds, level)
                return meters.share_of_a_core(app.process.pid, lambda: room.say(noise))

            app.wait_for("ask")
            listening = share(0.02)
            app.skip_to_now()
            room.say(speak("stop"))
            app.wait_for("heard", answer="stop")
            time.sleep(2)
            return {"seconds": seconds, "listening": listening, "asleep": share(2 * QUIET_ROOM)}


@contextlib.contextmanager
def _stock_loop(room, words, prefix=()):
    command = [*prefix, sys.executable, "-m", "benchmarks.stock_loop", RECOGNISER_FOLDER, HOST_VOICE, *words]
    env = {**room.env, "ORT_DISABLE_TELEMETRY": "1"}
    began = time.monotonic()
    with subprocess.Popen(
        command, cwd=REPOSITORY, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            if process.stdout.readline() != b"listening\n":
                raise RuntimeError("the stock loop did not start")
            yield process, time.monotonic() - began
        finally:
            process.kill()
