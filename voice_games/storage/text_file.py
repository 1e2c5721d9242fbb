"""Reading a file that a person wrote, whichever editor saved it, and pointing at its mistakes."""

import codecs
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from voice_games.errors import UsageError

LARGEST = 1 << 20
LONGEST_LINE = 10_000

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]  # left free, it misreads names
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"\x1f\x8b")
# What comes along, unseen, with text pasted from a web page or a word processor.
_INVISIBLE = str.maketrans("\xa0\u202f\u2009\u3000", "    ", "\ufeff\u200b\u200e\u200f\u2060\xad\x1a")


def read_text(path: Path) -> str:
    """The file's text, as it stands. Raises UsageError if it cannot be read as text."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise UsageError(
            f"{path} cannot be read: {error.strerror}. Check that it is a file of yours."
        ) from None
    if len(data) > LARGEST:
        raise UsageError(f"{path} is over 1 MB, which is the limit. Check that it is the right file.")
    # Settings are mostly punctuation, which a low threshold would take for a wrong encoding.
    matches = from_bytes(data.removeprefix(codecs.BOM_UTF8), cp_isolation=_ENCODINGS, threshold=10)
    readings = [match for match in matches if "\0" not in str(match)]
    if not readings or data.startswith(_DOCUMENTS):
        raise UsageError(f"{path} is not plain text. Save it as plain text, or from a spreadsheet as CSV.")
    # UTF-8 wins where it fits, since the library misreads one Russian name in an English list.
    return str(max(readings, key=lambda match: match.encoding == "utf_8"))


def clean_lines(path: Path | str, text: str) -> list[str]:
    """The lines of a file's text, without their ends or anything unseen."""
    lines = re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", text).translate(_INVISIBLE))
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise mistake(path, number, f"this line is over {LONGEST_LINE:,} characters. Shorten it.")
    # The fences round text that was copied from a chat or a web page.
    return ["" if line.startswith("```") else line for line in lines]


def mistake(path: Path | str, line: int, problem: str) -> UsageError:
    return UsageError(on_line(path, line, problem))


def on_line(path: Path | str, line: int, remark: str) -> str:
    return f"{path}, line {line}: {remark}"


def quoted(text: object) -> str:
    """Someone's text for a message: short, on one line, and unable to steer a terminal."""
    shown = str(text)
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    return '"' + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in shown) + '"'


def has_control_character(text: str) -> bool:
    # The two joiners are part of ordinary spelling in Persian and Indic scripts, and of emoji.
    return any(
        unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") and char not in "\u200c\u200d"
        for char in text
    )


def nearest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(word[:100], list(known), n=1)), None)
