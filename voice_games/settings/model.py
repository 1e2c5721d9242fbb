"""What a grown-up can choose. A mode is only a set of defaults for these.

A new setting is a field here and an entry in template.toml. The field's type says how it is read and checked.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

NO_LIMIT = math.inf
USUAL_JOURNEY, LONGEST_JOURNEY = 20, 600  # minutes

Level = Literal["little", "middle", "big"]
AnswerBy = Literal["words", "yes-no", "switch", "key"]
Names = Annotated[tuple[str, ...], "names of players"]

MODES: Mapping[str, Mapping[str, Any]] = {
    "home": {},
    "car": {"volume": 0.95, "patience": 14.0, "strict_hearing": True, "even_speech": True, "lead_in": 0.4},
    "bedtime": {
        "volume": 0.35,
        "speed": 0.85,
        "patience": 12.0,
        "sleep_timer": 20.0,
        "even_speech": True,
        "calm": True,
        "fade": True,
        "offer_again": False,
        "doze_off": True,
    },
    "access": {"patience": NO_LIMIT, "answer_by": "yes-no", "plain": True},
}


def _range(least: float, most: float, unit: str, **words: float) -> Meta:
    """The limits of a number, and the words that may be written for one."""
    return Meta(ge=least, le=most, extra={"unit": unit, "words": words})


@dataclass(frozen=True)
class Settings:
    mode: Literal["home", "car", "bedtime", "access"] = "home"
    players: Names = ()
    pronounce: Mapping[str, str] = field(default_factory=dict)  # name -> respelling
    # player -> answer -> the words which that player says for it
    own_words: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    levels: Mapping[str, Level] = field(default_factory=dict)  # name -> how much help they get
    voice: str = "en_US-ljspeech-medium"
    speed: Annotated[float, _range(0.5, 2, "%", slow=0.85, normal=1.0, fast=1.15)] = 1.0
    volume: Annotated[float, _range(0.05, 1, "%")] = 0.65  # the highest sample, as a share of full scale
    volume_limit: Annotated[float, _range(0.05, 1, "%", off=1.0)] = 1.0
    patience: Annotated[float, _range(1, 3600, "seconds", off=NO_LIMIT)] = 8.0  # before the host asks again
    sleep_timer: Annotated[float, _range(0.01, 1440, "minutes", off=NO_LIMIT, zero=NO_LIMIT)] = NO_LIMIT
    hints: bool = False
    companion: Literal["gentle", "sharp"] = "gentle"
    pack: str | None = None  # Dog's pictures: a shipped pack's name, or a file
    speaker: str | None = None
    microphone: str | None = None
    button: str | None = None  # an input device: part of its name, or its path
    answer_by: AnswerBy = "words"
    scan_seconds: Annotated[float, _range(0.5, 60, "seconds")] = 2.5  # each option's wait for the switch
    talk_over: bool = True
    learn_words: bool = True  # learn how each player says the words
    remember_voices: bool = False  # keep that on disk, as features and never as sound
    warm_up: Names = ()  # who says the words once at the start, to be learnt
    second_try: bool = False  # each picture is said back twice
    word_summary: bool = False  # after a game, how often each picture was said
    strict_hearing: bool = False
    even_speech: bool = False
    lead_in: Annotated[float, _range(0, 3, "seconds")] = 0.0  # faint sound that wakes a Bluetooth speaker
    calm: bool = False  # calm wording, gentle sounds, `together` games first
    fade: bool = False
    offer_again: bool = True
    doze_off: bool = False  # two silences mean that the child is asleep
    plain: bool = False  # plain lines in the terminal
    # What was set on purpose, and so outlasts a change of mode.
    chosen: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, **chosen: Any) -> "Settings":
        """The chosen values, laid over the defaults of their mode."""
        return cls(**{**MODES[chosen.get("mode", "home")], **chosen}, chosen=chosen)

    def but(self, **changes: Any) -> "Settings":
        """None unsets a setting."""
        chosen = {**self.chosen, **changes}
        return Settings.of(**{name: value for name, value in chosen.items() if value is not None})
