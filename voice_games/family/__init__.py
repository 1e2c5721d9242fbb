"""Who is playing, and what is remembered of them from one evening to the next."""
