"""Picture packs: the shipped ones, and a parent's own word lists."""
