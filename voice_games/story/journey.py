"""Games linked by a story. Each chapter meets a friend, plays a game, and wins a thing for the ending."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_games.games.dice import Dice
from voice_games.games.protocol import AnyGame, Public
from voice_games.games.questions import Facts, Question, fact
from voice_games.story import asides, chapters, library
from voice_games.story.asides import Asides
from voice_games.story.chapters import Chapter, Games, Option
from voice_games.story.library import Story
from voice_games.story.player import Player, heroes
from voice_games.understanding.language import Language

NEARLY_THERE_MINUTES = 2

# All in seconds.
_EARLY, _LATE = 100, 140  # how far from its time a journey may end, to spare a game being cut short
_LAST_TURN = 40  # to finish a turn and close its chapter
_ENDING, _ENDING_PER_PRIZE = 28, 5
_SHORTEST_CHAPTER = 90
_LONG_CHAPTER, _TIMES_USUAL = 12 * 60, 1.6  # a game that passes both has stalled, and is holding up the story
_WORTH_A_NEW_GAME = 4 * 60
_WORTH_A_NEW_STORY = 18 * 60

_FULL_STORY = 6  # chapters
_RECALLED = 3  # prizes named in a recap


@dataclass(frozen=True)
class Journey:
    seed: int
    stories: tuple[Story, ...]  # the first is being told
    asides: Asides
    due: float  # when it should end, in seconds of play
    latest: float  # when it must have ended
    seconds: float = 0.0
    won: int = 0  # how many scenes of this story are over
    played: tuple[Chapter, ...] = ()
    stalls: float | None = None  # when this chapter's game will have gone on too long

    @classmethod
    def plan(cls, language: Language, minutes: float, seed: int, told: int = 0) -> "Journey":
        """A family hears every story before one comes round again, with its scenes in a new order."""
        dice = Dice(seed, stream=f"journey {told}")
        stories = [
            replace(story, scenes=(story.scenes[0], *dice.shuffled(story.scenes[1:])))
            for story in library.stories(language)
        ]
        first = told % len(stories)
        deck = Asides.dealt(library.books(language, cls), dice)
        return cls(seed, (*stories[first:], *stories[:first]), deck, 0, 0).lasting(minutes)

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

    @property
    def out_of_time(self) -> bool:
        """Whether to close the chapter now, for the sake of the ending or of another game."""
        stalled = self.stalls is not None and self.seconds > self.stalls
        return self._left(self.latest) <= _LAST_TURN or (stalled and self._left(self.due) > _WORTH_A_NEW_GAME)

    def next_game(self, games: Games, players: Sequence[Player], pictures_in_pack: int = 0) -> Option | None:
        """None when it is time for the ending."""
        options = chapters.playable(games, players, pictures_in_pack)
        room = self._left(self.latest) - _LAST_TURN
        if not options or (self.played and room < _SHORTEST_CHAPTER):
            return None
        dice = Dice(self.seed, stream=f"chapter {len(self.played)}")
        option = chapters.pick(options, self.played, players, room, dice)
        awkward = self._story_over or chapters.usual_seconds(option, players) > room
        least = min(_EARLY, self.due / 5) if awkward else _SHORTEST_CHAPTER / 2
        return None if self.played and self._left(self.due) < least else option

    def begin_chapter(self, option: Option, players: Sequence[Player]) -> tuple["Journey", Facts]:
        """The story names the players by their pieces in this game."""
        journey, facts = self, Facts() if self.played else self._opening(players)
        if self._story_over or (self.won >= _FULL_STORY and self._left(self.due) > _WORTH_A_NEW_STORY):
            journey = replace(self, stories=(*self.stories[1:], self._story), won=0)
            facts = (*self._finale(players), fact("story-another"), *journey._opening(players))
        (game, variant), scene = option, journey._scene
        facts += (
            fact(f"story-meet-{scene}", scene=scene),
            fact(f"chapter-{chapters.case_of(game)}", game=game.name, variant=variant.name, scene=scene),
        )
        stalls = self.seconds + max(_LONG_CHAPTER, _TIMES_USUAL * chapters.usual_seconds(option, players))
        return replace(journey.playing(option), stalls=stalls), facts

    def playing(self, option: Option) -> "Journey":
        return replace(self, played=(*self.played, Chapter(option[0].name, option[1].name)))

    def chapter_over(
        self, game: AnyGame, public: Public, players: Sequence[Player]
    ) -> tuple["Journey", Facts]:
        """Whoever won the game, the prize is everybody's."""
        scene, winners = self._scene, public.winners
        if not winners:
            case = "cut" if winners is None else "lost"
        elif game.variant(public.variant).together:
            case = "team"
        else:
            case = "won" if set(winners) & set(heroes(players)) else "companion"
        facts = (
            fact(f"story-over-{case}", players=winners or (), scene=scene),
            fact(f"story-gift-{scene}", scene=scene),
        )
        return replace(self, won=self.won + 1, stalls=None), facts

    def ending(self, players: Sequence[Player]) -> Facts:
        return (*self._finale(players), fact("story-end"))

    def recap(self) -> Facts:
        prizes = self._story.scenes[: self.won][-_RECALLED:]
        goal = fact(f"story-goal-{self._story.name}")
        return (goal, fact("story-prizes", scenes=prizes)) if prizes else (goal,)

    def aside(
        self, game: AnyGame, public: Public, facts: Facts, player: Player
    ) -> tuple["Journey", Question | None]:
        """After the move that ended `player`'s turn, which told these facts."""
        if player.companion or self.out_of_time:
            return self, None
        dice = Dice(self.seed, stream=f"aside {self.asides.asked}")
        after, question = self.asides.after_turn(game, public, facts, player, self._scene, dice)
        return replace(self, asides=after), question

    def after_aside(self, question: Question, answer: str) -> Facts:
        return asides.reply(question, answer)

    @property
    def _story(self) -> Story:
        return self.stories[0]

    @property
    def _scene(self) -> str:
        return self._story.scenes[self.won % len(self._story.scenes)]

    @property
    def _story_over(self) -> bool:
        return self.won == len(self._story.scenes)

    def _opening(self, players: Sequence[Player]) -> Facts:
        return (fact(f"story-opening-{self._story.name}", players=heroes(players)),)

    def _left(self, until: float) -> float:
        """Seconds of play, once there is time put by for the ending."""
        return until - self.seconds - _ENDING - _ENDING_PER_PRIZE * (self.won + 1)

    def _finale(self, players: Sequence[Player]) -> Facts:
        name, team = self._story.name, heroes(players)
        return (
            fact(f"story-ready-{name}", players=team),
            *(fact(f"story-use-{scene}", scene=scene) for scene in self._story.scenes[: self.won]),
            fact(f"story-ending-{name}", players=team),
        )
