"""Games linked by a story. In each chapter the players pick a friend, play a game, and choose a prize."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from voice_games.games.dice import Dice
from voice_games.games.protocol import AnyGame, Public, Variant
from voice_games.games.questions import Fact, Facts, Question, Style, fact
from voice_games.story import chapters, library
from voice_games.story.chapters import Chapter
from voice_games.story.telling import Telling

NEARLY_THERE_MINUTES = 2

# All in seconds.
_EARLY, _LATE = 60, 140  # how far from its time a journey may end, to spare a game being cut short
_LAST_TURN = 50  # to finish a turn and choose its chapter's prize
_ENDING, _ENDING_PER_PRIZE = 30, 6
_SHORTEST_CHAPTER = 90
_LONG_CHAPTER, _TIMES_USUAL = 12 * 60, 1.6  # a game that passes both has stalled, and is holding up the story
_LONG_DICE_GAME = 5 * 60
_WORTH_A_NEW_GAME = 3 * 60
_WORTH_A_NEW_STORY = 9 * 60

_FULL_STORY = 6  # chapters
_RECALLED = 3  # prizes named in a recap


@dataclass(frozen=True)
class Route:
    name: str  # of a story
    scenes: tuple[str, ...]  # its friends: those who have been visited, and then the others


@dataclass(frozen=True)
class Journey:
    seed: int
    stories: tuple[Route, ...]  # the first is being told
    due: float  # when it should end, in seconds of play
    latest: float  # when it must have ended
    seconds: float = 0.0
    won: int = 0  # how many scenes of this story are over
    played: tuple[Chapter, ...] = ()
    stalls: float | None = None  # when this chapter's game will have gone on too long
    flags: Mapping[str, str] = field(default_factory=dict)  # what has been chosen, and by whom
    credit: int = 0  # the answers that decided something, less those that did not

    @classmethod
    def plan(cls, minutes: float, seed: int, told: int = 0) -> "Journey":
        """A family hears every story before one comes round again."""
        routes = [Route(name, library.story(name).friends) for name in library.journeys()]
        first = told % len(routes)
        return cls(seed, (*routes[first:], *routes[:first]), 0, 0).lasting(minutes)

    # Time

    def passed(self, seconds: float) -> "Journey":
        return replace(self, seconds=self.seconds + seconds)

    def lasting(self, minutes: float) -> "Journey":
        """Go on for about this many minutes more, whatever was planned."""
        due = self.seconds + 60.0 * minutes
        return replace(self, due=due, latest=due + min(_LATE, 60.0 * minutes / 3))

    def shorten(self, minutes: float) -> "Journey":
        """Be over within this many minutes."""
        end = self.seconds + 60 * minutes
        return replace(self, due=min(self.due, end), latest=min(self.latest, end))

    @property
    def minutes_left(self) -> int:
        return max(1, round((self.due - self.seconds) / 60))

    def cuts_short(self, public: Public) -> bool:
        """Whether to close this game, or offer no further one, for the sake of the ending or of a change."""
        if isinstance(public, Telling):
            late = self._room < _SHORTEST_CHAPTER or self._left(self.due) < _EARLY
            return public.choosing_visit and bool(self.played) and late
        stalled = self.stalls is not None and self.seconds > self.stalls
        return self._room <= 0 or (stalled and self._left(self.due) > _WORTH_A_NEW_GAME)

    # Chapters

    def between_games(
        self, games: Iterable[AnyGame], levels: Sequence[str], pictures_in_pack: int
    ) -> Telling:
        """The opening or the last prize, and then whom to visit, unless this story is long enough."""
        options = chapters.playable(games, levels, pictures_in_pack)
        dice = Dice(self.seed, stream=f"chapter {len(self.played)}")
        offers = chapters.offers(options, self.played, levels, self._room, self.credit, dice)
        friends = dice.shuffled(sorted(self._route.scenes[self.won :]))
        enough = len(friends) < 2 or (self.won >= _FULL_STORY and self._left(self.due) > _WORTH_A_NEW_STORY)
        telling = self._telling(self._visited[-1] if self.won else "opening")
        return telling if enough or not offers else replace(telling, friends=friends, games=offers)

    def visiting(self, friend: str) -> "Journey":
        others = (each for each in self._route.scenes[self.won :] if each != friend)
        route = Route(self._route.name, (*self._visited, friend, *others))
        return replace(self, stories=(route, *self.stories[1:]))

    def playing(self, game: AnyGame, variant: Variant, players: int) -> tuple["Journey", Fact]:
        seconds = max(_LONG_CHAPTER, _TIMES_USUAL * chapters.usual_seconds(variant, players))
        stalls = self.seconds + (_LONG_DICE_GAME if chapters.is_dice_game(game) else seconds)
        # A game's name is one part of the key, so that `dog-sled` does not get the lines of `dog`.
        key = f"chapter-{game.name.replace('-', '_')}"
        told = fact(key, game=game.name, variant=variant.name, scene=self._route.scenes[self.won])
        return replace(self, played=(*self.played, Chapter(game.name, variant.name)), stalls=stalls), told

    def answered(self, question: Question) -> "Journey":
        decides = question.style not in (Style.ROLL, Style.ECHO, Style.RIDDLE)
        return replace(self, credit=self.credit + (1 if decides else -1))

    def chapter_over(self, public: Public, together: bool, people: Sequence[str]) -> tuple["Journey", Fact]:
        """Whoever won the game, the prize is everybody's."""
        if public.winners is None:
            case = "cut" if self.cuts_short(public) else "left"
        elif not public.winners:
            case = "lost"
        else:
            case = "team" if together else "won" if set(public.winners) & set(people) else "companion"
        told = fact(f"story-over-{case}", players=public.winners or (), scene=self._route.scenes[self.won])
        return replace(self, won=self.won + 1, stalls=None), told

    def finale(self) -> Telling:
        prizes = (f"{friend}_used" for friend in self._visited)
        return replace(self._telling("ready", *prizes, "ending"), last=True)

    def next_story(self) -> "Journey | None":
        """None if there is no time for one."""
        fresh = replace(self, stories=(*self.stories[1:], self._route), won=0, flags={})
        return fresh if fresh._left(self.due) > _WORTH_A_NEW_GAME else None

    def recap(self) -> Facts:
        prizes = tuple(map(self._telling().value, self._visited[-_RECALLED:]))
        goal = fact(f"about-{self._route.name}")
        return (goal, fact("story-prizes", prizes=prizes)) if prizes else (goal,)

    @property
    def _route(self) -> Route:
        return self.stories[0]

    @property
    def _visited(self) -> tuple[str, ...]:
        return self._route.scenes[: self.won]

    @property
    def _room(self) -> float:
        return self._left(self.latest) - _LAST_TURN

    def _left(self, until: float) -> float:
        """Seconds of play, once there is time put by for the ending."""
        return until - self.seconds - _ENDING - _ENDING_PER_PRIZE * (self.won + 1)

    def _telling(self, *passages: str) -> Telling:
        return Telling(story=self._route.name, todo=passages, flags=self.flags)
