"""What the host says, and how."""

from dataclasses import dataclass

HOST, BUDDY = "host", "buddy"


@dataclass(frozen=True)
class Line:
    """Either words or a named sound."""

    text: str = ""  # as it is shown and logged
    sentences: tuple[str, ...] = ()  # as it is spoken: names respelled, one entry for each cached piece
    sound: str = ""
    voice: str = HOST  # who says the words


@dataclass(frozen=True)
class Manner:
    speed: float = 1.0
    volume: float = 0.65  # no sample may pass this share of full scale
    calm: bool = False  # gentle sounds, with no sudden peak
    even: bool = False  # little difference between loud and soft syllables
    lead_in: float = 0.0
