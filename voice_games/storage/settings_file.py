"""The settings file, turned into Settings."""

import os
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from voice_games.errors import UsageError
from voice_games.settings import Settings
from voice_games.storage import paths
from voice_games.storage.settings_values import READERS, level, text, texts
from voice_games.storage.text_file import has_control_character, mistake, nearest, quoted

if TYPE_CHECKING:
    from voice_games.storage.settings_syntax import Entry

LONGEST_NAME = 40
TEMPLATE = Path(__file__).with_name("settings_template.toml")

# setting -> how many keys follow its own, and an example
_TABLES = {
    "pronounce": (1, 'Under [pronounce], write lines such as: Niamh = "Neev"'),
    "levels": (1, 'Under [levels], write lines such as: Mia = "little"'),
    "own_words": (2, 'Under a heading such as [own_words.Mia], write lines such as: yes = ["yeah", "yup"]'),
}
_MOST_TITLES = 5
_PLAIN_SECTIONS = ("settings", "general", "voice_games", "voice_games_settings")


def load_settings(path: Path | None = None) -> Settings:
    """What the file says, or the defaults if there is none. Raises UsageError for a mistake in it."""
    path = path or paths.settings_file()
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        return Settings.of()
    from voice_games.storage.settings_syntax import read_entries

    entries = read_entries(path)
    top = list(islice(entries, _MOST_TITLES + 1))
    chosen: dict[str, Any] = {}
    lines: dict[tuple[str, ...], int] = {}
    for entry in chain(top[_count_titles(top) :], entries):
        try:
            key = _full_key(entry)
            folded = tuple(map(_fold, key))
            if folded in lines:
                raise UsageError(f"{quoted(key[-1])} is also set on line {lines[folded]}. Keep only one.")
            lines[folded] = entry.line
            _choose(chosen, key, entry.value, path.parent)
        except UsageError as error:
            raise mistake(path, entry.line, str(error)) from None
    _spell_names_alike(chosen)
    return Settings.of(**chosen)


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
        if _fold(name) in checked:
            raise UsageError(f"The name {quoted(name)} is given twice. Give each player a different name.")
        checked[_fold(name)] = name
    return tuple(checked.values())


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold()).split())


def _setting_name(key: str) -> str:
    """One spelling for "Sleep timer", "sleep-timer" and "sleepTimer"."""
    name = re.sub(r"[\s_-]+", "_", key.strip().lower())
    return next((known for known in (*READERS, *_TABLES) if known.replace("_", "") == name), name)


def _count_titles(entries: "list[Entry]") -> int:
    """How many lines at the top are a title, rather than a setting that has lost its equals sign."""
    for count, entry in enumerate(entries):
        words = re.findall(r"\w+", entry.key[0].lower())
        if entry.value is not None or entry.section:
            return count
        if "settings" not in words and words[:2] != ["voice", "games"]:
            starts = ("_".join(words[:1]), "_".join(words[:2]))
            if any(start in (*READERS, *_TABLES) for start in starts):
                return count
    return 0  # words, and no setting at all: this is not a settings file


def _full_key(entry: "Entry") -> tuple[str, ...]:
    if entry.value is None:
        raise UsageError(
            f'{quoted(entry.key[0])} is not a setting. Write it like mode = "car", or start it with #.'
        )
    # A setting added at the foot of the file is meant as one, whatever heading stands above it.
    stands_alone = len(entry.key) == 1 and _setting_name(entry.key[0]) in READERS
    plain_section = _setting_name(" ".join(entry.section)) in _PLAIN_SECTIONS
    first, *rest = entry.key if stands_alone or plain_section else entry.section + entry.key
    name = _setting_name(first)
    if name in _TABLES:
        depth, example = _TABLES[name]
        if len(rest) != depth:
            raise UsageError(f"this is not how {name} is written. {example}")
    elif name not in READERS or rest:
        near = nearest(name, (*READERS, *_TABLES))
        if rest and not near:
            near = nearest(_setting_name(rest[-1]), READERS)
        mend = f"Did you mean {near}?" if near else f"The settings are {', '.join((*READERS, *_TABLES))}."
        raise UsageError(f"there is no setting called {quoted('.'.join((first, *rest)))}. {mend}")
    return (name, *rest)


def _choose(chosen: dict[str, Any], key: tuple[str, ...], value: Any, folder: Path) -> None:
    name, *rest = key
    if value == "":
        return
    try:
        if name == "pronounce":
            chosen.setdefault(name, {})[rest[0]] = text(value)
        elif name == "levels":
            chosen.setdefault(name, {})[rest[0]] = level(value)
        elif name == "own_words":
            words = tuple(word.lower() for word in texts(value) if word)
            chosen.setdefault(name, {}).setdefault(rest[0], {})[rest[1].lower()] = words
        elif name == "players":
            chosen[name] = check_names(texts(value))
        elif (read := READERS[name](value)) is not None:
            chosen[name] = _beside(folder, name, read) if name in ("pack", "voice") else read
    except ValueError as error:
        raise UsageError(f"{name} cannot be {quoted(value)}. {error}") from None


def _beside(folder: Path, setting: str, value: str) -> str:
    """A file is found from the settings file, not from wherever the program was started."""
    path = folder / os.path.expanduser(value.replace("\\", "/"))  # noqa: PTH111 (never raises)
    if setting == "voice":
        return str(path) if value.lower().endswith(".onnx") else value
    from voice_games.storage.packs import shipped

    return value.lower() if value.lower() in shipped() else str(path)


def _spell_names_alike(chosen: dict[str, Any]) -> None:
    """So that [own_words.mia] belongs to the player Mia."""
    spellings = {_fold(name): name for name in chosen.get("players", ())}
    for table in {"pronounce", "levels"} & set(chosen):
        chosen[table] = {spellings.get(_fold(name), name): value for name, value in chosen[table].items()}
    for name, words in chosen.pop("own_words", {}).items():
        chosen.setdefault("own_words", {}).setdefault(spellings.setdefault(_fold(name), name), {}).update(
            words
        )
