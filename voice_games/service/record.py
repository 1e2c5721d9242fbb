"""The record of what `service install` changed, so that `service remove` undoes that and no more."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from voice_games.errors import Failure
from voice_games.service import system, unit


class Record(msgspec.Struct):
    # Paths are relative to the user's configuration folder.
    files: dict[str, bytes | None] = {}  # what each held before, if it was there
    folders: list[str] = []
    rights: list[str] = []
    was_enabled: bool = False  # a unit of the same name, installed by hand
    version: int = 1

    def note_file(self, path: Path) -> None:
        name = os.path.relpath(path, unit.config_folder())
        if name not in self.files:
            self.files[name] = path.read_bytes() if path.exists() else None
        missing = (folder for folder in path.parents if not folder.exists())
        self.folders += (os.path.relpath(folder, unit.config_folder()) for folder in missing)

    def save(self) -> None:
        system.write(_path(), msgspec.json.encode(self))

    def discard(self) -> None:
        _path().unlink()
        folders = {Path(os.path.normpath(unit.config_folder() / name)) for name in self.folders}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # something else is kept there now
                folder.rmdir()


def load() -> Record | None:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Record)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeError):
        raise Failure(
            f"{_path()}, the record of what was installed, is damaged. "
            f"Delete it and {unit.path()}, then run `voice-games service install` again."
        ) from None


def _path() -> Path:
    # Beside the unit, where it is found whatever VOICE_GAMES_HOME is.
    return unit.path().with_name("voice-games.installed.json")
