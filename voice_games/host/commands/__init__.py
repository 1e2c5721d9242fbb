"""What the host does with things that can be said at any time."""
