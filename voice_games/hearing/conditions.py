"""How well an utterance could be heard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conditions:
    voice: float = 1.0  # how sure Silero was that somebody spoke
    noisy: bool = False  # the background can hide the soft parts of a word
    narrow: bool = False  # a telephone band
    near: bool = True  # it stood out from all else in the room
    plainly_a_player: bool = True  # and the room had been heard before it, so that this is known
    smeared: bool = False  # by a room's echoes, say, so that the recogniser doubts that it was speech
    clouded: bool = False  # by music, talk or noise
    brief: bool = True  # no longer than a try at answering

    @property
    def a_try(self) -> bool:
        """Whether, words apart, it sounded like a player's try at answering."""
        return self.plainly_a_player and self.brief

    @property
    def poor(self) -> bool:
        return self.noisy or self.narrow or self.smeared or self.clouded
