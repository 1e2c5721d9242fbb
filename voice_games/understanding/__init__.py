"""Words to answers."""
