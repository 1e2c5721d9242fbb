"""How well an utterance could be heard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conditions:
    voice: float = 1.0  # Silero's probability that somebody spoke
    noisy: bool = False  # the background can hide the soft parts of a word
    narrow: bool = False  # it came through a telephone band
    near: bool = True  # it stood out from all else in the room
    surely_near: bool = True  # it stood out from a room that had been measured before it
    smeared: bool = False  # the recogniser's best guess was silence, as happens with a room's echoes
    masked: bool = False  # the room's loud moments are enough to make the recogniser miss words
    brief: bool = True  # it was no longer than an attempt at answering
    blip: bool = False  # it was shorter than a word that a room has smeared can be

    @property
    def is_attempt(self) -> bool:
        """Whether, words apart, it sounded like a player trying to answer."""
        return self.surely_near and self.brief

    @property
    def poor(self) -> bool:
        return self.noisy or self.narrow or self.smeared or self.masked
