"""Reading a file that a person wrote, whichever editor saved it, and pointing at its mistakes."""

import codecs
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from voice_games.errors import UsageError

LARGEST = 1 << 20
LONGEST_LINE = 10_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"\x1f\x8b")
# What comes along, unseen, with text pasted from a web page or a word processor.
_INVISIBLE = str.maketrans("\xa0\u202f\u2009\u3000", "    ", "\ufeff\u200b\u200e\u200f\u2060\xad\x1a")


def read_lines(path: Path) -> list[str]:
    """The file's lines, without their ends. Raises UsageError if it cannot be read as text."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise UsageError(
            f"{path} cannot be read: {error.strerror}. Check that it is a file of yours."
        ) from None
    if len(data) > LARGEST:
        raise UsageError(f"{path} is over 1 MB, which is the limit. Check that it is the right file.")
    text = _decode(data)
    if data.startswith(_DOCUMENTS) or "\0" in text:
        raise UsageError(f"{path} is not plain text. Save it as plain text, or from a spreadsheet as CSV.")
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise mistake(path, number, f"this line is over {LONGEST_LINE:,} characters. Shorten it.")
    # The fences round text that was copied from a chat or a web page.
    return ["" if line.startswith("```") else line for line in lines]


def mistake(path: Path, line: int, problem: str) -> UsageError:
    return UsageError(f"{path}, line {line}: {problem}")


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


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data.count(0) > len(data) // 4:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        # What Notepad and Excel call ANSI.
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
