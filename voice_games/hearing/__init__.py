"""Sound to verdicts."""
