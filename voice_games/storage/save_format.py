"""The bytes of one save: a JSON envelope round an encoded game."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

Game = Mapping[str, Any]

FORMAT = "voice-games save"
VERSION = 1
LARGEST = 16_000_000  # bytes, packed or unpacked: far beyond any real game


class NewerVersion(Exception):
    """Written by a later release, so this one must not judge or touch it."""


def encode(game: Game) -> bytes:
    # Encoded so that a glance at the file gives away no hiding place. It is not encryption.
    packed = zlib.compress(json.dumps(dict(game), separators=(",", ":")).encode())
    envelope = {
        "format": FORMAT,
        "version": VERSION,
        "crc32": zlib.crc32(packed),
        "game": base64.b64encode(packed).decode(),
    }
    return json.dumps(envelope).encode() + b"\n"


def decode(data: bytes) -> Game:
    """Raises ValueError for damage, or NewerVersion."""
    try:
        envelope = json.loads(data)
        version = envelope["version"]
        if version > VERSION:
            raise NewerVersion(version)
        packed = base64.b64decode(envelope["game"], validate=True)
        if envelope["format"] != FORMAT or envelope["crc32"] != zlib.crc32(packed):
            raise ValueError("the checksum does not match")
        return {**json.loads(zlib.decompressobj().decompress(packed, LARGEST))}
    except (KeyError, TypeError, RecursionError, zlib.error) as error:
        raise ValueError("it is not a save") from error
