"""What each model consists of, and where it comes from."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_games import resources


@dataclass(frozen=True)
class File:
    path: str  # within the models folder
    size: int
    digest: str
    sources: tuple[str, ...] = ()
    algorithm: str = "sha256"


@dataclass(frozen=True)
class Model:
    name: str
    files: tuple[File, ...]
    archive: File | None = None  # the zip that the files come in, if they do not come singly
    about: str = ""


@dataclass(frozen=True)
class Manifest:
    recogniser: Model
    voices: tuple[Model, ...]
    voice_sources: tuple[str, ...]  # each holds every Piper voice, and their index
    networks: tuple[Model, ...] = ()  # what hearing needs beside the recogniser


def load_manifest(path: Path = resources.MANIFEST) -> Manifest:
    rows = tomllib.loads(path.read_text(encoding="utf-8"))
    roots = tuple(rows["voice_sources"])
    voices = (_model(row, "", [f"{root}/{row['folder']}" for root in roots]) for row in rows["voices"])
    recogniser, *networks = (
        _model(row, f"{row['name']}/", row["sources"]) for row in (rows["recogniser"], *rows["networks"])
    )
    return Manifest(recogniser, tuple(voices), roots, tuple(networks))


def _model(row: dict[str, Any], folder: str, roots: list[str]) -> Model:
    def file(place: str, path: str, entry: dict[str, Any]) -> File:
        return File(place + path, entry["size"], entry["sha256"], tuple(f"{root}/{path}" for root in roots))

    files = tuple(file(folder, path, entry) for path, entry in row["files"].items())
    archive = file("", f"{row['name']}.zip", row["zip"]) if "zip" in row else None
    return Model(row["name"], files, archive, row["about"])
