"""This computer's own sound card."""
