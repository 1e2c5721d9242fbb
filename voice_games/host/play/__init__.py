"""A game in progress: its match, seats, companion and save."""
