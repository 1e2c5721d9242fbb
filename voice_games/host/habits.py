"""For callers that have not moved to `family` yet."""

from voice_games.family.habits import Habits

__all__ = ["Habits"]
