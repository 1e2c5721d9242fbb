"""A thing that can be on a tile."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    name: str
    other_names: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()
