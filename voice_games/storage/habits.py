"""What the family likes: the last players, the volume and the pace. Losing it costs little."""

import json
from collections.abc import Mapping
from typing import Any

from voice_games.storage import disk, paths

VERSION = 1
_LARGEST = 1_000_000
_STEPS = {"louder", "faster"}
_MOST_STEPS = 30  # far past the loudest and the slowest, and far short of an overflow


def load_habits() -> dict[str, Any]:
    """The habits, or none if they are missing, damaged or from a newer release."""
    stored = _stored()
    habits = stored.get("habits")
    if stored.get("version") != VERSION or not isinstance(habits, dict):
        return {}
    # One absurd value costs only itself, and not the family with it.
    kept = {key: value for key, value in habits.items() if _is_sound(value)}
    for key in _STEPS & kept.keys():
        kept[key] = max(-_MOST_STEPS, min(kept[key], _MOST_STEPS)) if type(kept[key]) is int else 0
    return kept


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


def _is_sound(value: object) -> bool:
    """Python's JSON lets in numbers without end, and text that cannot be printed."""
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return False
    return True


def _stored() -> dict[str, Any]:
    try:
        with paths.habits_file().open("rb") as file:
            stored = json.loads(file.read(_LARGEST))
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
