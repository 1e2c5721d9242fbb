"""The file of `remember_voices`: how each player says each word, as features and never as sound."""

import logging
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from voice_games.storage import disk, paths

log = logging.getLogger(__name__)

VERSION = 1
# Features compare only with those of the same encoder, so this holds the start of its checksum.
NETWORK = "moonshine-tiny c6fc4b7bc5af"
_LARGEST = 20_000_000  # bytes
_ROWS = Meta(min_length=1, max_length=200)


class Features(Struct, frozen=True):
    """Two descriptions of a word, which make different mistakes. Each has a row of signed bytes a step."""

    encoded: Annotated[tuple[Annotated[bytes, Meta(min_length=288, max_length=288)], ...], _ROWS]
    cepstra: Annotated[tuple[Annotated[bytes, Meta(min_length=26, max_length=26)], ...], _ROWS]


class Example(Struct, frozen=True):
    speaker: str | None
    answer: str
    features: Features
    taught: bool = False  # it was asked for in a warm-up
    own: bool = False  # a sound of the player's own, in which the recogniser does not find the word
    rejections: int = 0  # how many times running it led to an answer that the player turned down


class _Heading(Struct):
    version: int
    network: str = ""


class _File(_Heading):
    examples: tuple[Example, ...] = ()


def read_voices() -> tuple[Example, ...] | None:
    """The oldest first, or None if the file has to be left alone. One that is of no use is set aside."""
    path = paths.voices_file()
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST)
        heading = msgspec.json.decode(data, type=_Heading)
        if heading.version > VERSION:
            log.warning("%s is from a newer Voice Games. Upgrade to use it, or no voices are kept.", path)
            return None
        if heading.network == NETWORK:
            return msgspec.json.decode(data, type=_File).examples
        fault = "were learnt with another model"
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    except (ValueError, RecursionError):
        fault = "are damaged"

    try:
        place = disk.set_aside(path)
    except OSError:
        log.warning("The voices in %s %s. Delete that file, or no voices are kept.", path, fault)
        return None
    log.warning('The kept voices %s, and were set aside at %s. Say "learn my words" again.', fault, place)
    return ()


def write_voices(examples: Sequence[Example]) -> None:
    """Raises OSError when it cannot."""
    with disk.replacing(paths.voices_file()) as file:
        file.write(msgspec.json.encode(_File(VERSION, NETWORK, tuple(examples))) + b"\n")
