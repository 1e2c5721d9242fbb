"""What the family likes: the last players, the volume and the pace. Losing it costs little."""

import json
from collections.abc import Mapping
from typing import Any

from voice_games.storage import disk, paths

VERSION = 1
_LARGEST = 1_000_000


def load_habits() -> dict[str, Any]:
    """The habits, or none if they are missing, damaged or from a newer release."""
    stored = _stored()
    habits = stored.get("habits")
    return habits if stored.get("version") == VERSION and isinstance(habits, dict) else {}


def save_habits(habits: Mapping[str, Any]) -> None:
    """Raises OSError when it cannot. A newer release's habits are left alone."""
    version = _stored().get("version")
    if isinstance(version, int) and version > VERSION:
        return
    path = paths.habits_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with disk.replacing(path) as file:
        file.write(json.dumps({"version": VERSION, "habits": dict(habits)}).encode() + b"\n")


def forget_habits() -> None:
    """Raises OSError when it cannot."""
    path = paths.habits_file()
    for each in (path, *path.parent.glob(f".{path.name}.*.part")):
        each.unlink(missing_ok=True)
    disk.sync_folder(path.parent)


def _stored() -> dict[str, Any]:
    try:
        with paths.habits_file().open("rb") as file:
            stored = json.loads(file.read(_LARGEST))
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
