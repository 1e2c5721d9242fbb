"""What the host remembers of a family, and how that shapes its voice."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from voice_games.host.play.seats import Seats
from voice_games.language.lines import Manner
from voice_games.settings import Settings

_VOLUME_STEP, _LOWEST_VOLUME = 1.3, 0.1
_SPEED_STEP, _SPEEDS = 1.12, (0.6, 1.5)
_FADE_PER_MOVE, _FADED = 0.985, 0.5


@dataclass(frozen=True)
class Habits:
    family: Seats = ()
    last_seed: int | None = None  # tells the latest game from older unfinished ones
    # Steps from the mode's own level, so that bedtime stays softer than the day.
    louder: int = 0
    faster: int = 0

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Habits":
        try:
            return msgspec.convert(data, cls)
        except msgspec.ValidationError:
            return cls()

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data

    def manner(self, settings: Settings, moves: int = 0) -> Manner:
        volume = max(settings.volume * _VOLUME_STEP**self.louder, min(settings.volume, _LOWEST_VOLUME))
        fade = max(_FADE_PER_MOVE**moves, _FADED) if settings.fade else 1
        speed = settings.speed * _SPEED_STEP**self.faster
        speed = min(max(speed, min(settings.speed, _SPEEDS[0])), max(settings.speed, _SPEEDS[1]))
        return Manner(
            speed=round(speed, 3),
            volume=min(volume, settings.volume_limit) * fade,
            calm=settings.calm,
            even=settings.even_speech,
            lead_in=settings.lead_in,
        )
