"""The rules of each game: pure, wordless, and the only keeper of secrets."""
