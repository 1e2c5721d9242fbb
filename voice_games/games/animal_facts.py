"""What is true of the animals, from prompts/animals.toml, and how a question about each truth is put."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod, sqrt
from typing import Any

from voice_games.games.pictures import Picture
from voice_games.games.questions import NO, YES, Phrasing
from voice_games.resources import PROMPTS

SOMETIMES = "sometimes"
REPLIES = (YES, NO, SOMETIMES)
UNANSWERABLE = "hard question"


@dataclass(frozen=True)
class Trait:
    question: str
    hear: str
    says: Sequence[str]  # what follows "it", for each of `REPLIES`
    yes: frozenset[str]
    sometimes: frozenset[str] = frozenset()
    arguable: frozenset[str] = frozenset()  # children disagree about these
    rare: bool = True  # it is answered, but never asked, offered or given as a clue
    animal: str | None = None  # the one that it names, if it is a guess

    def of(self, animal: str) -> str:
        return SOMETIMES if animal in self.sometimes else YES if animal in self.yes else NO

    def told(self, reply: str) -> str:
        return self.says[REPLIES.index(reply)]


class Zoo:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._data, rows = data, data["animals"]
        self.animals: tuple[str, ...] = tuple(rows)
        self.best_known = tuple(animal for animal in rows if animal in self._listed(data["best_known"]))
        self.pictures = tuple(
            Picture(name, tuple(row.get("names", ())), (row["clue"],)) for name, row in rows.items()
        )
        self.near: Mapping[str, Sequence[str]] = {name: row.get("near", ()) for name, row in rows.items()}
        self.guesses = {name: self._guess(name) for name in (*rows, *map(_spaced, data["others"].split()))}
        own = [self._trait(question, row) for question, row in data["traits"].items()]
        own += self._comparisons()
        self.traits = {trait.question: trait for trait in (*own, *self.guesses.values())}
        self.plain_traits = tuple(trait for trait in own if not trait.rare)
        self.open: Mapping[str, Sequence[str]] = {text: row["traits"] for text, row in data["open"].items()}
        self.phrasings = {kind: self._phrasing(kind, own) for kind in data["requests"]}

    def _listed(self, text: str) -> frozenset[str]:
        groups = {**self._data["groups"], "ALL": " ".join(name.replace(" ", "-") for name in self.animals)}
        found: frozenset[str] = frozenset()
        for word in text.split():
            name = word.removeprefix("-")
            named = self._listed(groups[name]) if name.isupper() else {_spaced(name)}
            found = found | named if name == word else found - named
        return found

    def _says(self, question: str) -> list[str]:
        stem = max((each for each in self._data["stems"] if question.startswith(each)), key=len)
        return [text.format(question.removeprefix(stem).strip()) for text in self._data["stems"][stem]]

    def _trait(self, question: str, row: Mapping[str, Any]) -> Trait:
        yes, sometimes, arguable = (self._listed(row.get(key, "")) for key in (YES, SOMETIMES, "arguable"))
        says = row.get("says") or self._says(question)
        return Trait(question, row["hear"], says, yes, sometimes, arguable, row.get("rare", False))

    def _names(self, animal: str) -> str:
        names = (animal, *self._data["animals"].get(animal, {}).get("names", ()))
        return "|".join(names)

    def _guess(self, animal: str) -> Trait:
        question = self._data["guess"]["ask"].format(self._one(animal))
        hear = self._data["guess"]["hear"].format(self._names(animal))
        return Trait(question, hear, self._says(question), frozenset({animal}), animal=animal)

    def _one(self, animal: str) -> str:
        articles = self._data["guess"]["articles"]
        return f"{articles.get(animal, articles['*'])} {animal}"

    def _comparisons(self) -> Iterator[Trait]:
        sizes = {animal: row["size"] for animal, row in self._data["animals"].items()}
        things = {name: (row["size"], row["hear"]) for name, row in self._data["things"].items()}
        things |= {self._one(animal): (sqrt(prod(sizes[animal])), self._names(animal)) for animal in sizes}
        for thing, (usual, hear) in things.items():
            # No dog is bigger than a dog, though some are bigger than most.
            ranges = {name: (usual, usual) if self._one(name) == thing else sizes[name] for name in sizes}
            for frame, row in self._data["comparisons"].items():
                least, most = (usual * times for times in row["times"])
                yes = frozenset(name for name, (low, high) in ranges.items() if least < low and high < most)
                some = frozenset(name for name, (low, high) in ranges.items() if least < high and low < most)
                question = frame.format(thing)
                rare = question not in self._data["asked_comparisons"]
                yield Trait(
                    question, row["hear"].format(hear), self._says(question), yes, some - yes, rare=rare
                )

    def _phrasing(self, kind: str, traits: Sequence[Trait]) -> Phrasing:
        data = self._data
        patterns, words = data["requests"][kind], data["words"][kind]
        if kind != "question":
            return Phrasing(patterns, words=words)
        # The first pattern wins a tie, so "big cat" is a trait before it is a guess.
        patterns = {question: row["hear"] for question, row in data["open"].items()} | patterns
        patterns = {trait.question: trait.hear for trait in traits} | patterns
        patterns |= {name: guess.hear for name, guess in self.guesses.items()}
        heard = [*data["traits"], *data["open"], *(self.guesses[name].question for name in self.animals)]
        for start, others in data["recogniser"]["rewordings"].items():
            heard += [each.replace(start, other) for each in heard if start in each for other in others]
        heard += data["recogniser"]["sentences"]
        return Phrasing(patterns, data["classes"], words, heard, UNANSWERABLE, data["recogniser"]["commands"])


def _spaced(name: str) -> str:
    return name.replace("-", " ")


@cache
def zoo() -> Zoo:
    """Read at the first use, so that the other games start no later for it."""
    return Zoo(tomllib.loads((PROMPTS / "animals.toml").read_text(encoding="utf-8")))
