"""Words to answers, and facts to sentences."""
