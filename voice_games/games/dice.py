"""Chance. Each draw depends only on the seed and its number, so two integers hold all the dice to come."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")

WHITE = "white"
COLOURS = ("blue", "green", "yellow", "red", "orange", WHITE)


@dataclass
class Dice:
    seed: int
    drawn: int = 0
    stream: str = "game"  # other streams leave the game's own draws as they are

    def below(self, limit: int) -> int:
        # A hash, because `random` does not promise the same draws in later Pythons and saves need that.
        digest = blake2b(f"{self.stream}/{self.seed}/{self.drawn}".encode(), digest_size=16).digest()
        self.drawn += 1
        return int.from_bytes(digest) % limit

    def roll(self) -> str:
        return self.pick(COLOURS)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        left = list(items)
        return tuple(left.pop(self.below(len(left))) for _ in range(len(left)))
