"""Turning a word list's rows into pictures that a child can name and the host can tell apart."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from voice_games.games.pictures import Picture
from voice_games.packs.lines import Mistake, pattern
from voice_games.packs.rows import Row
from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import has_control_character, quoted
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import match

LONGEST = {"name": 40, "group": 40, "clue": 200}
MOST_EXTRAS = 10  # other names, clues or groups, for one picture


def checked_pictures(rows: Iterable[Row], language: Language) -> tuple[Picture, ...]:
    """Raises Mistake for the first row that cannot join the others."""
    lexicon = language.lexicon
    pictures: dict[Row, Picture] = {}
    owners: dict[str, Row] = {}
    words = file_words()["packs"]
    reserved = {_as_heard(each, language) for each in (*lexicon.reserved, *words["reserved"])}
    # A remark, such as "hello", only gets a friendly reply, so a picture may take its place.
    commands = set(lexicon.commands_for("guess")) - {*language.remarks, *words["free"]}
    guess = Expectation(commands=lexicon.commands_for("guess"), stakes="costly", occasion="guess")

    def is_command(name: str) -> bool:
        heard = match(name, guess, language)
        obeyed = heard.outcome == "accepted" and heard.answer in commands
        return obeyed or _as_heard(name, language) in reserved

    def claim(name: str, row: Row) -> bool:
        """False if the row has this name already."""
        if is_command(name):
            raise Mistake(row.line, f"{quoted(name)} is a word that players say to the host. Choose another.")
        is_new = owners.get(_as_heard(name, language)) is not row
        for phrase in lexicon.phrases(name):  # "dog" and "dogs" are one answer
            if (owner := owners.setdefault(_as_heard(phrase, language), row)) is not row:
                clash = f"{quoted(name)} clashes with {quoted(owner.name)} on line {owner.line}."
                raise Mistake(row.line, f"{clash} Keep only one.")
        return is_new

    for row in rows:
        _check_text(row)
        groups = tuple(dict.fromkeys(_tidy(row, "group", group, language) for group in row.groups))
        name, *others = (_tidy(row, "name", name, language) for name in (row.name, *row.other_names))
        first = owners.get(_as_heard(name, language), row)
        known = pictures.get(first)
        if known and known.name == name and groups and not others and not set(groups) & set(known.groups):
            # A duck may stand under both "Farm" and "Birds".
            clues = tuple(dict.fromkeys(known.clues + row.clues))
            pictures[first] = replace(known, clues=clues, groups=known.groups + groups)
        else:
            name, *others = (each for each in (name, *others) if claim(each, row))
            pictures[row] = Picture(name, tuple(others), row.clues, groups)
    return tuple(pictures.values())


def _check_text(row: Row) -> None:
    if max(map(len, (row.other_names, row.clues, row.groups))) > MOST_EXTRAS:
        limit = f"a picture may have {MOST_EXTRAS} each of other names, clues and groups."
        raise Mistake(row.line, f"{limit} Remove some.")
    for kind, texts in {"name": (row.name, *row.other_names), "clue": row.clues, "group": row.groups}.items():
        for text in texts:
            if len(text) > LONGEST[kind]:
                raise Mistake(
                    row.line, f"the {kind} {quoted(text)} is over {LONGEST[kind]} characters. Shorten it."
                )
            if has_control_character(text):
                raise Mistake(
                    row.line, f"the {kind} {quoted(text)} has a hidden character in it. Type it again."
                )


def _tidy(row: Row, kind: str, text: str, language: Language) -> str:
    # The voice would read an emoji's name, and the host adds its own "a" or "the".
    text = " ".join("".join(" " if _is_emoji(char) else char for char in text).lower().split())
    text = pattern("article").sub("", text.replace("\u2019", "'")).rstrip(" .,;:!")
    if not _as_heard(text, language):
        raise Mistake(row.line, f"this {kind} has no letters, so nobody could say it. Write it as a word.")
    return text


def _as_heard(name: str, language: Language) -> str:
    """The same for "ice cream" and "ice-cream", which nobody can tell apart by ear."""
    return "".join(language.lexicon.words(name))


def _is_emoji(char: str) -> bool:
    return unicodedata.category(char) in ("So", "Sk") or char in "\ufe0f\u200d"
