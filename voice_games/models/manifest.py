"""What each model consists of, and where it comes from."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from voice_games import resources


@dataclass(frozen=True)
class File:
    path: str  # within the models folder
    size: int
    digest: str
    sources: tuple[str, ...] = ()
    algorithm: str = "sha256"

    def matches(self, content: BinaryIO) -> bool:
        content.seek(0)
        digest = hashlib.new(self.algorithm, usedforsecurity=False)
        while block := content.read(1 << 20):
            digest.update(block)
        return digest.hexdigest() == self.digest


@dataclass(frozen=True)
class Model:
    name: str
    files: tuple[File, ...]
    archive: File | None = None  # the zip that the files come in, if they do not come singly
    about: str = ""
    package: str = ""  # its makers' own, which holds the same files


@dataclass(frozen=True)
class Manifest:
    recogniser: Model
    voices: tuple[Model, ...]
    voice_sources: tuple[str, ...]  # each holds every Piper voice, and their index
    networks: tuple[Model, ...] = ()  # the small ones that hearing needs beside the recogniser


def load_manifest(path: Path = resources.MANIFEST) -> Manifest:
    manifest = tomllib.loads(path.read_text(encoding="utf-8"))
    roots = tuple(manifest["voice_sources"])
    voices = tuple(_voice(entry, roots) for entry in manifest["voices"])
    return Manifest(
        _recogniser(manifest["recogniser"]), voices, roots, tuple(map(_network, manifest["networks"]))
    )


def _network(entry: dict[str, Any]) -> Model:
    files = tuple(
        File(
            f"{entry['name']}/{path}",
            file["size"],
            file["sha256"],
            tuple(f"{root}/{path}" for root in entry["sources"]),
        )
        for path, file in entry["files"].items()
    )
    return Model(entry["name"], files, None, entry["about"], entry["package"])


def _recogniser(entry: dict[str, Any]) -> Model:
    name = entry["name"]
    files = tuple(
        File(f"{name}/{path}", file["size"], file["sha256"]) for path, file in entry["files"].items()
    )
    archive = File(f"{name}.zip", entry["size"], entry["sha256"], tuple(entry["sources"]))
    return Model(name, files, archive, entry["about"])


def _voice(entry: dict[str, Any], roots: tuple[str, ...]) -> Model:
    files = tuple(
        File(path, file["size"], file["sha256"], tuple(f"{root}/{entry['folder']}/{path}" for root in roots))
        for path, file in entry["files"].items()
    )
    return Model(entry["name"], files, None, entry["about"])
