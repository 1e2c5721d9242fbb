"""A conversation agent for Home Assistant, which does the hearing and the speaking itself."""
