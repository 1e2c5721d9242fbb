"""The figures against their targets, as a table and a chart."""

import json
import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from tests.support.app import REPOSITORY

PAGE = REPOSITORY / "docs" / "performance.md"
CHART = REPOSITORY / "docs" / "turn-gap.svg"
# Kept, so that one part can be measured again without the rest.
FIGURES = Path(__file__).with_name("figures.json")


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    stock: str
    target: str
    met: bool


def rows(results):
    found = []
    if turns := results.get("turns"):
        answers = f"{turns['turns']} answers"
        found.append(_ratio(f"Turn gap, median of {answers}", turns["median"], turns["stock"], 0.2))
        found.append(_ratio("Turn gap, 90th percentile", turns["p90"], turns["stock"], 0.3))
    if one := results.get("one-core"):
        found.append(_ratio(f"On one core, median of {one['turns']}", one["median"], one["stock"], 0.3))
        found.append(Row("On one core, dropouts", str(one["dropouts"]), "", "none", not one["dropouts"]))
    if launch := results.get("launch"):
        found.append(_ratio("Launch to first word, warm cache", launch["warm"], launch["stock"], 0.4))
    for name, room in results.get("talk-over", {}).items():
        measured = f"{room['stop_slowest']:.2f} s (median {room['stop_median']:.2f} s)"
        what = f'"Stop" to silence, {name} echo, slowest of {room["stops"]}'
        found.append(Row(what, measured, "", "0.4 s", room["stop_slowest"] <= 0.4))
    for part, place in (("talk-over", "room"), ("self-hearing", "simulated")):
        for name, room in results.get(part, {}).items():
            heard, trials, own = room["heard"], room["trials"], room["own_voice"]
            where = f"{name} echo, {place}"
            found.append(
                Row(
                    f"Talk-overs heard, {where}", f"{heard} of {trials}", "", "9 in 10", heard >= 0.9 * trials
                )
            )
            found.append(
                Row(f"Own voice taken, {where}", f"{own} in {room['minutes']:.0f} min", "", "none", not own)
            )
    if cpu := results.get("cpu"):
        for state, limit in (("listening", 0.15), ("asleep", 0.05)):
            found.append(
                Row(
                    f"Share of one core, {state}",
                    f"{cpu[state]:.1%}",
                    "",
                    f"{limit:.0%}",
                    cpu[state] <= limit,
                )
            )
    if turns:
        found.append(_ratio("Peak memory", turns["memory"], turns["stock_memory"], 1.25, "{:.0f} MB"))
    if memory := results.get("memory"):
        growth = memory["last"] / memory["first"] - 1
        measured = f"{memory['last']:.0f} MB ({growth:+.1%} on the first)"
        found.append(Row(f"Peak memory after {memory['games']} games", measured, "", "+5%", growth <= 0.05))
    return found


def table(rows):
    lines = ["| | Measured | Stock loop | Target | Met |", "|---|---|---|---|---|"]
    lines += [
        f"| {r.what} | {r.measured} | {r.stock} | {r.target} | {'yes' if r.met else '**no**'} |" for r in rows
    ]
    return "\n".join(lines)


def write(results):
    results = (json.loads(FIGURES.read_text()) if FIGURES.exists() else {}) | results
    FIGURES.write_text(json.dumps(results, indent=1) + "\n")
    figures = f"{table(rows(results))}\n\nMeasured on {_machine()}."
    marked = re.compile(r"(?<=<!-- figures -->\n).*(?=\n<!-- /figures -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda _: figures, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    if "turns" in results:
        CHART.write_text(_chart(results["turns"]), encoding="utf-8")


def _ratio(what, ours, stock, limit, unit="{:.2f} s"):
    times = "\N{MULTIPLICATION SIGN}"
    measured = f"{unit.format(ours)} ({ours / stock:.2f} {times})"
    return Row(what, measured, unit.format(stock), f"{limit:.2f} {times}", ours <= limit * stock)


def _machine():
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = name[1] if name else platform.machine()
    return f"{len(os.sched_getaffinity(0))} cores of {processor}, Linux, Python {platform.python_version()}"


def _chart(turns):
    stages = turns["stages"]
    bars = [
        ("Stock loop", turns["stock"], "#999999"),
        ("Voice Games", turns["median"], "#1f5fa8"),
        ("\N{EM SPACE}being sure that the word has ended", stages["waiting"], "#7fb0e0"),
        ("\N{EM SPACE}finishing the decoding, and judging", stages["decoding"], "#7fb0e0"),
        ("\N{EM SPACE}the sound device, in and out", stages["device"], "#7fb0e0"),
        (
            "\N{EM SPACE}the rest: the host, starting the reply",
            max(0, turns["median"] - sum(stages.values())),
            "#7fb0e0",
        ),
    ]
    scale, left, begun = 440 / turns["stock"], 260, 0.0
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="780" height="220"',
        ' font-family="sans-serif" font-size="13">',
        '<rect width="780" height="220" fill="white"/>',
        '<text x="10" y="22" font-weight="bold">From answer to reply, in medians</text>',
    ]
    for row, (label, seconds, colour) in enumerate(bars):
        x, y, width = left + begun * scale, 40 + 29 * row, seconds * scale
        parts += [
            f'<text x="10" y="{y + 15}">{label}</text>',
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="20" fill="{colour}"/>',
            f'<text x="{x + width + 6:.1f}" y="{y + 15}">{1000 * seconds:.0f} ms</text>',
        ]
        begun += seconds if row >= 2 else 0
    return "\n".join([*parts, "</svg>\n"])
