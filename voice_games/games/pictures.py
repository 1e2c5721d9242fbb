"""A thing that can be on a tile."""

from dataclasses import dataclass

from voice_games.games.levels import MIDDLE


@dataclass(frozen=True)
class Picture:
    name: str
    other_names: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # the headings that it stands under in a pack
    levels: tuple[str, ...] = ()  # whom each clue is for, where they differ

    def clues_for(self, level: str) -> tuple[str, ...]:
        levels = self.levels or (MIDDLE,) * len(self.clues)
        return tuple(clue for clue, its in zip(self.clues, levels, strict=True) if its == level)
