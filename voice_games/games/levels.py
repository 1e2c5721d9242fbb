"""How much help a player gets, so that three can play against seven."""

LITTLE, MIDDLE, BIG = LEVELS = ("little", "middle", "big")
