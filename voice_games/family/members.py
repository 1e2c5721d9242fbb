"""What is remembered of one player. Nothing here compares one with another."""

from dataclasses import dataclass, replace

from voice_games.games.levels import MIDDLE

FINDS_KEPT = 12


@dataclass(frozen=True)
class Member:
    name: str
    level: str = MIDDLE
    played: int = 0
    wins: int = 0
    found: tuple[str, ...] = ()  # oldest first
    last_find: str | None = None  # in their latest game

    def after_game(self, won: bool, found: tuple[str, ...]) -> "Member":
        older = (thing for thing in self.found if thing not in found)
        return replace(
            self,
            played=self.played + 1,
            wins=self.wins + won,
            found=(*older, *dict.fromkeys(found))[-FINDS_KEPT:],
            last_find=found[-1] if found else None,
        )
