"""The words that the readers of packs and settings look for, from prompts/files.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from voice_games.resources import PROMPTS


@cache
def file_words(folder: Path = PROMPTS) -> dict[str, Any]:
    return tomllib.loads((folder / "files.toml").read_text(encoding="utf-8"))
