"""The words that the readers of packs and settings look for, from prompts/files.toml."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from voice_games.resources import PROMPTS


@cache
def file_words(folder: Path = PROMPTS) -> dict[str, Any]:
    return tomllib.loads((folder / "files.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class PackWords:
    columns: Mapping[str, re.Pattern[str]]
    reserved: tuple[str, ...]
    article: re.Pattern[str]
    joiner: re.Pattern[str]
    sentence: re.Pattern[str]
    title: re.Pattern[str]
    label: re.Pattern[str]
    plural: re.Pattern[str]
    topic: re.Pattern[str]
    total: re.Pattern[str]

    @staticmethod
    def read(folder: Path) -> "PackWords":
        columns, patterns = (
            {
                name: re.compile(each, re.IGNORECASE)
                for name, each in file_words(folder)["packs"][table].items()
            }
            for table in ("columns", "patterns")
        )
        return PackWords(columns, tuple(file_words(folder)["packs"]["reserved"]), **patterns)
