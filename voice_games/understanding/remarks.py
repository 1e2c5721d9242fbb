"""Small talk and feelings: things that get one reply and change nothing. Each is a row of remarks.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# What the host does after its reply.
Then = Literal["ask", "pause", "offer-stop", "offer-team", "offer-game", "offer-story"]


@dataclass(frozen=True)
class Remark:
    triggers: tuple[str, ...]
    replies: tuple[str, ...]
    then: Then = "ask"
    at: tuple[str, ...] = ()  # the kinds of question at which it is listened for, if not all


def read_remarks(path: Path) -> dict[str, Remark]:
    rows = tomllib.loads(path.read_text(encoding="utf-8"))
    return {
        name: Remark(tuple(row["hear"]), tuple(row["say"]), row.get("then", "ask"), tuple(row.get("at", ())))
        for name, row in rows.items()
    }
