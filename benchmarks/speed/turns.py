"""The gap between a player's last sound and the reply, for the program and for the stock loop."""

import contextlib
import math
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.speed import meters, throttle
from benchmarks.speed.player import DOG, SHORT_DOG, Players, outcome
from tests.support.app import REPOSITORY, App
from tests.support.room import Room, wait_until
from tests.support.voices import HOST_VOICE, RECOGNISER_FOLDER, road_noise, speak
from voice_games.audio.samples import rms

THINKING_S = 0.3
STOCK_TURNS = 6
LONGEST_GAME_S = 300
ROAD_SNR_DB = 10
QUIET_ROOM = 0.002  # -54 dB: a real microphone is never digitally silent


def in_quiet(turns):
    return _beside_the_stock_loop(Room, DOG, turns)


def in_road_noise(turns):
    noise = road_noise(30, rms(speak("roll")) / 10 ** (ROAD_SNR_DB / 20))
    return _beside_the_stock_loop(partial(Room, background=noise), DOG, turns)


def on_a_quarter_core(turns):
    return _beside_the_stock_loop(Room, SHORT_DOG, turns, limit=throttle.quarter_core)


def _beside_the_stock_loop(new_room, game, turns, limit=throttle.no_limit):
    """A first game, with an empty cache, for so many turns at most. The stock loop hears the same words."""
    gaps, said = [], []
    speak("ready")  # loads the players' own voice before anything is timed
    with new_room() as room, limit() as (prefix, hold), App(room, *game, prefix=prefix) as app:
        hold(app.process.pid)
        players = Players(app)
        while (
            len(gaps) < turns
            and room.now() < LONGEST_GAME_S
            and (event := app.wait_for("ask", "end", limit_s=90))["event"] == "ask"
        ):
            said.append(players.answer(event))
            gaps.append(timed_turn(room, app, said[-1])[1])
        found = {
            "turns": len(gaps),
            "finished": event["event"] == "end",
            "median": statistics.median(gaps),
            "p90": meters.percentile(gaps, 0.9),
            "unanswered": gaps.count(math.inf),
            "dropouts": meters.dropouts(room.tape()[0]),
            "memory": meters.peak_megabytes(app.process.pid),
            "share": meters.processor_seconds(app.process.pid) / room.now(),
            "gaps": [[each.text, each.voice, round(gap, 2)] for each, gap in zip(said, gaps, strict=True)],
        }
    return found | _stock_gaps(new_room, said, limit)


def timed_turn(room, app, utterance):
    """What the host made of it, and the gap before the reply. With no reply, the gap is infinite."""
    samples = utterance.samples
    time.sleep(THINKING_S)
    since = room.now()
    room.say(samples)
    if not (heard := outcome(app, limit_s=6)):
        return None, math.inf
    with contextlib.suppress(TimeoutError):
        wait_until(lambda: meters.gap(room, since) < math.inf, limit_s=5)
    time.sleep(0.3)  # a reply may begin before the last of the answer is on the tape
    return heard, meters.gap(room, since)


def _stock_gaps(new_room, said, limit):
    """An utterance that it never answers is left out, which flatters it."""
    gaps, count = [], min(STOCK_TURNS, len(said))
    with new_room() as room, _stock_loop(room, {each.answer for each in said}, limit) as (process, _):
        for index in range(count):
            since = room.now()
            room.say(said[index * len(said) // count].samples)
            with contextlib.suppress(TimeoutError):
                room.wait_for_sound(since, limit_s=5)
                room.wait_for_quiet(0.4)
                gaps.append(meters.gap(room, since))
        return {
            "stock_turns": len(gaps),
            "stock": statistics.median(gaps),
            "stock_dropouts": meters.dropouts(room.tape()[0]),
            "stock_memory": meters.peak_megabytes(process.pid),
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
            meters.wait_for_rendering(app.process.pid)
            listening = share(0.02)
            app.skip_to_now()
            room.say(speak("stop"))
            app.wait_for("heard", answer="stop")
            time.sleep(2)
            meters.wait_for_rendering(app.process.pid)
            return {"seconds": seconds, "listening": listening, "asleep": share(2 * QUIET_ROOM)}


@contextlib.contextmanager
def _stock_loop(room, words, limit=throttle.no_limit):
    command = [sys.executable, "-m", "benchmarks.stock_loop", RECOGNISER_FOLDER, HOST_VOICE, *words]
    env = {**room.env, "ORT_DISABLE_TELEMETRY": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    began = time.monotonic()
    with (
        limit() as (prefix, hold),
        subprocess.Popen([*prefix, *command], cwd=REPOSITORY, env=env, **pipes) as process,
    ):
        try:
            if process.stdout.readline() != b"listening\n":
                raise RuntimeError("the stock loop did not start")
            hold(process.pid)
            yield process, time.monotonic() - began
        finally:
            process.kill()
