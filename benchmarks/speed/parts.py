"""What is measured, how much of it, and in what order."""

import json
import math
import multiprocessing
import os
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor

from benchmarks.speed import echo, marathon, radio, stages, turns

# The lanes of a step run side by side. The first then keeps to one core, and `throttle` takes another.
STEPS = (
    (("turns", "launch", "road"),),
    (("radio", "cpu"), ("quarter-core",)),
    (("talk-over",),),
    (("self-hearing",), ("memory",)),
)
PARTS = [part for step in STEPS for lane in step for part in lane]
LIVE_ROOMS = ("reverberant", "cheap")
UNTIMED = ("self-hearing", "memory")


def measure(part, length):
    def scaled(count):
        return math.ceil(count * length)

    match part:
        case "turns":
            found = turns.in_quiet(scaled(12))
            return found | {"stages": stages.stages([(text, voice) for text, voice, _ in found["gaps"]])}
        case "road":
            return turns.in_road_noise(scaled(9))
        case "launch":
            return turns.launch(runs=scaled(3))
        case "quarter-core":
            return turns.on_a_quarter_core(scaled(40))
        case "radio":
            return radio.with_the_radio_on(rolls=scaled(10), seconds=scaled(60))
        case "cpu":
            return turns.processor(seconds=scaled(8))
        case "talk-over":
            return _in_both_rooms(echo.in_the_room, 1.25 * length)
        case "self-hearing":
            return {name: echo.in_arithmetic(name, 10 * length) for name in echo.ROOMS}
    return marathon.games_in_a_row(scaled(10))


def run_lane(parts, length, one_core):
    """One part's failure does not lose the others' figures."""
    if one_core:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    results = {}
    for part in parts:
        began = time.monotonic()
        try:
            results[part] = measure(part, length)
        except Exception:
            traceback.print_exc()
        print(f"{part} ({time.monotonic() - began:.0f} s): {json.dumps(results.get(part))}", file=sys.stderr)
    return results


def _in_both_rooms(work, minutes):
    with new_pool() as pool:
        running = {name: pool.submit(work, name, minutes) for name in LIVE_ROOMS}
        return {name: job.result() for name, job in running.items()}


def new_pool():
    return ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn"))
