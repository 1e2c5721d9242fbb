"""Lines that were typed to release 9208fe4 still give its games. Their file is never rewritten."""

import json
from pathlib import Path

import pytest

from voice_games.api import Session

SCRIPTS = [
    json.loads(line) for line in Path(__file__).with_name("released-scripts.jsonl").read_text().splitlines()
]
KINDS = {"rolled", "collected", "buried", "moved", "hopped", "nested", "planted", "gave", "jumped", "bumped",
         "lifted", "crowned"}  # fmt: skip


def gist(event):
    if event["event"] == "end":
        return "end " + ",".join(event["winners"])
    if event["event"] != "fact" or event["kind"] not in KINDS:
        return None
    colour = ("colour",) if event["kind"] == "rolled" else ()
    fields = ("kind", "player", *colour, "place", "picture", "space", "bird", "count")
    return " ".join(str(event[name]) for name in fields if name in event)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: str(script["session"]["seed"]))
def test_the_same_lines_give_the_same_game(script):
    session = Session(**script["session"])
    for line in script["lines"]:
        session.answer(line)
    assert list(filter(None, map(gist, session.events))) == script["game"]
