"""python -m benchmarks.speed [PART ...] [--write]

Run it on a Linux machine that is doing nothing else. The parts that are timed take about ten minutes, and
are the default. It exits with status 1 if a figure is worse than its limit, or a part fails.
"""

import argparse
import sys

from benchmarks.speed import report
from benchmarks.speed.parts import PARTS, STEPS, UNTIMED, new_pool, run_lane


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed", description=__doc__.partition("\n")[2]
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--length", type=float, default=1, help="scales each part's turns, runs and minutes")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    wanted = set(options.parts or set(PARTS) - set(UNTIMED))
    results = {}
    for step in STEPS:
        lanes = [parts for lane in step if (parts := [part for part in lane if part in wanted])]
        with new_pool() as pool:
            jobs = [pool.submit(run_lane, lane, options.length, lane is not lanes[-1]) for lane in lanes]
            for job in jobs:
                results |= job.result()
        if options.write:
            report.write(results)
    rows = report.rows(results)
    print(report.table(rows))
    faults = [f"{row.what}: {row.measured}, and the limit is {row.missed}" for row in rows if row.missed]
    faults += [f"The part {part} failed." for part in wanted - set(results)]
    print(*faults, sep="\n", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
