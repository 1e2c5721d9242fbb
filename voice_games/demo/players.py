"""Pretend children. They know only the event stream, and remember most of it."""

import random
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from voice_games.games.animal_facts import zoo
from voice_games.games.pictures import Picture
from voice_games.games.questions import NO, YES
from voice_games.resources import PROMPTS

Event = Mapping[str, Any]
_MEMORY = 0.85  # the chance that they recall what they have seen


@cache
def script() -> Mapping[str, Any]:
    return tomllib.loads((PROMPTS / "demo.toml").read_text(encoding="utf-8"))


class Players:
    def __init__(self, seed: int, pictures: Sequence[Picture] = ()) -> None:
        self._chance = random.Random(seed)
        self._riddles = {clue: picture.name for picture in pictures for clue in picture.clues}
        self._seen: dict[str, Any] = {}  # place -> the picture or the bones there
        self._animal = ""  # the one that they are thinking of
        self.meant: str | None = None

    def observe(self, event: Event) -> None:
        match event:
            case {"event": "fact", "kind": "shown" | "lifted"}:
                self._seen[event["place"]] = event.get("picture", event.get("left"))
            case {"event": "fact", "kind": "begun"}:
                self._animal = self._chance.choice(zoo().animals)
            case {"event": "fact", "kind": "chapter"}:
                self._seen.clear()

    def answer(self, ask: Event) -> str:
        if ask["kind"] != "confirm":
            self.meant = self._choose(ask)
            return self.meant
        if self.meant in ask.get("among", [ask.get("answer")]):
            return YES
        # When options are offered one by one, they have no answer in mind yet.
        return NO if ask.get("check") else self._chance.choice((YES, YES, NO))

    def sentence(self, ask: Event, tries: int = 0) -> str:
        wordings: list[str] = script()["answers"].get(ask["kind"], script()["answers"]["other"])
        first = self._chance.randrange(len(wordings)) if ask["kind"] in ("guess", "riddle") else 0
        answer = self.answer(ask)
        if ask["kind"] == "list" and answer in ask["items"]:
            answer = script()["between"].join(ask["items"][ask["items"].index(answer) :])
        text = wordings[(first + tries) % len(wordings)].replace("{}", answer)
        return text[0].upper() + text[1:]

    def _choose(self, ask: Event) -> str:
        choices: list[str] = ask["choices"]
        good: Sequence[str | None] = ()
        if ask["kind"] == "guess":
            good = [self._seen.get(ask["place"])]
        elif ask["kind"] == "riddle":
            good = [self._riddles.get(ask["clue"])]
        elif ask["kind"] == "place":
            good = ask["buried"]
        elif ask["kind"] == "bowl":
            good = [place for place in choices if place not in self._seen]
        elif ask["kind"] == "list":
            good = [thing for thing in ask["items"] if thing in choices][:1]
        elif ask["kind"] == "question":
            good = choices[:1]
        elif ask["kind"] == "trait":
            return zoo().traits[ask["question"]].of(self._animal)
        elif ask["kind"] == "animal":
            return YES if ask["animal"] == self._animal else NO
        elif ask["kind"] == "hide":
            return choices[-1]  # a surprise, since everybody can hear the recording
        known = [choice for choice in choices if choice in good]
        return self._chance.choice(known if known and self._chance.random() < _MEMORY else choices)
