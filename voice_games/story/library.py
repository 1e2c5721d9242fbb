"""Reads the stories. Each is one file: a graph of passages, which docs/adding-a-game.md describes."""

import re
from collections.abc import Iterator
from functools import cache

import msgspec

from voice_games.resources import PROMPTS
from voice_games.wording.books import USUAL, Book, Entry, load_book

_FOLDER = PROMPTS / "stories"


class Passage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    say: str = ""
    ask: str = ""  # the answer is one of `cases`, and is kept as a flag with this passage's name
    on: str = ""  # for a passage that asks nothing, the flag that picks its case
    cases: dict[str, str] = {}
    go: str | dict[str, str] = ""  # the next passage, or one for each case


class Story(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    passages: dict[str, Passage]
    friends: tuple[str, ...] = ()  # those who can be visited on a journey
    words: dict[str, tuple[str, ...]] = {}  # other names for a choice
    meanings: dict[str, str] = {}

    def options(self, flag: str) -> tuple[str, ...]:
        """What a flag can be. It may have been chosen on another night."""
        stories = (self, *map(story, nights()))
        asked = (each.passages[flag] for each in stories if flag in each.passages)
        return next(tuple(passage.cases) for passage in asked if passage.ask)


def journeys() -> tuple[str, ...]:
    return tuple(load_book("journey").groups["stories"])


@cache
def nights() -> tuple[str, ...]:
    return tuple(sorted(f"nights/{path.stem}" for path in _FOLDER.glob("nights/*.toml")))


@cache
def story(name: str) -> Story:
    return msgspec.toml.decode((_FOLDER / f"{name}.toml").read_bytes(), type=Story)


def paragraphs(name: str, passage: str, case: str = "") -> dict[str, str]:
    """Those of a passage's `say`, or of one of its cases, by their keys in `book`."""
    told = story(name).passages[passage]
    parts = re.split(r"\n\s*\n", told.cases.get(case, "") if case else told.say)
    texts = (" ".join(part.split()) for part in parts if part.strip())
    return {f"told-{name}-{passage}-{case}-{at}": text for at, text in enumerate(texts)}


@cache
def book() -> Book:
    """The words of every story."""
    options = load_book("story").grammar["options"]
    say: dict[str, Entry] = {key: {USUAL: (text,)} for key, text in _lines()}
    ask: dict[str, Entry] = {
        f"story-{name}-{key}": {USUAL: (f"{passage.ask} {options}",), "offered": (passage.ask,)}
        for name in (*journeys(), *nights())
        for key, passage in story(name).passages.items()
        if passage.ask
    }
    return Book(say, ask)


def _lines() -> Iterator[tuple[str, str]]:
    for name in (*journeys(), *nights()):
        yield f"about-{name}", story(name).about
        for key, passage in story(name).passages.items():
            for case in ("", *passage.cases):
                yield from paragraphs(name, key, case).items()
