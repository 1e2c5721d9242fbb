"""What the host asks the world to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from voice_games.games.layout import Layout
from voice_games.understanding.expectation import Expectation
from voice_games.wording.lines import Line, Manner


@dataclass(frozen=True)
class Say:
    """Speak these lines in place of anything still being spoken. With no lines, fall silent."""

    id: int
    lines: tuple[Line, ...]
    manner: Manner


@dataclass(frozen=True)
class Prepare:
    """These lines may be needed at once, likeliest first."""

    lines: tuple[Line, ...]
    manner: Manner


@dataclass(frozen=True)
class Listen:
    """Listen for this from now on, over the host's own voice where that is safe."""

    id: int
    expectation: Expectation


@dataclass(frozen=True)
class StartTimer:
    id: int
    seconds: float
    beat: bool = False  # only a breath in the talk, so typed play passes it at once


@dataclass(frozen=True)
class Record:
    """One line of the public event stream."""

    event: Mapping[str, Any]


@dataclass(frozen=True)
class Show:
    """The public state of the game, for those who look."""

    title: str
    rows: tuple[str, ...]
    layout: Layout = ()
    names: Mapping[str, str] = field(default_factory=dict)  # by piece, in the order of the seats
    game: str = ""
    variant: str = ""


@dataclass(frozen=True)
class Save:
    """Keep this game. With no game, it has ended and is not to be resumed."""

    game: Mapping[str, Any] | None
    fresh: bool = False  # the first save of a new game
    reopens: bool = False  # it carries on a game that was saved before the latest one


@dataclass(frozen=True)
class Remember:
    """Keep what the family likes: who played what, how loud and how fast."""

    habits: Mapping[str, Any]


@dataclass(frozen=True)
class KeepVoices:
    """A grown-up has changed `remember_voices`."""

    wanted: bool


@dataclass(frozen=True)
class Forget:
    """Delete all that is known of the family: habits, saves, and the sound of their words."""

    stored: bool = True  # what is on disk goes too, and `Forgotten` must follow


@dataclass(frozen=True)
class Quit:
    pass


Effect = Say | Prepare | Listen | StartTimer | Record | Show | Save | Remember | KeepVoices | Forget | Quit
