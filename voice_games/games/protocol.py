"""What every game provides. Only the methods that take a `State` are given the secret."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from voice_games.games.dice import Dice
from voice_games.games.layout import Layout
from voice_games.games.levels import MIDDLE
from voice_games.games.pictures import Picture
from voice_games.games.questions import PASS, Fact, Facts, Question, Style, fact
from voice_games.games.scores import lead as lead  # the manual's example imports it from here


@dataclass(frozen=True)
class Variant:
    name: str
    pieces: tuple[str, ...]  # one for each seat, in the order in which they go out
    together: bool = False
    needs_two: bool = False  # a lone child gets the companion, though they are on one side
    offered: bool = True  # in the menu's question; any variant can be asked for by name
    age: int = 4  # the youngest that it suits
    minutes: float = 4  # its usual length for two
    fewest_pictures: int = 0  # that a pack must hold


@dataclass(frozen=True, kw_only=True)
class Public:
    """What everybody knows. Players are known by their pieces, in the order of their turns."""

    variant: str
    players: tuple[str, ...]
    turn: int = 0
    winners: tuple[str, ...] | None = None  # None until the end; empty if everybody lost together
    # These names are long, so that they cannot clash with a field of another package's game.
    help_levels: Mapping[str, str] = field(default_factory=dict)  # by piece; they never change a draw
    riddles_heard: tuple[str, ...] = ()  # by this family, oldest first, carried between games
    longest_list: int = 0  # that this family has made, carried between games
    from_pack: bool = False  # the pictures are those of a pack that was chosen

    @property
    def player(self) -> str:
        return self.players[self.turn]

    def next_turn(self) -> Self:
        return replace(self, turn=(self.turn + 1) % len(self.players))


@dataclass(frozen=True)
class NoSecret:
    """The secret of a game in which everything can be seen."""


P = TypeVar("P", bound=Public)
S = TypeVar("S")


@dataclass(frozen=True)
class State(Generic[P, S]):
    public: P
    secret: S


TOPICS = ("colour_of", "where_is", "beside", "how_long", "ahead", "tried", "who_last")
Step = tuple[State[P, S], Facts]
# What the companion remembers: the latest public fact about each of a few places.
Notes = Mapping[str, Fact]


class Game(ABC, Generic[P, S]):
    name: ClassVar[str]
    variants: ClassVar[tuple[Variant, ...]]  # the first is the default
    public_type: type[P]
    secret_type: type[S]
    rank: ClassVar[int] = 100  # its place in the menu
    prompts: ClassVar[Path | None] = None  # for a game from another package; if not given, beside its module
    has_die: ClassVar[bool] = True
    asks_who_starts: ClassVar[bool] = True  # otherwise the first named does
    takes_packs: ClassVar[bool] = False
    takes_every_pack: ClassVar[bool] = False  # beside its own pictures, unless one pack is chosen
    places: ClassVar[tuple[str, ...]] = ()  # what a player may ask about by name
    reveals: ClassVar[frozenset[str]] = frozenset()  # keys of the facts that give out some of the secret
    memorable: ClassVar[frozenset[str]] = frozenset()  # kinds of fact that tell what lies on a `place`
    retold: ClassVar[frozenset[str]] = frozenset()  # kinds that become an event each time they are said

    @abstractmethod
    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> Step[P, S]: ...

    @abstractmethod
    def question(self, public: P) -> Question: ...

    @abstractmethod
    def apply(self, state: State[P, S], answer: str, dice: Dice) -> Step[P, S]: ...

    @abstractmethod
    def standings(self, public: P) -> Facts:
        """Who is winning, in one sentence."""

    @abstractmethod
    def position(self, public: P, player: str) -> Facts:
        """Where one player is, and what they need."""

    @abstractmethod
    def praise(self, public: P, player: str) -> Fact:
        """What a player who did not win did well. The host adds `players`."""

    def board(self, public: P) -> Facts:
        """Everything that can be seen."""
        return tuple(told for player in public.players for told in self.position(public, player))

    def showing(self, public: P) -> Facts:
        return self.board(public)

    def reminder(self, public: P) -> Facts:
        """What the players need to hear again when they come back to the game."""
        return ()

    def under(self, public: P, place: str) -> Facts:
        """What may be told about one of `places`."""
        return (fact("secret"),)

    def pictures(self, public: P) -> tuple[Picture, ...]:
        return ()

    def things_in_sight(self, public: P) -> tuple[str, ...]:
        """What can be the subject of `look_at_table`, beside the players."""
        return self.places

    def look_at_table(self, public: P, topic: str, subject: str | None, player: str) -> Facts:
        """What a glance at the table would tell `player` about one of `TOPICS`. Never empty."""
        if topic in ("how_long", "who_last"):
            return self.standings(public)
        if topic == "tried" or subject not in (None, *public.players):
            return self.board(public)
        return self.position(public, subject or player)

    def board_layout(self, public: P) -> Layout:
        """The board to draw. With none, the sentences of `board` are shown."""
        return ()

    def things_won(self, public: P, player: str) -> tuple[str, ...]:
        """The things that a player has won, oldest first, each a noun that can follow "the"."""
        return ()

    def choose(self, public: P, notes: Notes, dice: Dice) -> str:
        """The companion's answer, and the host's when it is asked to pick."""
        return dice.pick(self.question(public).choices)

    def hint(self, state: State[P, S]) -> Fact | None:
        return None

    def help_for_little(self, state: State[P, S]) -> Facts:
        """What a little player is told, unasked, as their question opens."""
        return ()

    def seat_latecomer(self, state: State[P, S], piece: str, dice: Dice) -> Step[P, S] | None:
        """Seat a latecomer on a free piece, last in the order. None if they must wait for the next game."""
        return None

    def amends(self, state: State[P, S], player: str, facts: Facts) -> Step[P, S] | None:
        """Makes up for a misheard answer that cannot be undone, since its `facts` revealed something."""
        return None

    def skip(self, state: State[P, S], dice: Dice) -> Step[P, S]:
        """End the turn. One that is under way is finished for the player, since a move must be made."""
        if self.question(state.public).opens_turn:
            return State(state.public.next_turn(), state.secret), ()
        facts: Facts = ()
        while state.public.winners is None and not (question := self.question(state.public)).opens_turn:
            picks = question.style in (Style.CHOICE, Style.SECRET)
            answer = self.choose(state.public, {}, replace(dice, stream="skip")) if picks else PASS
            state, more = self.apply(state, answer, dice)
            facts += more
        return state, facts

    def has_room(self, public: P, piece: str) -> bool:
        free = piece in self.variant(public.variant).pieces and piece not in public.players
        return free and public.winners is None

    def variant(self, name: str) -> Variant:
        return next(variant for variant in self.variants if variant.name == name)


AnyGame = Game[Any, Any]
Way = tuple[AnyGame, Variant | None]  # with no variant, the players are asked


# Not methods of `Public`, where a new name could clash with a field of another package's game.
def level_of(public: Public) -> str:
    """The level of the player whose turn it is."""
    return public.help_levels.get(public.player, MIDDLE)


def seated(public: P, piece: str, **changes: Any) -> P:
    """With one more player, last in the order."""
    return replace(public, players=(*public.players, piece), **changes)
