"""python -m benchmarks.speed [PART ...] [--write]

Exits with status 1 if a target is missed. Run it on a Linux machine that is doing nothing else.
"""

import argparse
import json
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from benchmarks.speed import echo, marathon, report, stages, turns

PARTS = ("turns", "one-core", "launch", "cpu", "talk-over", "self-hearing", "memory")
UNTIMED = ("self-hearing", "memory")  # these can share the machine


def measure(part, options):
    match part:
        case "turns":
            found = turns.turn_gaps(options.turns, stock_turns=10)
            return found | {"stages": stages.stages([(text, voice) for text, voice, _ in found["gaps"]])}
        case "one-core":
            return turns.turn_gaps(options.turns * 2 // 3, stock_turns=6, one_core=True)
        case "launch":
            return turns.launch(runs=5)
        case "cpu":
            return turns.processor(seconds=12)
        case "talk-over":
            return _in_both_rooms(echo.in_the_room, options.room_minutes)
        case "self-hearing":
            return _in_both_rooms(echo.in_arithmetic, options.minutes)
    return marathon.games_in_a_row(options.games)


def _measure_and_tell(part, options):
    began = time.monotonic()
    found = measure(part, options)
    print(f"{part} ({time.monotonic() - began:.0f} s): {json.dumps(found)}", file=sys.stderr)
    return found


def _in_both_rooms(work, minutes):
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        running = {name: pool.submit(work, name, minutes) for name in echo.ROOMS}
        return {name: job.result() for name, job in running.items()}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed", description=__doc__.partition("\n")[2]
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--turns", type=int, default=18, help="answers timed in the first game")
    parser.add_argument("--room-minutes", type=float, default=2, help="of talk-over in each virtual room")
    parser.add_argument("--minutes", type=float, default=30, help="of self-hearing in each simulated room")
    parser.add_argument("--games", type=int, default=10, help="played in a row for the memory part")
    parser.add_argument(
        "--write", action="store_true", help="put the figures and chart in docs/performance.md"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    parts = options.parts or PARTS
    results = {part: _measure_and_tell(part, options) for part in parts if part not in UNTIMED}
    with ThreadPoolExecutor() as pool:
        running = {part: pool.submit(_measure_and_tell, part, options) for part in parts if part in UNTIMED}
        results |= {part: job.result() for part, job in running.items()}
    rows = report.rows(results)
    print(report.table(rows))
    if options.write:
        report.write(results)
    return int(not all(row.met for row in rows))


if __name__ == "__main__":
    sys.exit(main())
