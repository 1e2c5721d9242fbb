"""Journeys and bedtimes: which game comes next, and what is told around it. No I/O, clock or wording."""

from voice_games.story import bedtime
from voice_games.story.asides import around
from voice_games.story.chapters import Chapter
from voice_games.story.durations import ANSWER_SECONDS, seconds_to_say
from voice_games.story.journey import NEARLY_THERE_MINUTES, Journey
from voice_games.story.library import books
from voice_games.story.player import Player

__all__ = [
    "ANSWER_SECONDS",
    "NEARLY_THERE_MINUTES",
    "Chapter",
    "Journey",
    "Player",
    "around",
    "bedtime",
    "books",
    "seconds_to_say",
]
