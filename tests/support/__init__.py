"""What the tests and benchmarks share: a virtual room, synthetic players and the real command."""
