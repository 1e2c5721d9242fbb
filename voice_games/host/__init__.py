"""The conversation: events in, effects out, no I/O."""
