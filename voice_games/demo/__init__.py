"""A game played by synthetic voices, through the real recogniser, host and voice."""
