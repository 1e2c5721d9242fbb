"""Finds the wording of journeys and bedtimes, and what each story is made of."""

from dataclasses import dataclass

from voice_games.understanding.language import Language
from voice_games.wording.books import Book


@dataclass(frozen=True)
class Story:
    name: str
    scenes: tuple[str, ...]  # one for each chapter, named after the friend who is met in it


def books(language: Language, journey: object | None = None) -> tuple[Book, ...]:
    """A long journey runs on from one story into the next, so it gets them all."""
    bedtime = language.book("bedtime")
    if journey is None:
        return (bedtime,)
    return (bedtime, language.book("journey"), language.book("asides"), *_story_books(language).values())


def stories(language: Language) -> tuple[Story, ...]:
    return tuple(Story(name, tuple(book.forms["prize"])) for name, book in _story_books(language).items())


def _story_books(language: Language) -> dict[str, Book]:
    return {name: language.book(f"stories/{name}") for name in language.book("journey").groups["stories"]}
