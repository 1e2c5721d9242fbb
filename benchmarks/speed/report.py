"""The figures, as a table and a chart."""

import json
import os
import platform
import re
from dataclasses import dataclass
from functools import partial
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
    stock: str = ""
    missed: str = ""  # the limit that it does not keep to, if any


def rows(results):
    return [row for part, describe in _PARTS.items() if part in results for row in describe(results[part])]


def table(rows):
    lines = [f"| {row.what} | {row.measured} | {row.stock} |" for row in rows]
    return "\n".join(["| | Voice Games | Stock loop |", "|---|---|---|", *lines])


def write(results):
    kept = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
    results = kept | results
    FIGURES.write_text(json.dumps(results, indent=1) + "\n")
    figures = f"{table(rows(results))}\n\nMeasured on {_machine()}."
    marked = re.compile(r"(?<=<!-- figures -->\n).*(?=\n<!-- /figures -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda _: figures, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    if "turns" in results:
        CHART.write_text(_chart(results["turns"]), encoding="utf-8")


def _turns(found):
    yield _ratio(f"Turn gap in quiet, median of {found['turns']}", found["median"], found["stock"], 0.17)
    yield _ratio("Turn gap in quiet, 90th percentile", found["p90"], found["stock"], 0.3)
    memory = found["memory"]
    yield Row("Peak memory", f"{memory:.0f} MB", f"{found['stock_memory']:.0f} MB", "550 MB" * (memory > 550))


def _road(found):
    yield _ratio(f"Turn gap in road noise, median of {found['turns']}", found["median"], found["stock"], 0.3)


def _quarter_core(found):
    stretch = f"{'a whole game of ' * found['finished']}{found['turns']} answers"
    yield _ratio(f"On a quarter core, median gap over {stretch}", found["median"], found["stock"], 0.5)
    stock = f"{found['stock_dropouts']} in {found['stock_turns']} answers"
    yield Row("On a quarter core, dropouts", str(found["dropouts"]), stock, "none" * bool(found["dropouts"]))


def _radio(found):
    yield _nine_in_ten("With the radio on, rolls answered within a second", found["prompt"], found["rolls"])
    moves = f"{found['moves']} in {found['seconds']:.0f} s"
    yield Row("With the radio on and no player, moves made", moves, missed="none" * bool(found["moves"]))
    yield _share("Share of one core, with the radio on", found["share"], 0.2)


def _launch(found):
    yield _ratio("Launch to first sound, warm cache", found["warm"], found["stock"], 0.4)


def _processor(found):
    yield _share("Share of one core, listening in road noise", found["listening"], 0.15)
    yield _share("Share of one core, asleep", found["asleep"], 0.05)


def _echo(place, rooms):
    for name, room in rooms.items():
        where = f"{name} {place}"
        yield _nine_in_ten(f"Talk-overs heard, {where}", room["heard"], room["trials"])
        own = f"{room['own_voice']} in {room['minutes']:.1f} min"
        yield Row(f"Own voice taken, {where}", own, missed="none" * (room["own_voice"] > 0))
        if room.get("stops"):
            seconds = f"{room['stop_slowest']:.2f} s (median {room['stop_median']:.2f} s)"
            what = f'"Stop" to silence, {where}, slowest of {room["stops"]}'
            yield Row(what, seconds, missed="0.4 s" * (room["stop_slowest"] > 0.4))


def _memory(found):
    growth = found["last"] / found["first"] - 1
    measured = f"{found['last']:.0f} MB ({growth:+.1%} on the first)"
    yield Row(f"Peak memory after {found['games']} games", measured, missed="+5%" * (growth > 0.05))


_PARTS = {
    "turns": _turns,
    "road": _road,
    "quarter-core": _quarter_core,
    "radio": _radio,
    "launch": _launch,
    "cpu": _processor,
    "memory": _memory,
    "talk-over": partial(_echo, "room"),
    "self-hearing": partial(_echo, "echo, computed"),
}


def _ratio(what, ours, stock, limit):
    times = "\N{MULTIPLICATION SIGN}"
    measured = f"{ours:.2f} s ({ours / stock:.2f} {times})"
    return Row(what, measured, f"{stock:.2f} s", f"{limit} {times}" * (round(ours / stock, 2) > limit))


def _nine_in_ten(what, good, trials):
    return Row(what, f"{good} of {trials}", missed="9 in 10" * (good < 0.9 * trials or not trials))


def _share(what, share, limit):
    return Row(what, f"{share:.1%}", missed=f"{limit:.0%}" * (share > limit))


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
