"""For callers that have not moved to `Language.book` yet."""

from voice_games.games.protocol import AnyGame
from voice_games.language.books import Book
from voice_games.language.language import Language


def book_of(game: AnyGame) -> Book:
    return Language.load().book(game.name, game.prompts)
