"""The checks behind `voice-games doctor`."""
