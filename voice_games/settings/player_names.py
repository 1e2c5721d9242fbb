"""What a player may be called, in the settings or on the command line."""

import unicodedata
from collections.abc import Iterable

from voice_games.errors import UsageError
from voice_games.storage.text_file import has_control_character, quoted

LONGEST_NAME = 40


def check_names(names: Iterable[str]) -> tuple[str, ...]:
    """The players' names, trimmed. Raises UsageError for one that is empty, repeated or unfit to say."""
    checked: dict[str, str] = {}
    for name in (name.strip() for name in names):
        if not name:
            raise UsageError("A player's name is empty. Give names with one comma between, such as Mia,Sam.")
        if len(name) > LONGEST_NAME:
            raise UsageError(f"The name {quoted(name)} is over {LONGEST_NAME} characters. Shorten it.")
        if has_control_character(name):
            raise UsageError(f"The name {quoted(name)} has a hidden character in it. Type it again.")
        if fold(name) in checked:
            raise UsageError(f"The name {quoted(name)} is given twice. Give each player a different name.")
        checked[fold(name)] = name
    return tuple(checked.values())


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold()).split())
