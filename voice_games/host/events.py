"""What can happen to the host. An id ties an event to the effect that led to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from voice_games.games.pictures import Picture
from voice_games.understanding.expectation import Verdict


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class LineBegan:
    say_id: int
    index: int


@dataclass(frozen=True)
class Spoke:
    """The last line has been played to its end, and the microphone is live."""

    say_id: int


@dataclass(frozen=True)
class SpeechBegan:
    """Someone is talking. A `Heard` always follows, unless the host listens for something new first."""

    listen_id: int


@dataclass(frozen=True)
class Heard:
    listen_id: int
    verdict: Verdict


@dataclass(frozen=True)
class Pressed:
    """The one key of a switch, or the one button of a speaker."""

    typed: bool = False  # an empty line, which is too easily typed to pause a game


@dataclass(frozen=True)
class Tapped:
    listen_id: int
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Requested:
    """By a grown-up, on a panel."""

    what: Literal["game", "journey", "story", "pause", "carry_on", "forget"]
    game: str = ""
    variant: str = ""
    minutes: int = 0


@dataclass(frozen=True)
class Adjusted:
    """A grown-up has changed something while the host runs."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # None unsets one
    pack: tuple[Picture, ...] | None = None
    touch: Mapping[str, Any] | None = None  # the settings that a screen needs, while it is answered on


@dataclass(frozen=True)
class TimePassed:
    seconds: float


@dataclass(frozen=True)
class TimedOut:
    timer_id: int


@dataclass(frozen=True)
class Unanswered:
    """A speaker that does its own waiting has stopped listening, with nothing that the host could take."""


@dataclass(frozen=True)
class DeviceLost:
    pass


@dataclass(frozen=True)
class DeviceBack:
    pass


@dataclass(frozen=True)
class SaveFailed:
    pass


@dataclass(frozen=True)
class Forgotten:
    complete: bool  # nothing of the family is left on the disk


@dataclass(frozen=True)
class ForgottenElsewhere:
    """Another running copy was asked to forget the family."""


@dataclass(frozen=True)
class Broke:
    """One of the channel's threads has failed. This is for the loop, which falls back or exits."""

    error: Exception


Event = (
    Started
    | LineBegan
    | Spoke
    | SpeechBegan
    | Heard
    | Pressed
    | Tapped
    | Requested
    | Adjusted
    | TimedOut
    | TimePassed
    | Unanswered
    | DeviceLost
    | DeviceBack
    | SaveFailed
    | Forgotten
    | ForgottenElsewhere
)
