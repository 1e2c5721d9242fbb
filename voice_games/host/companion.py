"""For callers that have not moved to `host.play` yet."""

from voice_games.host.play.companion import *  # noqa: F403
