"""Keeping the host's own voice out of what it hears. Everything here is at 16 kHz, in frames of 10 ms."""
