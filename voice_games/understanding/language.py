"""Everything that is said and listened for, from one folder of prompts. It is passed to whoever needs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame
from voice_games.resources import PROMPTS
from voice_games.understanding.first_names import FirstNames
from voice_games.understanding.lexicon import Lexicon
from voice_games.understanding.remarks import Remark, read_remarks
from voice_games.understanding.titles import Titles
from voice_games.wording.books import USUAL, Book, load_book


@dataclass(frozen=True, eq=False)
class Language:
    folder: Path
    lexicon: Lexicon
    remarks: Mapping[str, Remark]
    _replies: Book

    @staticmethod
    @cache
    def load(folder: Path = PROMPTS) -> "Language":
        remarks = read_remarks(folder / "remarks.toml")
        replies = {f"remark-{name}": {USUAL: remark.replies} for name, remark in remarks.items()}
        return Language(folder, Lexicon.read(folder, remarks), remarks, Book(say=replies, ask={}))

    @cached_property
    def first_names(self) -> FirstNames:
        return FirstNames(self.folder / "names.txt", lambda name: "".join(self.lexicon.words(name)))

    @cached_property
    def titles(self) -> Titles:
        return Titles(all_games().values(), self.lexicon.game, self.host.grammar["ways"])

    @property
    def host(self) -> Book:
        return self.book("host")

    def book_of(self, game: AnyGame) -> Book:
        return self.book(game.name, game.prompts)

    def book(self, name: str, path: Path | None = None) -> Book:
        """The wording of the host, a game or the remarks. A game from another package gives its own path."""
        if name == "remarks" and path is None:
            return self._replies
        return load_book(name, path or self.folder / f"{name}.toml")
