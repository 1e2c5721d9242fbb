"""The questions that are no part of a game, such as who is playing."""
