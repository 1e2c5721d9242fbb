"""The first names in prompts/names.txt. Those on one line sound alike, and are one name."""

from collections.abc import Callable, Iterable
from pathlib import Path


class FirstNames:
    def __init__(self, path: Path, fold: Callable[[str], str]) -> None:
        """`fold` takes the case and the accents out of a name."""
        lines = path.read_text(encoding="utf-8").splitlines()
        self.groups = tuple(
            tuple(line.split()) for line in lines if line.strip() and not line.startswith("#")
        )
        self._fold = fold
        self._group = {name.casefold(): group for group in self.groups for name in group}

    def __contains__(self, word: str) -> bool:
        return word in self._group

    def alike(self, name: str) -> tuple[str, ...]:
        """Every spelling of a name, the usual one first."""
        return self._group.get(self._fold(name), (name,))

    def without(self, ruled_out: Iterable[str]) -> list[tuple[str, ...]]:
        gone = {self.alike(name) for name in ruled_out}
        return [group for group in self.groups if group not in gone]
